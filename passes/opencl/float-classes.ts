/** What `nofpclass` attributes promise of a call to a math builtin, as the fast-math flags that SPIR-V can hold. */
import { type AttributeList, type AttributeSet, type CallInst, Flag, type Func } from 'passmill';

/** The functions that give NaN for NaN, so that a result that is none tells the same of the arguments. */
const PASSES_NAN_ON =
  /^(ldexp|rootn|r?sqrt|cbrt|fabs|fma|fmod|a?(sin|cos|tan)(h|pi)?|(exp|log)(2|10)?|floor|ceil|trunc|round|rint)$/;

const excludes = (attributes: AttributeSet, kind: string): boolean =>
  String(attributes.get('nofpclass')?.value).split(' ').includes(kind);

export function addImpliedFlags(call: CallInst, callee: Func, name: string): void {
  const promises = (kind: string, part: (list: AttributeList) => AttributeSet): boolean =>
    excludes(part(call.attributes), kind) || excludes(part(callee.attributes), kind);
  const ofArguments = (kind: string): boolean =>
    call.args.every(({ type }, at) => type.scalar.kind !== 'float' || promises(kind, (list) => list.param(at)));
  if (promises('nan', (list) => list.result) && (PASSES_NAN_ON.test(name) || ofArguments('nan')))
    call.flags |= Flag.nnan;
  if (promises('inf', (list) => list.result) && ofArguments('inf')) call.flags |= Flag.ninf;
}
