/** What the pointers that SPIR-V instructions take must point to. */
import { type CallInst, HALF, I32, I8, type Type, withScalar } from 'passmill';
import { spirvFunction } from './dialect.ts';
import { DEVICE_EVENT, EVENT } from './handles.ts';

/** By argument position. */
export type Pointees = Readonly<Record<number, Type | undefined>>;
type Rule = (call: CallInst) => Pointees;

const RULES: readonly (readonly [RegExp, Rule])[] = [
  [/^AtomicFlag/, () => ({ 0: I32 })],
  [/^AtomicStore$/, (call) => ({ 0: call.operands[3].type })],
  [/^Atomic/, (call) => ({ 0: call.type })],
  [/^(fract|modf|sincos|Modf)$/, (call) => ({ 1: call.type })],
  [/^(frexp|lgamma_r|Frexp)$/, (call) => ({ 1: withScalar(call.type, I32) })],
  [/^remquo$/, (call) => ({ 2: withScalar(call.type, I32) })],
  [/^vloadn$/, (call) => ({ 1: call.type.scalar })],
  [/^vload/, () => ({ 1: HALF })],
  [/^vstoren$/, (call) => ({ 2: call.operands[0].type.scalar })],
  [/^vstore/, () => ({ 2: HALF })],
  [/^printf$/, () => ({ 0: I8 })],
  [/^Load$/, (call) => ({ 0: call.type })],
  [/^Store$/, (call) => ({ 0: call.operands[1].type })],
  [/^GroupWaitEvents$/, () => ({ 2: EVENT })],
  [/^EnqueueMarker$/, () => ({ 2: DEVICE_EVENT, 3: DEVICE_EVENT })],
  [/^EnqueueKernel$/, () => ({ 4: DEVICE_EVENT, 5: DEVICE_EVENT, 7: I8 })],
  [/^GetKernel(NDrange|LocalSize)/, () => ({ 2: I8 })],
  [/^GetKernel/, () => ({ 1: I8 })],
  [/^CaptureEventProfilingInfo$/, () => ({ 2: I8 })],
];

const rulesByName = new Map<string, Rule | undefined>();

/** For a call that stands for an instruction whose pointers have a fixed type. */
export function requiredPointees(call: CallInst): Pointees | undefined {
  const name = spirvFunction(call.callee)?.entry.name;
  if (name === undefined) return undefined;
  if (!rulesByName.has(name)) rulesByName.set(name, RULES.find(([pattern]) => pattern.test(name))?.[1]);
  return rulesByName.get(name)?.(call);
}
