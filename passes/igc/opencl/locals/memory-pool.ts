/** The scratch area in local memory that work-group builtins share. */
import {
  AddressSpace,
  arrayType,
  Builder,
  errorAt,
  type Func,
  type GlobalVariable,
  I8,
  type Module,
  numberOf,
  zero,
} from 'passmill';
import { callsTo } from '../support/calls.ts';

/** `(one element for each work-item too?, elements, bytes per element)` */
export const ALLOCATE_POOL = '__builtin_IB_AllocLocalMemPool';

export interface MemoryPool {
  readonly variable: GlobalVariable;
  /** The bytes that each function asks for itself. */
  readonly needs: ReadonlyMap<Func, number>;
}

/** Replaces all requests by one variable that is large enough for each. */
export function createMemoryPool(module: Module, maxWorkGroupSize: number): MemoryPool | undefined {
  const calls = callsTo(module, ALLOCATE_POOL);
  if (!calls.length) return undefined;
  const needs = new Map<Func, number>();
  let [size, align] = [0, 1];
  for (const call of calls) {
    const [perItem, count, elementSize] = call.args.map(numberOf);
    if (perItem === undefined || count === undefined || elementSize === undefined)
      throw errorAt(call, `the arguments of ${ALLOCATE_POOL} must be constants`);
    const bytes = (count + (perItem ? maxWorkGroupSize : 0)) * elementSize;
    needs.set(call.func!, Math.max(needs.get(call.func!) ?? 0, bytes));
    size = Math.max(size, bytes);
    align = Math.max(align, elementSize & -elementSize);
  }
  const type = arrayType(I8, size);
  const options = { initializer: zero(type), addressSpace: AddressSpace.local, align };
  const variable = module.addVariable('GenSLM.LocalMemPoolOnGetMemPoolPtr', type, options);
  for (const call of calls)
    call.replaceWith(Builder.before(call).unfolded().reinterpret(variable, call.type, 'mempoolcast'));
  return { variable, needs };
}
