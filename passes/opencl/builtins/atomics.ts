/** The atomic builtins of OpenCL 1.x (`atomic_add`, `atom_add`) and of 2.0 (`atomic_fetch_add_explicit`). */
import {
  AddressSpace,
  Builder,
  I1,
  I32,
  I64,
  int,
  intType,
  numberOf,
  type SourceType,
  sourceTypeOf,
  type Type,
  type Value,
  VOID,
  zero,
} from 'passmill';
import { coveringFailure } from '../../spirv/atomics.ts';
import { MemorySemantics } from '../../spirv/enums.generated.ts';
import { MemoryOrder, MemoryScope, ORDERS, SCOPES, toOpenclValue, toSpirvValue } from './memory-model.ts';
import { type Argument, type Family, qualified, type Rewrite, type Site, typed, type Typed, withSign } from './site.ts';

interface Operation {
  /** After `atomic_` or `atom_` in OpenCL 1.x. */
  readonly legacy?: string;
  /** After `atomic_` in OpenCL 2.0. */
  readonly modern?: string;
  /** After `Atomic`: for signed integers, unsigned ones and floats, where those differ. */
  readonly instructions: readonly string[];
  /** How many values follow the pointer. */
  readonly values: number;
}

const fetch = (name: string, ...instructions: string[]): Operation => ({
  legacy: name,
  modern: `fetch_${name}`,
  instructions,
  values: 1,
});

const OPERATIONS: readonly Operation[] = [
  fetch('add', 'IAdd', 'IAdd', 'FAddEXT'),
  fetch('sub', 'ISub', 'ISub', 'FAddEXT'),
  fetch('min', 'SMin', 'UMin', 'FMinEXT'),
  fetch('max', 'SMax', 'UMax', 'FMaxEXT'),
  fetch('and', 'And'),
  fetch('or', 'Or'),
  fetch('xor', 'Xor'),
  { legacy: 'xchg', modern: 'exchange', instructions: ['Exchange'], values: 1 },
  { legacy: 'inc', instructions: ['IIncrement'], values: 0 },
  { legacy: 'dec', instructions: ['IDecrement'], values: 0 },
  { legacy: 'cmpxchg', modern: 'compare_exchange_strong', instructions: ['CompareExchange'], values: 2 },
  { modern: 'compare_exchange_weak', instructions: ['CompareExchange'], values: 2 },
  { modern: 'load', instructions: ['Load'], values: 0 },
  { modern: 'store', instructions: ['Store'], values: 1 },
  { modern: 'flag_test_and_set', instructions: ['FlagTestAndSet'], values: 0 },
  { modern: 'flag_clear', instructions: ['FlagClear'], values: 0 },
];

const lower =
  ({ instructions, values, legacy }: Operation, isLegacy: boolean): Rewrite =>
  (site) => {
    const { b, args } = site;
    const [pointer, first, second] = args;
    const orderCount = values === 2 ? 2 : 1;
    const given = args.slice(1 + values);
    const scope = toSpirvValue(b, SCOPES, given[orderCount] ?? (isLegacy ? MemoryScope.WorkGroup : MemoryScope.Device));
    const orders = Array.from({ length: orderCount }, (_, at) =>
      toSpirvValue(b, ORDERS, given[at] ?? (isLegacy ? MemoryOrder.Relaxed : MemoryOrder.SequentiallyConsistent)),
    );
    const [success, failure] = orders.map(numberOf);
    if (failure) orders[0] = int(I32, coveringFailure(success ?? MemorySemantics.SequentiallyConsistent, failure));
    const isFloat = site.type.kind === 'float';
    const name = `Atomic${instructions[isFloat ? 2 : Number(site.isUnsigned(0))] ?? instructions[0]}`;
    if (values < 2)
      return site.spirv(name, [
        pointer,
        scope,
        ...orders,
        ...(values ? [isFloat && legacy === 'sub' ? b.fneg(first) : first] : []),
      ]);

    // SPIR-V compares integers only.
    const bits =
      second.type.kind === 'pointer' ? b.module.dataLayout.intPointerType(second.type) : intType(second.type.bits);
    const desired = b.reinterpret(second, bits);
    const expected = isLegacy ? b.reinterpret(first, bits) : b.load(bits, b.pointerTo(bits, first), 'exp');
    const old = site.spirv(name, [pointer, scope, ...orders, desired, expected], bits);
    if (isLegacy) return b.reinterpret(old, site.type);
    b.store(old, b.pointerTo(bits, first));
    return b.icmp('eq', old, expected);
  };

