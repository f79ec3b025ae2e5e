/**
 * Makes image samples, image loads and buffer loads fetch only the channels that are used.
 *
 *   %t = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, ...)  ->  %t = call <2 x float> @...(i32 10, ...)
 *   %g = extractelement <4 x float> %t, i32 1                        ->  %g = extractelement <2 x float> %t, i64 0
 *   %a = extractelement <4 x float> %t, i32 3                        ->  %a = extractelement <2 x float> %t, i64 1
 */
import {
  type Analysis,
  Builder,
  type CallInst,
  CFG,
  DemandedElements,
  type DemandedLanes,
  Diagnostics,
  eraseIfDead,
  type Func,
  type FunctionPass,
  functionType,
  Instruction,
  int,
  numberOf,
  pass,
  poison,
  structType,
  type Type,
  type Value,
  vectorType,
} from 'passmill';
import { laneCount, typeSuffix } from 'passmill/low-level';
import { FETCHES, type Narrowing, narrowingOf } from './narrowing.ts';

/** A result, split into the values that hold its channels and those that hold its status word. */
interface Result {
  readonly type: Type;
  readonly data: readonly Instruction[];
  readonly statuses: readonly Instruction[];
}

/** Undefined if a pair of channels and status is used whole. */
function resultOf(call: CallInst): Result | undefined {
  const { type, users } = call;
  if (type.kind !== 'struct') return { type, data: [call], statuses: [] };
  const members = (index: number): Instruction[] =>
    users.flatMap((user) => (user.is('extractvalue') && user.path[0] === index ? [user] : []));
  const [data, statuses] = [members(0), members(1)];
  const isTakenApart = type.fields.length === 2 && data.length + statuses.length === users.length;
  return isTakenApart ? { type: type.fields[0], data, statuses } : undefined;
}

function neededLanes({ type, data }: Result, demanded: DemandedLanes): number[] {
  if (!laneCount(type)) return data.some((value) => value.isUsed) ? [0] : [];
  return [...new Set(data.flatMap((value) => demanded.lanes(value)))].sort((a, b) => a - b);
}

/** The same intrinsic with another result, whose type is the first that its name spells. */
function redeclare(old: Func, stem: string, result: Type): Func {
  const module = old.parent!;
  const name = [stem, typeSuffix(result), ...old.name.slice(stem.length).split('.').slice(2)].join('.');
  return module.declare(name, functionType(result, old.functionType.params), { attributes: old.attributes });
}

/** Points the uses of `wide` at `narrow`, which holds the given lanes of it. */
function redirect(wide: Instruction, narrow: Value, lanes: readonly number[]): void {
  for (const user of wide.users) {
    if (!user.is('extractelement')) continue;
    const position = lanes.indexOf(numberOf(user.index) ?? -1);
    if (position < 0) continue;
    if (lanes.length === 1) user.replaceWith(narrow);
    else user.setOperands([narrow, int(user.index.type, position)]);
  }
  const builder = Builder.before(wide);
  const mask = Array.from({ length: laneCount(wide.type) }, (_, lane) => lanes.indexOf(lane));
  if (!mask.length) return wide.replaceWith(narrow);
  const widened =
    lanes.length === 1
      ? builder.insertElement(poison(wide.type), narrow, lanes[0])
      : builder.shuffle(narrow, undefined, mask);
  wide.replaceWith(widened);
  if (widened instanceof Instruction && !widened.isUsed) widened.erase();
}

function rewrite(call: CallInst, { type, data, statuses }: Result, { stem, lanes, args }: Narrowing): void {
  if (!lanes.length) return call.replaceWith(poison(call.type));
  const narrow = lanes.length === 1 ? type.scalar : vectorType(type.scalar, lanes.length);
  const pair = call.type.kind === 'struct' && structType([narrow, call.type.fields[1]]);
  const builder = Builder.before(call);
  const { attributes, flags } = call;
  const fetch = builder.call(redeclare(call.calledFunction!, stem, pair || narrow), args(), { attributes, flags });
  fetch.bundles = call.bundles;
  fetch.attachments = call.attachments;
  fetch.takeName(call);
  if (!pair) return redirect(call, fetch, lanes);
  for (const status of statuses) status.setOperand(0, fetch);
  for (const value of data) redirect(value, Builder.before(value).extractValue(fetch, 0), lanes);
  call.erase();
}

@pass({
  name: 'amdgpu-shrink-dmask',
  summary: 'Fetch only the image and buffer channels that are used',
  inject: [DemandedElements, Diagnostics],
  preserves: [CFG],
  role: 'optimization',
})
export class ShrinkDmask implements FunctionPass {
  constructor(
    private readonly demanded: Analysis<DemandedLanes>,
    private readonly diagnostics: Diagnostics,
  ) {}

  run(fn: Func): void {
    const calls = fn.callsTo(FETCHES).filter((call) => call.calledFunction);
    if (!calls.length) return;
    // A lane that is extracted and then dropped is not in use.
    eraseIfDead([...fn.all('extractelement')]);
    const demanded = this.demanded.of(fn);
    for (const call of calls) {
      const result = call.erased ? undefined : resultOf(call);
      const narrowing = result && narrowingOf(call, result.type, neededLanes(result, demanded));
      if (!narrowing) continue;
      if (narrowing.remark) this.diagnostics.remark(narrowing.remark, call);
      rewrite(call, result, narrowing);
    }
  }
}
