/**
 * Spells out that a global id fits in 32 bits where the program assumes so, which lets later passes narrow the
 * arithmetic on it.
 *   %id = call i64 @GlobalInvocationId(0)      %id = call i64 @GlobalInvocationId(0)
 *   assume(icmp ult %id, 2147483648)       ->  %narrow = zext (trunc %id to i32) to i64, used instead of %id
 */
import {
  Builder,
  type CallInst,
  CFG,
  ConstantInt,
  type Func,
  type FunctionPass,
  I32,
  I64,
  type IntPredicate,
  numberOf,
  pass,
  type Value,
} from 'passmill';

const GLOBAL_IDS = new Set(['_Z33__spirv_BuiltInGlobalInvocationIdi', '_Z29__spirv_BuiltInGlobalLinearIdv']);

/** For each comparison, the largest bound under which the upper half is zero. */
const LIMITS: Partial<Record<IntPredicate, number>> = {
  ule: 2 ** 32 - 1,
  ult: 2 ** 32,
  sle: 2 ** 31 - 1,
  slt: 2 ** 31,
};

/** The call behind a value, which front ends pack into a vector of three ids and take out again. */
function globalIdOf(compared: Value): CallInst | undefined {
  let value = compared.is('select') && numberOf(compared.condition) === 1 ? compared.ifTrue : compared;
  if (value.is('extractelement') && value.index instanceof ConstantInt) {
    const lane = value.index.number;
    let { vector } = value;
    while (vector.is('insertelement') && (numberOf(vector.index) ?? lane) !== lane) vector = vector.vector;
    if (vector.is('insertelement') && numberOf(vector.index) === lane) value = vector.value;
  }
  return value.is('call') && value.type === I64 && GLOBAL_IDS.has(value.callee.name) ? value : undefined;
}

@pass({
  name: 'igc-process-bi-code-assumption',
  summary: 'Narrow the global ids that are assumed to fit in 32 bits',
  preserves: [CFG],
})
export class ProcessBiCodeAssumption implements FunctionPass {
  run(fn: Func): void {
    const ids = new Set<CallInst>();
    for (const [condition] of fn.callsTo('llvm.assume').map((call) => call.args)) {
      if (!condition.is('icmp') || (numberOf(condition.right) ?? Infinity) > (LIMITS[condition.predicate] ?? -1))
        continue;
      const id = globalIdOf(condition.left);
      if (id) ids.add(id);
    }
    for (const id of ids) {
      const builder = Builder.after(id);
      const low = builder.resize(id, I32);
      id.replaceUsesWith(builder.resize(low, I64), ({ user }) => user !== low);
    }
  }
}
