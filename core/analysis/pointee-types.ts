/**
 * What opaque pointers point to, for outputs that need typed pointers.
 *
 * Pointers that flow into each other are merged into classes, unless they are known to point to different types. The
 * evidence counts in this order: definitions (`alloca`, globals, `getelementptr`), attributes and hints, accesses, and
 * last the flow. The result is a good choice, not a proof: a user must still cast where two types meet.
 */
import type { AttributeSet } from '../ir/attributes.ts';
import type { Block } from '../ir/block.ts';
import { Constant, ConstantExpr } from '../ir/constants.ts';
import { Func } from '../ir/function.ts';
import { GlobalValue } from '../ir/globals.ts';
import type { Instruction } from '../ir/instruction.ts';
import { intrinsicNamed } from '../ir/intrinsics.ts';
import type { Module } from '../ir/module.ts';
import { gepElementType } from '../ir/result-types.ts';
import {
  functionType,
  type FunctionType,
  I8,
  pointerType,
  type PointerType,
  structType,
  type Type,
  withScalar,
} from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { AnyCall } from '../ir/views.ts';
import { moduleAnalysis } from '../pipeline/analysis.ts';
import { extensionPoint } from '../pipeline/tokens.ts';
import { valueNamer } from '../text/print.ts';

/** What a function's name or metadata tells of its signature, as typed pointers. Other entries are ignored. */
export type PointeeHint = (
  fn: Func,
) => { readonly result?: Type; readonly params: readonly (Type | undefined)[] } | undefined;

export const PointeeHints = extensionPoint<PointeeHint>('pointee-hints');

/** Pointers to pointers are followed this far. Beyond it, and in a cycle, they end in `i8`. */
const DEEPEST = 8;
const POINTEE_ATTRIBUTES = ['byval', 'byref', 'sret', 'inalloca', 'preallocated', 'elementtype'];

const isPointer = (type: Type): boolean => type.scalar.kind === 'pointer';

function touchesPointer(instruction: Instruction): boolean {
  const { operands } = instruction;
  const count = instruction.isCall() ? instruction.argCount : operands.length;
  for (let index = 0; index < count; index++) if (isPointer(operands[index].type)) return true;
  return false;
}

function addPointerUsers({ first }: Block, found: Instruction[]): void {
  for (let instruction = first; instruction; instruction = instruction.next)
    if (!instruction.isBinary() && touchesPointer(instruction)) found.push(instruction);
}

function attributedPointee(set: AttributeSet): Type | undefined {
  return set.items.find(({ name }) => POINTEE_ATTRIBUTES.includes(name))?.value as Type | undefined;
}

const NONE: readonly Pointers[] = [];

/** A class of pointers with one pointee. */
class Pointers {
  /** An opaque pointer, if `inner` tells the rest. */
  pointee: Type | undefined = undefined;
  /** The class of the pointers that these point to. */
  inner: Pointers | undefined = undefined;
  private parent: Pointers = this;

  get root(): Pointers {
    let root: Pointers = this;
    for (; root.parent !== root; root = root.parent) root.parent = root.parent.parent;
    return root;
  }

  /** The class of all pointers to `pointee`, in which a pointer may be typed. */
  static to(pointee: Type | undefined, inner?: Pointers): Pointers {
    const made = new Pointers();
    made.pointee = pointee;
    if (pointee?.kind === 'pointer') {
      made.pointee = pointerType(pointee.addressSpace);
      made.inner = inner ?? Pointers.to(pointee.pointee);
    }
    return made;
  }

  private agreesWith(other: Pointers, depth = 0): boolean {
    const [a, b] = [this.root, other.root];
    if (a === b || !a.pointee || !b.pointee) return true;
    return a.pointee === b.pointee && (!a.inner || (depth < DEEPEST && a.inner.agreesWith(b.inner!, depth + 1)));
  }

  /** Does nothing if the two disagree. */
  merge(other: Pointers | undefined): void {
    if (!other || !this.agreesWith(other)) return;
    const [a, b] = this.root.pointee ? [this.root, other.root] : [other.root, this.root];
    if (a === b) return;
    b.parent = a;
    a.inner?.merge(b.inner);
  }