/** An atomic instruction taken apart. */
interface Access {
  readonly site: Site;
  readonly operation: Operation;
  readonly held: Type;
  readonly isUnsigned: boolean;
  readonly values: readonly Value[];
}

const heldSource = ({ held, isUnsigned }: Access): SourceType => sourceTypeOf(held, { unsigned: isUnsigned });

/** OpenCL 1.x has no load, store or flag, so they are an addition of zero and exchanges. */
function raiseLegacy(access: Access): Value {
  const { site, operation, held, isUnsigned, values } = access;
  const call = (name: string, operands: readonly Value[]): Value =>
    site.opencl(
      `${held === I64 ? 'atom' : 'atomic'}_${name}`,
      [
        qualified(site.arg(0), { isVolatile: true, pointee: heldSource(access) }),
        ...operands.map((value) => withSign(value, isUnsigned)),
      ],
      held,
    );
  if (operation.legacy) return call(operation.legacy, values.toReversed());
  if (operation.modern === 'load') return call('add', [zero(held)]);
  const isSetting = operation.modern === 'flag_test_and_set';
  const old = call('xchg', [values[0] ?? int(held, Number(isSetting))]);
  return isSetting ? site.b.resize(old, I1) : old;
}

function raiseModern(access: Access): Value {
  const { site, operation, held, isUnsigned, values } = access;
  const { b, args } = site;
  const generic = (pointer: Value, pointee: SourceType, isVolatile: boolean): Typed => {
    const cast = b
      .unfolded()
      .reinterpret(pointer, b.module.pointerTo(held, AddressSpace.generic), pointer.name && `${pointer.name}.as`);
    return typed(cast, { kind: 'pointer', pointee, addressSpace: AddressSpace.generic, isVolatile });
  };
  const call = (name: string, object: Typed, operands: readonly Argument[], result: Type): Value => {
    const scope = typed(toOpenclValue(b, SCOPES, args[1]), 'memory_scope');
    const orders = args
      .slice(2, args.length - values.length)
      .map((semantics) => typed(toOpenclValue(b, ORDERS, semantics), 'memory_order'));
    return site.opencl(`atomic_${name}_explicit`, [object, ...operands, ...orders, scope], result);
  };
  const object = generic(args[0], { kind: 'atomic', element: heldSource(access) }, true);
  if (!operation.modern)
    return call(operation.legacy === 'inc' ? 'fetch_add' : 'fetch_sub', object, [int(held, 1)], held);
  if (operation.values < 2)
    return call(
      operation.modern,
      object,
      values.map((value) => withSign(value, isUnsigned)),
      site.type,
    );

  const slot = Builder.atStart(site.call.func!.entry).alloca(held, 'expected');
  b.store(values[1], slot);
  const expected = generic(slot, heldSource(access), false);
  call(operation.modern, object, [expected, values[0]], I1);
  return b.load(held, expected.value);
}

export const ATOMIC: Family = {
  toSpirv(name) {
    if (name === 'atomic_init') return ({ b, args }) => b.store(args[1], b.pointerTo(args[1].type, args[0]));
    const [, rest] = /^atom(?:ic)?_(\w+?)(?:_explicit)?$/.exec(name) ?? [];
    const operation = rest && OPERATIONS.find(({ legacy, modern }) => rest === legacy || rest === modern);
    return operation ? lower(operation, rest === operation.legacy) : undefined;
  },

  toOpencl({ entry: { name } }, version) {
    const instruction = name.replace(/^Atomic/, '').replace(/Weak$/, '');
    const operation = name.startsWith('Atomic')
      ? OPERATIONS.find(({ instructions }) => instructions.includes(instruction))
      : undefined;
    if (!operation) return undefined;
    return (site) => {
      const values = site.args.slice(site.args.length - operation.values);
      const held = instruction.startsWith('Flag') ? I32 : site.type === VOID ? values[0].type : site.type;
      const access = { site, operation, held, isUnsigned: instruction[0] === 'U', values };
      return version === 'CL1.2' ? raiseLegacy(access) : raiseModern(access);
    };
  },
};
