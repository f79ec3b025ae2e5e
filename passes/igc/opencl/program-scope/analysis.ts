/**
 * Lays the program's variables out in the three buffers that the runtime allocates (constants, `printf`'s literals and
 * globals), and lists the buffers' addresses as implicit arguments. Variables that start as zeros come last, so that
 * the binary need not hold them.
 *   @a = addrspace(2) constant i32 7  ->  inlineBuffers[0] = 7 0 0 0, @a at offset 0, and constBase for each function
 */
import { AddressSpace, type GlobalVariable, type Module, type ModulePass, pass } from 'passmill';
import { IgcMetadata, Implicit, ImplicitArgs, isUnderStackCall, Regkeys } from '../../services/index.ts';
import { appendToUsed } from '../support/used-list.ts';
import { BufferImage } from './image.ts';

/** As an offset: another module defines the variable, so only a relocation can find it. */
export const EXTERNAL = -1;

/** Older front ends leave string constants in the private address space. */
const SPACES: readonly number[] = [AddressSpace.global, AddressSpace.constant, AddressSpace.private];

@pass({
  name: 'igc-programscope-constant-analysis',
  summary: "Lay out the program's variables in the runtime's buffers",
  role: 'lowering',
  inject: [IgcMetadata, ImplicitArgs, Regkeys],
  after: ['igc-opencl-printf-resolution'],
})
export class ProgramScopeAnalysis implements ModulePass {
  constructor(
    private readonly metadata: IgcMetadata,
    private readonly implicitArgs: ImplicitArgs,
    private readonly regkeys: Regkeys,
  ) {}

  runOnModule(module: Module): void {
    const info = this.metadata.module;
    const variables = module.variables.filter((variable) => this.needsPlace(variable));
    if (!variables.length) return;
    const images = Array.from({ length: 3 }, () => new BufferImage(module.dataLayout));
    const [constants, literals, globals] = images;
    const imageOf = (variable: GlobalVariable): BufferImage =>
      info.stringConstants.has(variable)
        ? literals
        : variable.addressSpace === AddressSpace.global
          ? globals
          : constants;
    const isBlank = (variable: GlobalVariable): boolean =>
      !!variable.initializer?.isZero && imageOf(variable) !== literals;

    const offsets = new Map<GlobalVariable, number>();
    for (const variable of variables.filter((other) => !isBlank(other)))
      offsets.set(variable, variable.initializer ? imageOf(variable).append(variable) : EXTERNAL);
    for (const variable of variables.filter(isBlank)) offsets.set(variable, imageOf(variable).reserve(variable));
    info.inlineProgramScopeOffsets = offsets;
    images.forEach(({ bytes, size }, index) =>
      Object.assign(info.inlineBuffers[index], { Buffer: bytes, allocSize: size }),
    );
    info.ConstantBufferAddressRelocInfo = constants.relocations;
    info.GlobalBufferAddressRelocInfo = globals.relocations;
    appendToUsed(module, [...offsets.keys()]);

    // Literals are found by relocation, which does not mix with access through a base address.
    if (info.stringConstants.size || this.regkeys.get('DisableConstBaseGlobalBaseArg')) return;
    for (const fn of module.definitions.filter((definition) => !isUnderStackCall(definition))) {
      if (constants.size) this.implicitArgs.add(fn, Implicit.constantBase);
      if (globals.size) this.implicitArgs.add(fn, Implicit.globalBase);
    }
  }

  private needsPlace(variable: GlobalVariable): boolean {
    if (!SPACES.includes(variable.addressSpace) || variable.section === 'llvm.metadata') return false;
    if (variable.isDeclaration) return !variable.getMetadata('ConstSampler');
    const isExported = variable.linkage === 'external' || variable.linkage === 'common';
    const hostMayAsk =
      this.metadata.module.compOpt.EnableTakeGlobalAddress || this.regkeys.get('EnableTakeGlobalAddress');
    return variable.isUsed || (isExported && hostMayAsk);
  }
}