  resolve(outer: readonly Pointers[] = NONE): Type {
    const { root } = this;
    if (!root.pointee || outer.includes(root) || outer.length >= DEEPEST) return I8;
    if (!root.inner) return root.pointee;
    return pointerType((root.pointee as PointerType).addressSpace, root.inner.resolve([...outer, root]));
  }
}

export class PointeeTypeInfo {
  private readonly classes = new Map<Value, Pointers>();
  private readonly results = new Map<Func, Pointers>();
  private readonly isTyped: boolean;

  constructor(module: Module, hints: readonly PointeeHint[]) {
    this.isTyped = module.dialect.pointers === 'typed';
    if (this.isTyped) return;
    for (const fn of module.functions) this.readSignature(fn, hints);
    const instructions: Instruction[] = [];
    for (const { blocks } of module.definitions)
      for (let at = 0; at < blocks.length; at++) addPointerUsers(blocks[at], instructions);
    for (const instruction of instructions) this.readAccess(instruction);
    // Where two types meet, the cast falls on the flow that is read last, and a phi has no better claim to either.
    for (const instruction of instructions) if (!instruction.is('phi')) this.readFlow(instruction);
    for (const instruction of instructions.toReversed()) if (instruction.is('phi')) this.readFlow(instruction);
    for (const variable of module.variables) {
      if (variable.initializer) this.classOf(variable)!.root.inner?.merge(this.classOf(variable.initializer));
    }
  }

  /**
   * The value's type, with a typed pointer in place of an opaque one. Pointers inside a struct, an array or a function
   * type that a pointer points to stay opaque, and count as pointers to `i8`.
   */
  typeOf(value: Value): Type {
    if (this.isTyped) return value.type;
    if (value instanceof Func) return pointerType(value.addressSpace, this.signatureOf(value));
    return typed(value.type, this.classOf(value));
  }

  /** The typed signature of a function, or that with which a call is made. */
  signatureOf(subject: Func | AnyCall): FunctionType {
    const { functionType: type } = subject;
    if (this.isTyped) return type;
    if (subject instanceof Func) {
      const params = subject.args.map((arg) => this.typeOf(arg));
      return functionType(typed(type.result, this.results.get(subject)), params, type.variadic);
    }
    if (subject.calledFunction) return this.signatureOf(subject.calledFunction);
    const params = type.params.map((param, index) => {
      const pointee = attributedPointee(subject.attributes.param(index));
      return typed(param, pointee ? fixed(pointee) : this.classOf(subject.operands[index]));
    });
    return functionType(this.typeOf(subject), params, type.variadic);
  }

  /** Undefined for what is no pointer, and for `null` and the like, which fit any type. */
  private classOf(value: Value): Pointers | undefined {
    if (!isPointer(value.type)) return undefined;
    let known = this.classes.get(value);
    if (!known && (known = this.define(value))) this.classes.set(value, known);
    return known;
  }

  private define(value: Value): Pointers | undefined {
    if (value instanceof Func) return undefined;
    if (value instanceof GlobalValue) return Pointers.to(value.valueType);
    if (value instanceof ConstantExpr) {
      if (value.opcode === 'getelementptr') return fixed(gepElementType(value.details.sourceType!, value.operands));
      return value.opcode === 'addrspacecast' ? this.classOf(value.operands[0]) : undefined;
    }
    if (value instanceof Constant) return undefined;
    if (value.is('alloca')) return Pointers.to(value.allocatedType);
    if (value.is('getelementptr')) return fixed(gepElementType(value.sourceType, value.operands));
    if (value.is('extractvalue', 'extractelement', 'insertelement', 'shufflevector')) return fixed(I8);
    return (value.is('call', 'invoke', 'callbr') && this.results.get(value.calledFunction!)) || new Pointers();
  }

  private readSignature(fn: Func, hints: readonly PointeeHint[]): void {
    if (!fn.functionType.parts.some(isPointer)) return;
    const result = new Pointers();
    if (isPointer(fn.returnType)) this.results.set(fn, result);
    for (const arg of fn.args) {
      const pointee = attributedPointee(fn.attributes.param(arg.index));
      if (pointee) this.classOf(arg)?.merge(fixed(pointee));
    }
    const hinted = (type: Type | undefined): Pointers | undefined =>
      type?.scalar.kind === 'pointer' ? Pointers.to(type.scalar.pointee) : undefined;
    for (const hint of [...hints, intrinsicHint]) {
      const told = hint(fn);
      result.merge(hinted(told?.result));
      told?.params.forEach((type, index) => fn.args[index] && this.classOf(fn.args[index])?.merge(hinted(type)));
    }
  }

