/** What a whole work-group does together: its copies, and the collective functions of OpenCL 2.0. */
import {
  AddressSpace,
  arrayType,
  Builder,
  insertIfThen,
  type Instruction,
  intType,
  irTypeOfSource,
  memberCount,
  poison,
  splitBlock,
  type Type,
  undef,
  type Value,
  vectorType,
  VOID,
  zero,
} from 'passmill';
import { typeSuffix } from 'passmill/low-level';
import { builtinAttributes, callBuiltin, type Rewrite, rowOf, type Site, typed } from '../../opencl/builtins/site.ts';
import { termsOf } from './rewrite.ts';
import type { Term } from './term.ts';

const LOCAL_FENCE = 1;
const GLOBAL_FENCE = 2;
/** How many work-items share their values at a time. The size of the group is not known yet. */
const BATCH = 64;

const barrier = (b: Builder, flags = LOCAL_FENCE): Value =>
  callBuiltin(b, 'barrier', VOID, [typed(flags, 'uint')], { attributes: builtinAttributes('convergent') });

function workItem(like: Term, name: string): Term[] {
  const type = intType(like.b.module.dataLayout.pointerBits(0));
  return [0, 1, 2].map((dimension) => like.wrap(callBuiltin(like.b, name, type, [typed(dimension, 'uint')])));
}

const linear = (ids: readonly Term[], sizes: readonly Term[]): Term =>
  ids.reduceRight((outer, id, dimension) => outer.mul(sizes[dimension]).add(id));

function groupOf(like: Term): { id: Term; count: Term; sizes: Term[] } {
  const sizes = workItem(like, 'get_local_size');
  return {
    id: linear(workItem(like, 'get_local_id'), sizes),
    count: sizes.reduce((all, size) => all.mul(size)),
    sizes,
  };
}

/** A `for` loop ahead of `before`. The body goes ahead of `end`, and gives the next values of those that it carries. */
function loop(
  before: Instruction,
  [first, limit, step]: readonly Term[],
  carried: readonly Term[],
  body: (state: Term[], end: Instruction) => Term[],
): Term[] {
  const { cursor } = first;
  const head = before.block;
  const done = splitBlock(before, 'group.done');
  const [test, work] = ['group.test', 'group.body'].map((name) => Builder.atEnd(head.parent!.addBlock(name, done)));
  test.debugLoc = work.debugLoc = before.debugLoc;
  head.last!.setOperands([test.block]);
  const phis = [first, ...carried].map(({ type, value }) => test.phi(type, [[value, head]]));
  test.condBr(test.icmp('ult', phis[0], limit.value), work.block, done);
  const end = work.br(test.block);
  cursor.b = Builder.before(end);
  const state = phis.map((phi) => first.wrap(phi));
  const next = body(state, end);
  [state[0].add(step), ...next].forEach(({ value }, at) => phis[at].addIncoming(value, end.block));
  cursor.b = Builder.before(before);
  return state.slice(1);
}

/** Each work-item copies its share at once. The stride is that of the side in global memory. */
const copy: Rewrite = (site) => {
  const [target, origin, length, stride] = termsOf(site).slice(0, -1);
  const { source } = site.arg(0);
  if (source.kind !== 'pointer') return undefined;
  const named = irTypeOfSource(source.pointee)!;
  const element = memberCount(named) === 3 ? vectorType(named.scalar, 4) : named;
  const { id, count } = groupOf(length);
  loop(site.call, [id, length, count], [], ([index]) => {
    const { b } = index;
    const strided = stride ? index.mul(stride) : index;
    const [to, from] = source.addressSpace === AddressSpace.local ? [index, strided] : [strided, index];
    b.store(b.load(element, b.gep(element, origin.value, [from.value])), b.gep(element, target.value, [to.value]));
    return [];
  });
  return site.type.kind === 'pointer' ? zero(site.type) : poison(site.type);
};

function slot({ b, value: index }: Term, type: Type): Value {
  const [name, array] = [`clspv.shared.${typeSuffix(type)}`, arrayType(type, BATCH)];
  const settings = { addressSpace: AddressSpace.local, linkage: 'internal', initializer: undef(array) } as const;
  return b.gep(array, b.module.getVariable(name) ?? b.module.addVariable(name, array, settings), [0, index]);
}

/** Puts `x` in local memory if the condition holds, for all to read. */
function share(x: Term, condition: Term, position: Term, before: Instruction): void {
  const address = slot(position, x.type);
  barrier(x.b);
  Builder.atEnd(insertIfThen(condition.value, before).ifTrue).store(x.value, address);
  x.cursor.b = Builder.before(before);
  barrier(x.b);
}

const shared = (position: Term, type: Type): Term => position.wrap(position.b.load(type, slot(position, type)));

const broadcast: Rewrite = (site) => {
  const [x, ...ids] = termsOf(site);
  const { id, sizes } = groupOf(x);
  share(x, id.eq(linear(ids, sizes)), id.like(0), site.call);
  return shared(id.like(0), x.type).value;
};

/** Combines, in order, the values of the work-items that the collective covers. */
function collect(site: Site, x: Term, collective: string, operation: string): Term {
  const isUnsigned = site.isUnsigned(0);
  const highest = x.isFloat ? Infinity : (1n << BigInt(x.width - Number(!isUnsigned))) - 1n;
  const lowest = typeof highest === 'number' ? -Infinity : isUnsigned ? 0n : ~highest;
  const extreme = x.isFloat ? `${operation}num` : (isUnsigned ? 'u' : 's') + operation;
  const { id, count } = groupOf(x);
  const covered = collective === 'reduce' ? count : id.add(Number(collective === 'scan_inclusive'));
  const identity = x.like(operation === 'add' ? 0 : operation === 'min' ? highest : lowest);
  return loop(site.call, [id.like(0), count, id.like(BATCH)], [identity], ([base, earlier], end) => {
    share(x, id.sub(base).ult(BATCH), id.and(BATCH - 1), end);
    return loop(end, [id.like(0), count.sub(base).llvm('umin', BATCH), id.like(1)], [earlier], ([at, total]) => {
      const next = shared(at, x.type);
      return [
        total.unless(base.add(at).ult(covered), operation === 'add' ? total.add(next) : total.llvm(extreme, next)),
      ];
    });
  })[0];
}

const vote =
  (operation: string): Rewrite =>
  (site) =>
    collect(site, termsOf(site)[0].ne(0).resize(site.type, true), 'reduce', operation).value;

const BUILTINS: Readonly<Record<string, Rewrite>> = {
  async_work_group_copy: copy,
  async_work_group_strided_copy: copy,
  wait_group_events: ({ b }) => barrier(b, LOCAL_FENCE | GLOBAL_FENCE),
  work_group_broadcast: broadcast,
  work_group_all: vote('min'),
  work_group_any: vote('max'),
};

export function workGroupBuiltin(name: string): Rewrite | undefined {
  const [, collective, operation] =
    /^work_group_(reduce|scan_inclusive|scan_exclusive)_(add|min|max)$/.exec(name) ?? [];
  return collective ? (site) => collect(site, termsOf(site)[0], collective, operation).value : rowOf(BUILTINS, name);
}
