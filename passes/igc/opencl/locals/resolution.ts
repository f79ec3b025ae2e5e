/**
 * Lays out each kernel's local memory: first the variables that it or its callees use, then the buffers that its
 * arguments point to, whose addresses the runtime counts from 0. With optimization, variables that are never read go.
 *   @tile = addrspace(3) global [16 x i32]  ->  localOffsets = { @tile at 0 }, localSize = 64
 *   the first local pointer argument        ->  @kernel-ExtSLM, at offset 64
 *   each later one, %b                      ->  getelementptr i8, %b, 64
 */
import {
  AddressSpace,
  alignTo,
  type Argument,
  arrayType,
  Builder,
  constantExpr,
  type Func,
  type GlobalVariable,
  I8,
  type Instruction,
  type Module,
  type ModulePass,
  pass,
  type Value,
} from 'passmill';
import { isOperation } from 'passmill/low-level';
import { IgcFunctions, IgcMetadata, Platform } from '../../services/index.ts';
import { calleesOf, reachable } from '../support/calls.ts';
import { appendToUsed } from '../support/used-list.ts';
import { derivesPointer, finalUses, instructionsUsing, isAccess, variableAlign } from '../support/uses.ts';
import { declareInFunction } from './debug-info.ts';
import { createMemoryPool, type MemoryPool } from './memory-pool.ts';
import { eraseIfUnread } from './unread.ts';

/** The hardware ignores this bit of an address. It keeps offset 0 from comparing equal to null. */
const NOT_NULL = 0x1000_0000;
/** The most that an argument's buffer needs. */
const ARGUMENT_ALIGN = 32;

const isLocal = ({ type }: Value): boolean => type.kind === 'pointer' && type.addressSpace === AddressSpace.local;

/** The bit to set in a pointer's address: none if the program never looks at the address itself. */
function markOf(pointer: Value): number {
  const uses = finalUses(pointer, (user) => derivesPointer(user) && !isOperation(user, 'addrspacecast'));
  return uses.every(isAccess) ? 0 : NOT_NULL;
}

function moveBy(arg: Argument, offset: number): void {
  const builder = Builder.atStart(arg.func.entry);
  const bytes = builder.pointerTo(I8, arg, 'localToChar');
  const moved = builder.gep(I8, bytes, [offset], 'movedLocal');
  const first = (bytes === arg ? moved : bytes) as Instruction;
  arg.replaceAllUsesWith(builder.reinterpret(moved, arg.type, 'charToLocal'));
  first.setOperand(0, arg);
}

@pass({
  name: 'igc-resolve-inline-locals',
  summary: "Lay out each kernel's local memory",
  role: 'lowering',
  inject: [IgcFunctions, IgcMetadata, Platform],
})
export class InlineLocalsResolution implements ModulePass {
  private readonly marks = new Map<GlobalVariable, number>();

  constructor(
    private readonly functions: IgcFunctions,
    private readonly metadata: IgcMetadata,
    private readonly platform: Platform,
  ) {}

  runOnModule(module: Module): void {
    if (!this.metadata.module.compOpt.OptDisable) module.variables.filter(isLocal).forEach(eraseIfUnread);
    const pool = createMemoryPool(module, this.platform.maxWorkGroupSize);
    const usedBy = new Map<Func, Set<GlobalVariable>>();
    for (const variable of module.variables.filter(isLocal)) {
      // The section keeps LLVM from raising the alignment, on which the offsets depend.
      Object.assign(variable, { linkage: 'external', dsoLocal: false, section: 'localSLM' });
      this.marks.set(variable, markOf(variable));
      for (const { func } of instructionsUsing(variable))
        usedBy.set(func!, (usedBy.get(func!) ?? new Set()).add(variable));
    }
    for (const [fn, variables] of usedBy) declareInFunction(fn, variables);
    const added = this.functions.kernels.flatMap((kernel) => {
      const size = usedBy.size ? this.placeVariables(kernel, usedBy, pool) : 0;
      return this.placeArguments(kernel, size);
    });
    appendToUsed(module, added);
  }

  /** Returns the bytes that they take. */
  private placeVariables(kernel: Func, usedBy: ReadonlyMap<Func, Set<GlobalVariable>>, pool?: MemoryPool): number {
    const layout = kernel.module.dataLayout;
    const reached = [...reachable([kernel], calleesOf)];
    const poolSize = reached.reduce((most, fn) => Math.max(most, pool?.needs.get(fn) ?? 0), 0);
    let end = 0;
    for (const variable of new Set(reached.flatMap((fn) => [...(usedBy.get(fn) ?? [])]))) {
      const offset = alignTo(end, variableAlign(variable, layout));
      end = offset + (variable === pool?.variable ? poolSize : layout.allocSize(variable.valueType));
      this.metadata.of(kernel).localOffsets.push({ m_Offset: offset | this.marks.get(variable)!, m_Var: variable });
    }
    const size = alignTo(end, ARGUMENT_ALIGN);
    if (size) this.metadata.of(kernel).localSize = size;
    return size;
  }

  /** Returns the variable that now stands for the first of them, if there is one. */
  private placeArguments(kernel: Func, start: number): GlobalVariable[] {
    const [first, ...others] = kernel.args.filter((arg) => isLocal(arg) && arg.isUsed);
    if (!first) return [];
    for (const arg of others) moveBy(arg, start | markOf(arg));
    const options = { addressSpace: AddressSpace.local };
    const variable = kernel.module.addVariable(`${kernel.name}-ExtSLM`, arrayType(I8, 0), options);
    this.metadata.of(kernel).localOffsets.push({ m_Offset: start | markOf(first), m_Var: variable });
    first.replaceAllUsesWith(constantExpr('bitcast', first.type, [variable]));
    return [variable];
  }
}
