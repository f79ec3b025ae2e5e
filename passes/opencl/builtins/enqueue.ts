/** Device-side enqueue: blocks, `enqueue_kernel`, the kernel queries and `ndrange_*`. */
import {
  AddressSpace,
  arrayType,
  type Builder,
  type Constant,
  eraseIfDead,
  errorAt,
  Func,
  GlobalVariable,
  I8,
  int,
  intType,
  isPointerCast,
  type Module,
  numberOf,
  type PointeeHint,
  pointerType,
  stripPointerCasts,
  type Type,
  type Value,
  VOID,
  zero,
} from 'passmill';
import { temporary } from '../../spirv/dialect.ts';
import { DEVICE_EVENT } from '../../spirv/handles.ts';
import { type Family, keyOf, qualified, type Rewrite, rowOf, type Site, typed } from './site.ts';

const QUERIES: Readonly<Record<string, string>> = {
  __get_kernel_work_group_size_impl: 'GetKernelWorkGroupSize',
  __get_kernel_preferred_work_group_size_multiple_impl: 'GetKernelPreferredWorkGroupSizeMultiple',
  __get_kernel_max_sub_group_size_for_ndrange_impl: 'GetKernelNDrangeMaxSubGroupSize',
  __get_kernel_sub_group_count_for_ndrange_impl: 'GetKernelNDrangeSubGroupCount',
};
/** The operands of OpEnqueueKernel ahead of the local sizes. */
const FIXED_OPERANDS = 10;

const sizeType = (b: Builder): Type => intType(b.module.dataLayout.pointerBits());
const genericPointer = (b: Builder, pointee: Type): Type => b.module.pointerTo(pointee, AddressSpace.generic);

/** A block literal holds the address of its function, which nothing reads: calls of blocks are direct. */
export function dropBlockAddresses(module: Module): void {
  for (const fn of module.functions) {
    if (!/_block_invoke(_?\d+)?$/.test(fn.name)) continue;
    for (const user of fn.users as Value[]) {
      if (!isPointerCast(user)) continue;
      user.replaceAllUsesWith(zero(user.type));
      eraseIfDead(user);
    }
  }
}

/** A block's function takes its literal and its local memory as pointers to bytes. */
export const blockPointeeHint: PointeeHint = ({ name, args }) =>
  name.includes('_block_invoke') ? { params: args.map(() => pointerType(0, I8)) } : undefined;

/** The operands that describe a block: its function, its literal, and the literal's size and alignment. */
function blockOperands({ b, call }: Site, invoke: Value, literal: Value, isQuery: boolean): (Value | number)[] {
  const [fn, object] = [invoke, literal].map(stripPointerCasts);
  const type =
    object instanceof GlobalVariable ? object.valueType : object.is('alloca') ? object.allocatedType : undefined;
  if (!(fn instanceof Func) || !type) throw errorAt(call, 'the block must be known at compile time');
  const layout = b.module.dataLayout;
  const { align } = object as GlobalVariable;
  return [fn, literal, layout.storeSize(type), isQuery || !align ? layout.preferredAlign(type) : align];
}

const enqueue =
  (name: string): Rewrite =>
  (site) => {
    const { b } = site;
    const rest = [...site.args];
    const start = rest.splice(0, 3);
    const noEvents = zero(genericPointer(b, DEVICE_EVENT));
    const events = name.includes('events') ? rest.splice(0, 3) : [0, noEvents, noEvents];
    const [invoke, literal, count, sizes] = rest;
    const localSizes = Array.from({ length: numberOf(count) ?? 0 }, (_, index) =>
      b.gep(sizeType(b), b.pointerTo(sizeType(b), sizes), [index]),
    );
    return site.spirv('EnqueueKernel', [
      ...start,
      ...events,
      ...blockOperands(site, invoke, literal, false),
      ...localSizes,
    ]);
  };