  private readAccess(instruction: Instruction): void {
    // A byte offset says nothing of the pointee, and `i8` is the last resort anyway.
    if (instruction.is('getelementptr')) {
      if (instruction.sourceType !== I8) this.classOf(instruction.pointer)?.merge(fixed(instruction.sourceType));
    } else if (instruction.is('load', 'store', 'atomicrmw', 'cmpxchg')) {
      const { type } = instruction.is('load') ? instruction : instruction.value;
      this.classOf(instruction.pointer)?.merge(Pointers.to(type));
    }
  }

  private readFlow(instruction: Instruction): void {
    const { operands } = instruction;
    if (instruction.is('load', 'store')) {
      const held = instruction.is('load') ? instruction : instruction.value;
      if (held.type.kind === 'pointer')
        this.classOf(instruction.pointer)?.merge(Pointers.to(held.type, this.classOf(held)));
    } else if (instruction.is('phi', 'select', 'freeze', 'addrspacecast')) {
      for (const operand of operands) this.classOf(instruction)?.merge(this.classOf(operand));
    } else if (instruction.is('icmp')) this.classOf(operands[0])?.merge(this.classOf(operands[1]));
    else if (instruction.is('ret') && instruction.value)
      this.results.get(instruction.func!)?.merge(this.classOf(instruction.value));
    else if (instruction.isCall())
      for (const arg of instruction.calledFunction?.args ?? [])
        this.classOf(arg)?.merge(this.classOf(operands[arg.index]));
  }
}

/** Pointers to exactly this type, in which an opaque pointer points to `i8`. */
const fixed = (pointee: Type | undefined): Pointers =>
  Pointers.to(pointee, pointee?.kind === 'pointer' ? Pointers.to(I8) : undefined);

function typed(type: Type, pointers: Pointers | undefined): Type {
  const { scalar } = type;
  return scalar.kind === 'pointer'
    ? withScalar(type, pointerType(scalar.addressSpace, pointers?.resolve() ?? I8))
    : type;
}

/** Intrinsics take pointers to bytes, apart from those that access a value of their own type. */
const intrinsicHint: PointeeHint = ({ name, isIntrinsic, functionType: { result, params } }) => {
  if (!isIntrinsic) return undefined;
  const accessed = result.kind === 'void' ? params[0] : result;
  const kind = intrinsicNamed(name)?.name ?? name;
  const token = pointerType(0, structType([]));
  if (kind === 'invariant.start') return { result: token, params: [undefined, pointerType(0, I8)] };
  if (kind === 'invariant.end') return { params: [token, undefined, pointerType(0, I8)] };
  const isWhole = /^masked\.(load|store)$|^llvm\.(amdgcn|nvvm)\..*(atomic|\.ds\.f|ld[gu])/.test(kind);
  const pointer = pointerType(0, isWhole ? accessed : kind.includes('masked.') ? accessed.scalar : I8);
  return { result: pointerType(0, I8), params: params.map(() => pointer) };
};

/** It reads every function body. On a module with typed pointers it tells the types that are there. */
export const inferPointeeTypes = (module: Module, hints: readonly PointeeHint[] = []): PointeeTypeInfo =>
  new PointeeTypeInfo(module, hints);

export const PointeeTypes = moduleAnalysis({
  name: 'pointee-types',
  summary: 'What opaque pointers point to',
  inject: [PointeeHints],
  compute: inferPointeeTypes,
  print(info, module): string {
    const variables = module.variables.map((variable) => `@${variable.name}: ${info.typeOf(variable)}`);
    const functions = module.functions.flatMap((fn) => {
      const nameOf = valueNamer(fn);
      const pointers = fn.instructions.filter(({ type }) => isPointer(type));
      return [
        `@${fn.name}: ${info.signatureOf(fn)}`,
        ...pointers.map((value) => `  ${nameOf(value)}: ${info.typeOf(value)}`),
      ];
    });
    return [...variables, ...functions].join('\n');
  },
});
