/**
 * Reaches each program-scope variable through its buffer's implicit argument, in the functions that have that.
 * Elsewhere the variable stays, and becomes a relocation.
 *   load i32, ptr addrspace(2) @a  ->  %offa = getelementptr i8, ptr addrspace(2) %constBase, i64 16
 *                                      load i32, ptr addrspace(2) %offa
 */
import {
  AddressSpace,
  Builder,
  eraseIfDead,
  type Func,
  type GlobalVariable,
  I64,
  I8,
  Instruction,
  int,
  type Module,
  type ModulePass,
  pass,
  type Use,
  type Value,
} from 'passmill';
import { IgcMetadata, Implicit, ImplicitArgs, isUnderStackCall } from '../../services/index.ts';
import { isAccess } from '../support/uses.ts';
import { EXTERNAL } from './analysis.ts';

/** The runtime patches these into the code. */
const ALWAYS_RELOCATED = new Set(['__SubDeviceID', '__bif_flag_MaxHWThreadIDPerSubDevice']);

/** Makes a use hold a pointer that may lie in another address space, which offsets from it then take on. */
function redirect(start: Use, replacement: Value): void {
  const pending: [Use, Value][] = [[start, replacement]];
  for (const [use, pointer] of pending) {
    const user = use.user as Instruction;
    const { type } = user.operands[use.index];
    if (type === pointer.type || isAccess(use)) user.setOperand(use.index, pointer);
    else if (user.is('getelementptr') && user.type.kind === 'pointer') {
      const moved = user.clone([pointer, ...user.indices]).insertBefore(user);
      moved.mutateType(pointer.type);
      moved.takeName(user);
      for (const next of user.uses) pending.push([next, moved]);
    } else user.setOperand(use.index, Builder.after(pointer as Instruction).reinterpret(pointer, type));
  }
  eraseIfDead(
    pending
      .map(([{ user }]) => user)
      .filter((user) => user.is('getelementptr') && user.pointer.type !== replacement.type),
  );
}

@pass({
  name: 'igc-programscope-constant-resolve',
  summary: "Reach the program's variables through their buffers",
  role: 'lowering',
  inject: [IgcMetadata, ImplicitArgs],
  after: ['igc-programscope-constant-analysis', 'igc-add-implicit-args'],
})
export class ProgramScopeResolution implements ModulePass {
  constructor(
    private readonly metadata: IgcMetadata,
    private readonly implicitArgs: ImplicitArgs,
  ) {}

  runOnModule(module: Module): void {
    const { inlineProgramScopeOffsets, stringConstants } = this.metadata.module;
    for (const variable of module.variables) {
      const offset = inlineProgramScopeOffsets.get(variable) ?? EXTERNAL;
      if (offset === EXTERNAL || ALWAYS_RELOCATED.has(variable.name) || stringConstants.has(variable)) continue;
      const addresses = new Map<Func, Value | undefined>();
      for (const use of variable.uses) {
        if (!(use.user instanceof Instruction)) continue;
        const fn = use.user.func!;
        if (!addresses.has(fn)) addresses.set(fn, this.addressIn(fn, variable, offset));
        const address = addresses.get(fn);
        if (address) redirect(use, address);
      }
    }
  }

  private addressIn(fn: Func, variable: GlobalVariable, offset: number): Value | undefined {
    const id = variable.addressSpace === AddressSpace.global ? Implicit.globalBase : Implicit.constantBase;
    const base = isUnderStackCall(fn) ? undefined : this.implicitArgs.find(fn, id);
    if (!base) return undefined;
    const builder = Builder.atStart(fn.entry);
    const address = builder.gep(I8, base, [int(I64, offset)], `off${variable.name}`);
    return variable.type.pointee ? builder.reinterpret(address, variable.type, `cast${variable.name}`) : address;
  }
}