const query =
  (instruction: string): Rewrite =>
  (site) => {
    const [invoke, literal] = site.args.slice(-2);
    return site.spirv(instruction, [...site.args.slice(0, -2), ...blockOperands(site, invoke, literal, true)]);
  };

/** `ndrange_2D([offset,] global[, local])`, whose sizes are arrays beyond one dimension. */
const buildRange =
  (dimensions: number): Rewrite =>
  (site) => {
    const { b, call } = site;
    const slot = site.type === VOID ? site.args.slice(0, 1) : [];
    const type = dimensions > 1 ? arrayType(sizeType(b), dimensions) : site.args.at(-1)!.type;
    const sizes = site.args
      .slice(slot.length)
      .map((size) => (dimensions > 1 ? b.load(type, b.pointerTo(type, size)) : size));
    const offset = sizes.length === 3 ? sizes.shift()! : zero(type);
    const result = site.spirv('BuildNDRange', [...slot, sizes[0], sizes[1] ?? zero(type), offset]);
    if (slot.length)
      result.attributes = result.attributes.withParam(
        0,
        call.attributes.param(0).with(...(call.callee as Func).attributes.param(0)),
      );
    return result;
  };

const blockPointers = ({ b }: Site, invoke: Value, literal: Value): Value[] => [
  b.unfolded().reinterpret(invoke, genericPointer(b, I8)),
  literal,
];

const raiseEnqueue: Rewrite = (site) => {
  const { b, args } = site;
  const hasEvents = numberOf(args[3]) !== 0 || !(args[5] as Constant).isZero;
  const sizes = args.slice(FIXED_OPERANDS);
  const operands = [...args.slice(0, hasEvents ? 6 : 3), ...blockPointers(site, args[6], args[7])];
  const name = sizes.length ? `${hasEvents ? 'events_' : ''}varargs` : `basic${hasEvents ? '_events' : ''}`;
  if (sizes.length) {
    const array = temporary(b, arrayType(sizeType(b), sizes.length));
    sizes.forEach((size, index) => {
      const value = size.type.kind === 'pointer' ? b.load(sizeType(b), size) : b.resize(size, sizeType(b));
      b.store(value, b.inboundsGep(array.allocatedType, array, [0, index]));
    });
    operands.push(int(args[1].type, sizes.length), array);
  }
  return site.opencl(`__enqueue_kernel_${name}`, operands, site.type, { isUnmangled: true });
};

const raiseRange: Rewrite = (site) => {
  const { b, call } = site;
  const [slot, global, local, offset] = site.args;
  const dimensions = global.type.kind === 'array' ? global.type.length : 1;
  const element = b.module.dataLayout.pointerBits() === 64 ? 'ulong' : 'uint';
  const sizes = [offset, global, local].map((size) => {
    if (dimensions === 1) return typed(size, element);
    const array = temporary(b, size.type);
    b.store(size, array);
    return qualified(typed(array, `${element}*`), { isConst: true });
  });
  return site.opencl(`ndrange_${dimensions}D`, sizes, VOID, { resultSlot: slot, attributes: call.attributes });
};

export const ENQUEUE: Family = {
  toSpirv(name) {
    if (/^__enqueue_kernel_(basic|basic_events|varargs|events_varargs)$/.test(name)) return enqueue(name);
    const [instruction, range] = [rowOf(QUERIES, name), /^ndrange_([123])D$/.exec(name)];
    return instruction ? query(instruction) : range ? buildRange(Number(range[1])) : undefined;
  },

  toOpencl({ entry: { name } }) {
    if (name === 'EnqueueKernel') return raiseEnqueue;
    if (name === 'BuildNDRange') return raiseRange;
    const builtin = keyOf(QUERIES, name);
    if (!builtin) return undefined;
    return (site) => {
      const [invoke, literal] = site.args.slice(-4);
      return site.opencl(builtin, [...site.args.slice(0, -4), ...blockPointers(site, invoke, literal)], site.type, {
        isUnmangled: true,
        callingConv: '',
      });
    };
  },
};
