/** Checks what lies outside function bodies. */
import type { Constant } from '../ir/constants.ts';
import { Func } from '../ir/function.ts';
import { GlobalAlias, GlobalValue, type GlobalVariable } from '../ir/globals.ts';
import type { Module } from '../ir/module.ts';
import { type UserError, withHidden } from '../ir/source.ts';
import { METADATA } from '../ir/types.ts';
import { isTracked, type Value } from '../ir/value.ts';
import { errorAt } from '../pipeline/diagnostics.ts';
import { functionAttributesProblem } from './attributes.ts';

/** A `UserError` that also knows the value at fault. */
export type InvalidIR = UserError & { readonly value: Value | undefined };

export const invalid = (value: Value | undefined, problem: string): InvalidIR =>
  withHidden(errorAt(value, problem), 'value', value);

export function constantProblem(constant: Constant, module: Module | undefined): string | undefined {
  return isTracked(constant) ? foreignGlobalProblem(constant, module) : undefined;
}

function foreignGlobalProblem(constant: Constant, module: Module | undefined): string | undefined {
  if (constant instanceof GlobalValue)
    return constant.parent === module ? undefined : `this uses @${constant.name}, which is not in the module`;
  for (const operand of constant.operands) {
    const problem = constantProblem(operand, module);
    if (problem !== undefined) return problem;
  }
  return undefined;
}

function variableProblem({ initializer, valueType, linkage, isConstant }: GlobalVariable): string | undefined {
  if (initializer && initializer.type !== valueType)
    return `the initializer has the type ${initializer.type}, but the variable holds ${valueType}`;
  if (linkage === 'appending' && valueType.kind !== 'array') return 'only an array can have appending linkage';
  if (linkage === 'common' && (isConstant || !initializer?.isZero))
    return 'a common variable must be zero and not constant';
  return undefined;
}

const FIXED_ARITY = /^(spir_kernel|amdgpu_(kernel|[cghpv]s)|ptx_(kernel|device)|fastcc|coldcc)$/;

function functionProblem(fn: Func): string | undefined {
  const { params, result, variadic } = fn.functionType;
  const { linkage, callingConv } = fn.properties;
  const { isIntrinsic } = fn;
  if (isIntrinsic && !fn.isDeclaration) return 'an intrinsic cannot have a body';
  if (linkage === 'common' || linkage === 'appending') return `a function cannot have ${linkage} linkage`;
  if (!isIntrinsic && params.includes(METADATA)) return 'only an intrinsic can take metadata';
  if ((callingConv === 'spir_kernel' || callingConv === 'amdgpu_kernel') && result.kind !== 'void')
    return `a function with the ${callingConv} convention must return void`;
  if (variadic && FIXED_ARITY.test(callingConv))
    return `a function with the ${callingConv} convention cannot be variadic`;
  return functionAttributesProblem(fn);
}

function aliasProblem(alias: GlobalAlias): string | undefined {
  const { type, target } = alias;
  if (target.type !== type) return `the alias has the type ${type}, but its target ${target.type}`;
  const passed = new Set<Constant>([alias]);
  for (const each of passed) {
    if (each instanceof GlobalValue && each.isDeclaration) return 'an alias must lead to a definition';
    if (each instanceof GlobalValue && !(each instanceof GlobalAlias)) continue;
    if (each.operands.includes(alias)) return 'this alias leads back to itself';
    for (const operand of each.operands) passed.add(operand);
  }
  return undefined;
}

const foreignProblem = ({ operands, parent }: GlobalValue): string | undefined =>
  operands.map((operand) => constantProblem(operand, parent)).find(Boolean);

function globalProblem(global: GlobalValue): string | undefined {
  const { isDeclaration, type, valueType, operands } = global;
  const { linkage, visibility, comdat } = global.properties;
  if (isDeclaration && linkage !== 'external' && linkage !== 'extern_weak')
    return `a declaration cannot have ${linkage} linkage`;
  if (!isDeclaration && linkage === 'extern_weak') return 'a definition cannot have extern_weak linkage';
  if (visibility !== '' && global.hasLocalLinkage) return `a global with ${linkage} linkage cannot be ${visibility}`;
  if (isDeclaration && comdat) return 'a declaration cannot be in a comdat';
  if (type.pointee && type.pointee !== valueType) return `the global holds ${valueType}, but its type is ${type}`;
  const foreign = operands.length === 0 ? undefined : foreignProblem(global);
  if (foreign !== undefined) return foreign;
  if (global instanceof GlobalAlias) return global.keyword === 'alias' ? aliasProblem(global) : undefined;
  return global instanceof Func ? functionProblem(global) : variableProblem(global as GlobalVariable);
}

function verifyGlobal(global: GlobalValue): void {
  const problem = globalProblem(global);
  if (problem !== undefined) throw invalid(global, problem);
}

/** Throws a `UserError` at the first fault. */
export function verifyGlobals({ variables, aliases, functions }: Module): void {
  for (const globals of [variables, aliases, functions]) globals.forEach(verifyGlobal);
}
