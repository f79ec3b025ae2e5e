/** What the pointers that SPIR-V instructions take must point to. */
import { HALF, I32, I8, type PointeeHint, pointerType, type Type, withScalar } from 'passmill';
import { spirvFunction } from './dialect.ts';
import { DEVICE_EVENT, EVENT } from './handles.ts';

/** By argument position. */
export type Pointees = Readonly<Record<number, Type | undefined>>;
type Rule = (result: Type, params: readonly Type[]) => Pointees;

const RULES: readonly (readonly [RegExp, Rule])[] = [
  [/^AtomicFlag/, () => ({ 0: I32 })],
  [/^AtomicStore$/, (_, params) => ({ 0: params[3] })],
  [/^(Atomic|Load$)/, (result) => ({ 0: result })],
  [/^(fract|modf|sincos|Modf)$/, (result) => ({ 1: result })],
  [/^(frexp|lgamma_r|Frexp)$/, (result) => ({ 1: withScalar(result, I32) })],
  [/^remquo$/, (result) => ({ 2: withScalar(result, I32) })],
  [/^vloadn$/, (result) => ({ 1: result.scalar })],
  [/^vload/, () => ({ 1: HALF })],
  [/^vstoren$/, (_, params) => ({ 2: params[0]?.scalar })],
  [/^vstore/, () => ({ 2: HALF })],
  [/^printf$/, (_, params) => params.map(({ kind }) => (kind === 'pointer' ? I8 : undefined))],
  [/^(Lifetime|GenericCastToPtrExplicit|GenericPtrMemSemantics|RestoreMemoryINTEL)/, () => ({ 0: I8 })],
  [/^Store$/, (_, params) => ({ 0: params[1] })],
  [/^GroupWaitEvents$/, () => ({ 2: EVENT })],
  [/^EnqueueMarker$/, () => ({ 2: DEVICE_EVENT, 3: DEVICE_EVENT })],
  [/^EnqueueKernel$/, () => ({ 4: DEVICE_EVENT, 5: DEVICE_EVENT, 7: I8 })],
  [/^GetKernel(NDrange|LocalSize)/, () => ({ 2: I8 })],
  [/^GetKernel/, () => ({ 1: I8 })],
  [/^CaptureEventProfilingInfo$/, () => ({ 2: I8 })],
];

const rulesByName = new Map<string, Rule | undefined>();

/** For an instruction, core or extended, whose pointers have a fixed type. */
export function pointeesOf(instruction: string, result: Type, params: readonly Type[]): Pointees | undefined {
  if (!rulesByName.has(instruction))
    rulesByName.set(instruction, RULES.find(([pattern]) => pattern.test(instruction))?.[1]);
  return rulesByName.get(instruction)?.(result, params);
}

/** A pointer that an instruction takes with any pointee counts as one to bytes, or all its callers would share a type. */
export const instructionPointeeHint: PointeeHint = (fn) => {
  const name = spirvFunction(fn)?.entry.name;
  if (name === undefined) return undefined;
  const { result, params } = fn.functionType;
  const pointees = pointeesOf(name, result, params);
  return { params: params.map((_, index) => pointerType(0, pointees?.[index] ?? I8)) };
};
