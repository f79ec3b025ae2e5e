/** Images and samplers. Back ends must trace each to its source, so no pass may put one into a new phi or select. */
import { Func } from '../ir/function.ts';
import { Instruction } from '../ir/instruction.ts';
import { Argument, type LocalValue } from '../ir/local-value.ts';
import type { Type } from '../ir/types.ts';
import type { Use, Value } from '../ir/value.ts';
import type { CallInst } from '../ir/views.ts';
import { demangle } from '../mangling/demangle.ts';
import { isPointerCast, stripPointerCasts } from '../utils/pointers.ts';

const TYPE_NAME = /^(opencl\.(image|sampler)|spirv\.(\w*Image|Sampler))/;
const OPENCL_NAME = /^ocl_(image|sampler)/;
const SPIRV_NAME = /^__spirv_(\w*Image|Sampler)/;
const KERNEL_ARGUMENT = /^(image\dd\w*|sampler)_t$/;
const MAKER = /^(__translate_sampler_initializer|(_Z\d+)?__spirv_(SampledImage|ConstantSampler))/;

/** Whether the type is that of an image, a sampler or a token, or holds one. `Handles` also knows a bare `ptr`. */
export function isHandleType(type: Type): boolean {
  if (type.kind === 'target') return TYPE_NAME.test(type.name);
  if (type.kind === 'pointer') return type.pointee?.kind === 'struct' && TYPE_NAME.test(String(type.pointee.name));
  return type.kind === 'token' || (type.kind !== 'function' && type.parts.some(isHandleType));
}

/** What a function's kernel metadata or mangled name says of a parameter. Undefined if it has neither. */
function isDeclaredHandle(fn: Func, index: number): boolean | undefined {
  const spelling = (fn.getMetadata('kernel_arg_base_type') ?? fn.getMetadata('kernel_arg_type'))?.string(index);
  if (spelling !== undefined) return KERNEL_ARGUMENT.test(spelling);
  const params = demangle(fn.name)?.params;
  // The lists differ where the ABI adds or splits a parameter.
  if (params?.length !== fn.args.length) return undefined;
  const param = params[index];
  if (param.kind === 'pointer') return param.pointee.kind === 'named' && SPIRV_NAME.test(param.pointee.name);
  return param.kind === 'named' && (OPENCL_NAME.test(param.name) || SPIRV_NAME.test(param.name));
}

const isCopy = (value: Value): boolean => value.is('phi', 'select', 'bitcast', 'addrspacecast');

/** Visits the copies of an opaque pointer, both ways, until one of them shows whether it is a handle. */
class CopySearch {
  /** A set visits what is added while it is walked. */
  readonly copies = new Set<LocalValue>();
  /** The slots and functions whose values are all in `copies`. */
  private readonly opened = new Set<Value>();

  constructor(private readonly known: ReadonlyMap<Value, boolean>) {}

  from(start: LocalValue): boolean {
    for (const copy of this.copies.add(start)) {
      const verdict = this.known.get(copy) ?? this.bySource(copy) ?? this.byUses(copy);
      if (verdict !== undefined) return verdict;
      if (copy instanceof Argument) for (const call of copy.parent.callers) this.add(call.operands[copy.index]);
    }
    return false;
  }

  private add(value: Value | undefined): void {
    if (value?.type.kind === 'pointer' && (value instanceof Instruction || value instanceof Argument))
      this.copies.add(value);
  }

  private bySource(value: LocalValue): boolean | undefined {
    if (value instanceof Argument) return isDeclaredHandle(value.parent, value.index);
    if (value.is('getelementptr', 'alloca')) return false;
    if (value.is('call') && MAKER.test(value.callee.name)) return true;
    if (value.is('call') && value.calledFunction?.isDeclaration === false) this.addResults(value.calledFunction);
    else if (value.is('load')) this.addContents(value.pointer);
    else if (isCopy(value)) for (const operand of (value as Instruction).operands) this.add(operand);
    return undefined;
  }

  private byUses(value: LocalValue): boolean | undefined {
    for (const { user, index } of value.uses as Use<Instruction>[]) {
      if (user.is('store') && index === 0) this.addContents(user.pointer);
      else if (user.is('load', 'store', 'getelementptr', 'atomicrmw')) return false;
      else if (user.is('ret')) this.addResults(user.func!);
      else if (isCopy(user)) this.add(user);
      else if (user.is('call')) {
        const verdict = this.byParameter(user, index);
        if (verdict !== undefined) return verdict;
      }
    }
    return undefined;
  }

  private byParameter({ callee, argCount }: CallInst, index: number): boolean | undefined {
    if (!(callee instanceof Func) || index >= argCount || index >= callee.args.length) return undefined;
    if (callee.isDeclaration) return isDeclaredHandle(callee, index);
    this.add(callee.args[index]);
    return undefined;
  }

  private addContents(pointer: Value): void {
    const slot = stripPointerCasts(pointer);
    if (!slot.is('alloca') || this.opened.has(slot)) return;
    this.opened.add(slot);
    const addresses = new Set<Instruction>([slot]);
    for (const address of addresses) {
      for (const user of address.users) {
        if (user.is('load')) this.add(user);
        else if (user.is('store') && user.pointer === address) this.add(user.value);
        else if (isPointerCast(user)) addresses.add(user);
      }
    }
  }

  private addResults(fn: Func): void {
    if (this.opened.has(fn)) return;
    this.opened.add(fn);
    for (const { last } of fn.blocks) if (last?.is('ret')) this.add(last.value);
    for (const call of fn.callers) this.add(call);
  }
}

/**
 * Tells images and samplers from other values. An opaque pointer is one if kernel metadata, a mangled name or
 * `__translate_sampler_initializer` says so of it or of a copy: through phis, casts, stack slots, calls and returns.
 * Answers are remembered, so make one for each run of a pass.
 */
export class Handles {
  private readonly known = new Map<Value, boolean>();

  has(value: Value): boolean {
    const { type } = value;
    if (type.kind !== 'pointer' || type.pointee) return isHandleType(type);
    if (!(value instanceof Instruction || value instanceof Argument)) return false;
    const search = new CopySearch(this.known);
    const verdict = search.from(value);
    for (const copy of search.copies) this.known.set(copy, verdict);
    return verdict;
  }
}
