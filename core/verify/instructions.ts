/** Checks that one instruction's operands, result and details fit each other. */
import type { AnyInstruction, CallSite } from '../ir/any-instruction.ts';
import { isValidCast } from '../ir/casts.ts';
import { Constant, ConstantInt } from '../ir/constants.ts';
import { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { MetadataValue } from '../ir/metadata.ts';
import {
  type Atomic,
  type CastOpcode,
  FAST_MATH,
  Flag,
  FLOAT_PREDICATES,
  Form,
  INT_PREDICATES,
} from '../ir/opcodes.ts';
import { compareType, gepType } from '../ir/result-types.ts';
import { type FunctionType, I1, isSized, LABEL, METADATA, nestedMemberType, type Type, VOID } from '../ir/types.ts';
import { typeOf, type Value } from '../ir/value.ts';
import { attributesProblem, holdsFloats } from './attributes.ts';
import { invokeProblem, mustTailProblem, padProblem } from './calls.ts';
import { calleeProblem } from './intrinsics.ts';

/** What is wrong, or undefined. */
export type Problem = string | undefined;

const INT_PREDICATE_SET = new Set<unknown>(INT_PREDICATES);
const FLOAT_PREDICATE_SET = new Set<unknown>(FLOAT_PREDICATES);

const mismatch = (what: string, found: Type, wanted: Type): Problem =>
  found === wanted ? undefined : describeMismatch(what, found, wanted);
const describeMismatch = (what: string, found: Type, wanted: Type): string =>
  `${what} has the type ${found}, but ${wanted} is expected`;

export function instructionProblem(instruction: Instruction, fn: Func): Problem {
  const { form } = instruction.info;
  if (instruction.flagBits & FAST_MATH && form !== Form.compare && !holdsFloats(instruction.type))
    return 'fast-math flags need a floating-point result';
  return CHECKS[form](instruction as AnyInstruction, fn);
}

type Check = (instruction: AnyInstruction, fn: Func) => Problem;

const COMMON_CHECKS: Partial<Record<Form, Check>> = {
  [Form.binary]: binaryProblem,
  [Form.call]: callProblem,
  [Form.cast]: castProblem,
  [Form.compare]: compareProblem,
  [Form.plain]: plainProblem,
  [Form.phi]: phiProblem,
  [Form.load]: (load) => accessProblem(load, typeOf(load.operands[0]), load.type),
  [Form.store]: (store) => accessProblem(store, typeOf(store.operands[1]), typeOf(store.operands[0])),
  [Form.gep]: gepProblem,
  [Form.br]: branchProblem,
  [Form.ret]: ({ operands }, fn) =>
    mismatch('the returned value', operands.length ? typeOf(operands[0]) : VOID, fn.returnType),
  [Form.shuffle]: shuffleProblem,
};

/** By form. V8 would compile a switch again each time that another of its cases is first met. */
const CHECKS = Array.from({ length: Form.other + 1 }, (_, form: Form) => COMMON_CHECKS[form] ?? rareProblem);

function binaryProblem({ info, operands, type }: Instruction): Problem {
  if (type.scalar.kind !== info.domain)
    return `${info.name} works on ${info.domain === 'int' ? 'integers' : 'floats'}, not on ${type}`;
  return (
    mismatch('the first operand', typeOf(operands[0]), type) ??
    mismatch('the second operand', typeOf(operands[1]), type)
  );
}

function castProblem({ info, operands, type }: Instruction): Problem {
  const source = typeOf(operands[0]);
  return isValidCast(info.name as CastOpcode, source, type) ? undefined : `cannot ${info.name} ${source} to ${type}`;
}

function phiProblem({ operands, type }: Instruction): Problem {
  for (let index = 0; index < operands.length; index++)
    if (typeOf(operands[index]) !== type) return mismatch('an incoming value', operands[index].type, type);
  return type.kind === 'token' || type === LABEL || type === METADATA ? `there are no phis of type ${type}` : undefined;
}

function branchProblem({ operands }: Instruction): Problem {
  if (operands.length === 1) return mismatch('the target', typeOf(operands[0]), LABEL);
  return (
    mismatch('the condition', typeOf(operands[0]), I1) ??
    mismatch('a target', typeOf(operands[1]), LABEL) ??
    mismatch('a target', typeOf(operands[2]), LABEL)
  );
}

function compareProblem({ info, operands, type, detail }: Instruction): Problem {
  const compared = typeOf(operands[0]);
  const { kind } = compared.scalar;
  if (kind !== info.domain && !(info.domain === 'int' && kind === 'pointer'))
    return `${info.name} cannot compare values of type ${compared}`;
  if (!(info.domain === 'int' ? INT_PREDICATE_SET : FLOAT_PREDICATE_SET).has(detail))
    return `${info.name} has no predicate '${detail}'`;
  return (
    mismatch('the second operand', typeOf(operands[1]), compared) ?? mismatch('the result', type, compareType(compared))
  );
}

function plainProblem({ info, operands, type }: Instruction): Problem {
  const { name } = info;
  if (name === 'unreachable' || name === 'resume') return undefined;
  const first = typeOf(operands[0]);
  if (name === 'select') {
    if (first !== I1 && first !== compareType(type))
      return `a select of ${type} cannot have a condition of type ${first}`;
    return (
      mismatch('the first choice', typeOf(operands[1]), type) ??
      mismatch('the second choice', typeOf(operands[2]), type)
    );
  }
  if (name === 'fneg' && first.scalar.kind !== 'float') return `fneg works on floats, not on ${first}`;
  if (name === 'fneg' || name === 'freeze') return mismatch('the result', type, first);
  if (first.kind !== 'vector') return `${name} works on vectors, not on ${first}`;
  if (typeOf(operands[operands.length - 1]).kind !== 'int') return `the index of ${name} must be an integer`;
  if (name === 'extractelement') return mismatch('the result', type, first.element);
  return mismatch('the element', typeOf(operands[1]), first.element) ?? mismatch('the result', type, first);
}

function shuffleProblem({ operands, type, detail }: Instruction): Problem {
  const source = typeOf(operands[0]);
  const mask = detail as readonly number[];
  if (
    source.kind !== 'vector' ||
    type.kind !== 'vector' ||
    type.element !== source.element ||
    type.length !== mask.length
  )
    return `this mask cannot shuffle ${source} into ${type}`;
  for (let index = 0; index < mask.length; index++)
    if (!(mask[index] >= -1 && mask[index] < 2 * source.length))
      return `the mask picks lane ${mask[index]} of two ${source}`;
  return mismatch('the second vector', typeOf(operands[1]), source);
}

function pointerProblem(pointer: Type, pointee: Type): Problem {
  if (pointer.kind !== 'pointer') return `a pointer is expected, not ${pointer}`;
  return pointer.pointee === undefined || pointer.pointee === pointee
    ? undefined
    : `a ${pointer} cannot be used as a pointer to ${pointee}`;
}

function accessProblem({ info, alignment, detail }: Instruction, pointer: Type, accessed: Type): Problem {
  if (!isSized(accessed)) return `cannot ${info.name} a ${accessed}, which has no size`;
  if ((alignment & (alignment - 1)) !== 0 || alignment < 0) return `the alignment ${alignment} is not a power of two`;
  if (detail !== undefined) {
    const { ordering } = detail as Atomic;
    const wrongWay = info.form === Form.load ? 'release' : 'acquire';
    if (info.form === Form.atomic ? ordering === 'unordered' : ordering === wrongWay || ordering === 'acq_rel')
      return `${info.name} cannot be ${ordering}`;
    const { kind } = accessed.scalar;
    if (kind !== 'int' && kind !== 'float' && kind !== 'pointer') return `there is no atomic access to ${accessed}`;
    const { bits } = accessed;
    if (bits !== 0 && (bits < 8 || (bits & (bits - 1)) !== 0)) return `an atomic access cannot be ${bits} bits wide`;
  }
  return pointerProblem(pointer, accessed);
}

function gepProblem({ operands, type, auxType }: Instruction): Problem {
  const sourceType = auxType!;
  for (let index = 1; index < operands.length; index++) {
    const indexType = typeOf(operands[index]);
    if (indexType.scalar.kind !== 'int') return `an index must be an integer, not ${indexType}`;
    if (indexType.kind === 'vector' && (type.kind !== 'vector' || type.length !== indexType.length))
      return 'the vectors in a getelementptr must have one length';
  }
  if (operands.length > 1 && !isSized(sourceType)) return `cannot index over ${sourceType}, which has no size`;
  const wanted = gepType(sourceType, operands);
  return (
    pointerProblem(typeOf(operands[0]).scalar, sourceType) ??
    (wanted ? mismatch('the result', type, wanted) : `these indices do not fit ${sourceType}`)
  );
}

function callProblem(call: AnyInstruction, fn: Func): Problem {
  const { operands } = call;
  const site = call.detail as CallSite;
  const callee = operands[operands.length - 1];
  const argCount = operands.length - site.trailing;
  const signature = call.auxType as FunctionType;
  const { params } = signature;
  if (signature.variadic ? argCount < params.length : argCount !== params.length)
    return `the call has ${argCount} arguments, but its type ${signature} has ${params.length}`;
  for (let index = 0; index < params.length; index++) {
    if (typeOf(operands[index]) !== params[index])
      return mismatch(`argument ${index + 1}`, typeOf(operands[index]), params[index]);
  }
  let problem = attributesProblem(site.attributes, signature, operands, argCount);
  if (
    callee instanceof Func &&
    (callee.plainAs?.type !== signature || callee.plainAs.name !== callee.label || callee.valueType !== signature)
  )
    problem ??= calleeProblem(call, callee);
  if (call.flagBits & Flag.musttail) problem ??= mustTailProblem(call, fn);
  if (call.info.name === 'invoke') problem ??= invokeProblem(call);
  return problem ?? pointerProblem(typeOf(callee), signature) ?? mismatch('the result', call.type, signature.result);
}

function switchProblem({ operands }: Instruction): Problem {
  const type = typeOf(operands[0]);
  if (type.kind !== 'int') return `cannot switch on ${type}`;
  let isAscending = true;
  for (let index = 0, last = -1; index < operands.length; index += 2) {
    const value = operands[index];
    if (typeOf(operands[index + 1]) !== LABEL) return 'a switch must go to blocks';
    if (index === 0) continue;
    if (!(value instanceof ConstantInt) || value.type !== type) return `a case must be a constant of type ${type}`;
    if (value.number <= last) isAscending = false;
    last = value.number;
  }
  return isAscending ? undefined : repeatedCaseProblem(operands);
}

function repeatedCaseProblem(operands: readonly Value[]): Problem {
  const seen = new Set<Value>();
  for (let index = 2; index < operands.length; index += 2) {
    if (seen.has(operands[index])) return `the case ${(operands[index] as ConstantInt).signed} is listed twice`;
    seen.add(operands[index]);
  }
  return undefined;
}

function atomicProblem(instruction: Instruction): Problem {
  const { opcode, operands, type } = instruction;
  const { ordering, failureOrdering, operation } = instruction.detail as Atomic;
  if (opcode === 'fence')
    return ordering === 'unordered' || ordering === 'monotonic' ? `a fence cannot be ${ordering}` : undefined;
  const accessed = typeOf(operands[1]);
  if (opcode === 'cmpxchg') {
    if (accessed.kind !== 'int' && accessed.kind !== 'pointer')
      return `cmpxchg works on integers and pointers, not on ${accessed}`;
    if (failureOrdering !== 'monotonic' && failureOrdering !== 'acquire' && failureOrdering !== 'seq_cst')
      return `a failed cmpxchg cannot be ${failureOrdering}`;
  } else if (operation !== 'xchg' && accessed.scalar.kind !== (operation![0] === 'f' ? 'float' : 'int'))
    return `atomicrmw ${operation} does not work on ${accessed}`;
  return (
    accessProblem(instruction, typeOf(operands[0]), accessed) ??
    mismatch('the new value', opcode === 'cmpxchg' ? typeOf(operands[2]) : type, accessed)
  );
}

function rareProblem(instruction: Instruction, fn: Func): Problem {
  const { info, operands, type, auxType } = instruction;
  switch (info.form) {
    case Form.alloca:
      if (!isSized(auxType!)) return `cannot allocate ${auxType}, which has no size`;
      return typeOf(operands[0]).kind === 'int'
        ? pointerProblem(type, auxType!)
        : 'the count of an alloca must be an integer';
    case Form.member: {
      const member = nestedMemberType(typeOf(operands[0]), instruction.detail as number[]);
      if (!member) return `${typeOf(operands[0])} has no member ${instruction.detail}`;
      return operands.length === 1
        ? mismatch('the result', type, member)
        : (mismatch('the member', typeOf(operands[1]), member) ?? mismatch('the result', type, typeOf(operands[0])));
    }
    case Form.switch:
      return switchProblem(instruction);
    case Form.atomic:
      return atomicProblem(instruction);
    case Form.record:
      if (!operands.every((operand) => operand instanceof MetadataValue)) return 'a debug record holds only metadata';
      return instruction.location ? undefined : 'a debug record needs a location';
    default:
      if (info.name === 'landingpad' && !operands.every((clause) => clause instanceof Constant))
        return 'the clauses of a landingpad must be constants';
      if (/pad$|^catchswitch$/.test(info.name)) return padProblem(instruction, fn);
      if (info.name !== 'indirectbr') return undefined;
      return typeOf(operands[0]).kind === 'pointer' && operands.slice(1).every((target) => target.type === LABEL)
        ? undefined
        : 'indirectbr takes a pointer and blocks';
  }
}
