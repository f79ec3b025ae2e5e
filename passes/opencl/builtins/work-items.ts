/** Work-item functions. SPIR-V has an input variable for each, which is a vector where the function takes a dimension. */
import {
  attribute,
  Builder,
  type Constant,
  eraseIfDead,
  type GlobalVariable,
  I32,
  type Instruction,
  int,
  intType,
  type LoadInst,
  memberCount,
  numberOf,
  poison,
  splitOffset,
  type Type,
  type Value,
  vectorType,
} from 'passmill';
import { isOperation } from 'passmill/low-level';
import { BUILT_IN_PREFIX, builtInNamed, builtInVariable, replaceNamed } from '../../spirv/dialect.ts';
import { builtinAttributes, callBuiltin, type Family, keyOf, misfit, type Rewrite, rowOf, withSign } from './site.ts';

const VARIABLES: Readonly<Record<string, string>> = {
  get_work_dim: 'WorkDim',
  get_global_size: 'GlobalSize',
  get_global_id: 'GlobalInvocationId',
  get_global_offset: 'GlobalOffset',
  get_local_size: 'WorkgroupSize',
  get_enqueued_local_size: 'EnqueuedWorkgroupSize',
  get_local_id: 'LocalInvocationId',
  get_num_groups: 'NumWorkgroups',
  get_group_id: 'WorkgroupId',
  get_global_linear_id: 'GlobalLinearId',
  get_local_linear_id: 'LocalInvocationIndex',
  get_sub_group_size: 'SubgroupSize',
  get_max_sub_group_size: 'SubgroupMaxSize',
  get_num_sub_groups: 'NumSubgroups',
  get_enqueued_num_sub_groups: 'NumEnqueuedSubgroups',
  get_sub_group_id: 'SubgroupId',
  get_sub_group_local_id: 'SubgroupLocalInvocationId',
  get_sub_group_eq_mask: 'SubgroupEqMask',
  get_sub_group_ge_mask: 'SubgroupGeMask',
  get_sub_group_gt_mask: 'SubgroupGtMask',
  get_sub_group_le_mask: 'SubgroupLeMask',
  get_sub_group_lt_mask: 'SubgroupLtMask',
};
const DIMENSIONS = 3;

const readVariable =
  (builtIn: string): Rewrite =>
  ({ b, call, args: [dimension], type }) => {
    const load = (held: Type): Value => b.load(held, b.pointerTo(held, builtInVariable(b.module, builtIn, held)));
    if (!dimension) return load(type);
    if (type.kind !== 'int' || dimension.type.kind !== 'int') throw misfit(call, 'it takes and returns an integer');
    // OpenCL defines the dimensions past the last: they are one wide.
    const outside = int(type, /Size|Num/.test(builtIn) ? 1 : 0);
    const known = numberOf(dimension);
    if (known !== undefined)
      return known < DIMENSIONS ? b.extractElement(load(vectorType(type, DIMENSIONS)), dimension) : outside;
    const all = load(vectorType(type, DIMENSIONS));
    const isInside = b.icmp('ult', dimension, DIMENSIONS);
    return b.select(isInside, b.extractElement(all, b.select(isInside, dimension, int(dimension.type, 0))), outside);
  };

export const WORK_ITEM: Family = {
  toSpirv(name) {
    const builtIn = rowOf(VARIABLES, name) ?? builtInNamed(name)?.name;
    return builtIn ? readVariable(builtIn) : undefined;
  },
  // Reads of variables are no calls; see `readThroughCalls`.
  toOpencl: () => undefined,
};

/** The loads through a pointer and through its casts and offsets. Undefined if it has any other use. */
function loadsThrough(variable: GlobalVariable): LoadInst[] | undefined {
  const loads: LoadInst[] = [];
  const pointers = new Set<Instruction | Constant>([variable]);
  for (const pointer of pointers) {
    for (const user of pointer.users) {
      if (user.is('load')) loads.push(user);
      else if (isOperation(user, 'bitcast', 'addrspacecast') || isOperation(user, 'getelementptr')) pointers.add(user);
      else return undefined;
    }
  }
  return loads;
}

/** The component that a load reads, if it reads exactly one. */
function componentOf(load: LoadInst, variable: GlobalVariable): Value | undefined {
  const element = variable.valueType.scalar;
  if (load.type !== element) return undefined;
  const layout = variable.module.dataLayout;
  const { base, offset } = splitOffset(load.pointer, layout);
  if (base === variable)
    return offset % layout.allocSize(element) ? undefined : int(I32, offset / layout.allocSize(element));
  if (offset || !base.is('getelementptr')) return undefined;
  const start = splitOffset(base.pointer, layout);
  const isIndexed =
    base.sourceType === element || (base.sourceType === variable.valueType && numberOf(base.indices[0]) === 0);
  return start.base === variable && !start.offset && isIndexed
    ? Builder.before(load).resize(base.indices.at(-1)!, I32)
    : undefined;
}

/** Replaces the reads of a built-in variable by calls of its function, in OpenCL's spelling or in SPIR-V's. */
export function readThroughCalls(variable: GlobalVariable, spelling: 'opencl' | 'spirv'): void {
  const builtIn = builtInNamed(variable.name)!.name;
  const openclName = spelling === 'opencl' ? keyOf(VARIABLES, builtIn) : undefined;
  const held = variable.valueType;
  const layout = variable.module.dataLayout;
  const options = { attributes: builtinAttributes('willreturn', attribute('memory', 'none')) };
  const call = (b: Builder, type: Type, dimension: Value[]): Value =>
    callBuiltin(
      b,
      openclName ?? BUILT_IN_PREFIX + builtIn,
      type,
      dimension.map((value) => withSign(value, Boolean(openclName))),
      options,
    );
  const whole = (b: Builder): Value => {
    if (memberCount(held) !== DIMENSIONS) return call(b, held, []);
    return [0, 1, 2].reduce<Value>(
      (vector, lane) => b.insertElement(vector, call(b, held.scalar, [int(I32, lane)]), int(I32, lane)),
      poison(held),
    );
  };

  for (const load of loadsThrough(variable) ?? []) {
    const b = Builder.before(load);
    const { pointer } = load;
    const component = held.kind === 'vector' ? componentOf(load, variable) : undefined;
    const { base, offset } = splitOffset(pointer, layout);
    if (component)
      replaceNamed(
        load,
        memberCount(held) === DIMENSIONS ? call(b, load.type, [component]) : b.extractElement(whole(b), component),
      );
    else if (base === variable && !offset && load.type.bits && load.type.bits <= held.bits) {
      const value = whole(b);
      replaceNamed(
        load,
        load.type.bits === held.bits
          ? b.reinterpret(value, load.type)
          : b.reinterpret(b.resize(b.reinterpret(value, intType(held.bits)), intType(load.type.bits)), load.type),
      );
    }
    eraseIfDead(pointer);
  }
  if (!variable.isUsed) variable.erase();
}
