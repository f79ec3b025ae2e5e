/**
 * SPIR-V friendly IR: LLVM IR that spells SPIR-V's own concepts, so that the writer can translate it one to one.
 *
 *   call float @__spirv_ocl_fmax.f32.f32.f32(float %a, float %b)      an extended instruction
 *   call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)   a core instruction
 *   @__spirv_BuiltInWorkgroupId = external addrspace(7) constant ...  a built-in variable
 */
import {
  addressSpaceOf,
  type AllocaInst,
  type Block,
  Builder,
  builtinName,
  type CallInst,
  Func,
  functionType,
  type FunctionType,
  type GlobalValue,
  type GlobalVariable,
  I32,
  I8,
  Instruction,
  int,
  MDNode,
  type Module,
  tuple,
  type Type,
  type Value,
} from 'passmill';
import { Form } from 'passmill/low-level';
import { type Details, typeSuffix } from 'passmill/low-level';
import type { Decoration, ExecutionMode } from './enums.generated.ts';
import { type Entry, enumerants, extendedSet, instructions } from './grammar.ts';

/** The address space of built-in variables. */
export const INPUT_SPACE = 7;

/** The extended instruction sets, by the prefix that their instructions have after `__spirv_`. */
export const EXTENDED_PREFIXES: Readonly<Record<string, string>> = {
  ocl_: 'OpenCL.std',
  glsl_: 'GLSL.std.450',
  clspv_: 'NonSemantic.ClspvReflection.5',
  debug_: 'NonSemantic.DebugPrintf',
};

const PREFIX = '__spirv_';
export const BUILT_IN_PREFIX = '__spirv_BuiltIn';

/** The instruction that a function stands for. */
export interface SpirvFunction {
  readonly entry: Entry;
  /** The name of the extended set; undefined for a core instruction. */
  readonly set: string | undefined;
  /** What follows the instruction in the name: `Ruint4`, `sat`, `rte`. */
  readonly postfixes: readonly string[];
}

/** A function's name without its mangling, or without the suffix that tells its overloads apart. */
export const baseName = (name: string): string => builtinName(name).split('.', 1)[0];

function parseName(name: string): SpirvFunction | undefined {
  const base = name.includes(PREFIX) ? baseName(name) : '';
  if (!base.startsWith(PREFIX)) return undefined;
  const rest = base.slice(PREFIX.length);
  const [prefix, set] = Object.entries(EXTENDED_PREFIXES).find(([start]) => rest.startsWith(start)) ?? [''];
  const [instruction, ...postfixes] = rest.slice(prefix.length).split(set ? /_+(?=R)/ : /_+/);
  const entry = (set ? extendedSet(set)! : instructions).get(instruction);
  return entry && { entry, set, postfixes };
}

const parsed = new WeakMap<Value, { name: string; meaning: SpirvFunction | undefined }>();

/** The instruction that a callee stands for. A function with a body stands for none. */
export function spirvFunction(callee: Value): SpirvFunction | undefined {
  if (!(callee instanceof Func) || !callee.isDeclaration) return undefined;
  let known = parsed.get(callee);
  if (known?.name !== callee.name) parsed.set(callee, (known = { name: callee.name, meaning: parseName(callee.name) }));
  return known.meaning;
}

/** Whether the value is a call that stands for the core instruction with this name. */
export function isSpirvCall(value: Value, name: string): value is CallInst {
  const meaning = value.is('call') ? spirvFunction(value.callee) : undefined;
  return meaning !== undefined && !meaning.set && meaning.entry.name === name;
}

const asValue = (arg: Value | number): Value => (typeof arg === 'number' ? int(I32, arg) : arg);
const typeOf = ({ type }: Value): Type => type;

/** `spirvCall(b, 'ControlBarrier', VOID, [2, 2, 272])`, `spirvCall(b, 'ocl_fmax', FLOAT, [x, y])`. A number is an `i32`. */
export function spirvCall(
  b: Builder,
  name: string,
  result: Type,
  args: readonly (Value | number)[],
  details?: Details,
): CallInst {
  const values = args.map(asValue);
  const type = functionType(result, values.map(typeOf));
  return b.call(b.module.declare(overloadName(name, type), type), values, details);
}

/** Kept whole, since a string that is joined anew must be hashed anew to be looked up. */
const overloadNames = new WeakMap<Type, Map<string, string>>();

function overloadName(name: string, type: FunctionType): string {
  let names = overloadNames.get(type);
  if (!names) overloadNames.set(type, (names = new Map()));
  let full = names.get(name);
  if (!full) names.set(name, (full = `${PREFIX}${name}.${type.parts.map(typeSuffix).join('.')}`));
  return full;
}

/** Makes a declaration stand for an instruction that takes the same arguments, which lowers all its calls at once. */
export function redeclareAs(fn: Func, name: string): void {
  fn.name = overloadName(name, fn.functionType);
}

/** The instructions that pass a test. Most passes here look for something rare, and this makes no list of the rest. */
export function instructionsWhere<I extends Instruction = Instruction>(
  fn: Func,
  test: (inst: Instruction) => boolean,
): I[] {
  const found: I[] = [];
  for (let block: Block | undefined = fn.entry; block; block = block.next) {
    for (let inst = block.first; inst; inst = inst.next) if (test(inst)) found.push(inst as I);
  }
  return found;
}

/** The instructions whose result, or one of whose operands, has a type that passes a test. */
export function instructionsOn(fn: Func, test: (type: Type) => boolean): Instruction[] {
  const found: Instruction[] = [];
  for (let block: Block | undefined = fn.entry; block; block = block.next) {
    for (let inst = block.first; inst; inst = inst.next) {
      const { type, operands, info } = inst;
      let passes = test(type);
      // The operands of these have the result's type.
      const count = info.form === Form.binary || info.form === Form.phi ? 0 : operands.length;
      for (let index = 0; index < count && !passes; index++) passes = test(operands[index].type);
      if (passes) found.push(inst);
    }
  }
  return found;
}

/** The `BuiltIn` that a variable or function is named after. */
export function builtInNamed(name: string): Entry | undefined {
  const base = name.includes(BUILT_IN_PREFIX) ? baseName(name) : '';
  return base.startsWith(BUILT_IN_PREFIX) ? enumerants('BuiltIn')!.get(base.slice(BUILT_IN_PREFIX.length)) : undefined;
}

/** The input variable for a `BuiltIn` such as `'WorkgroupId'`, made now if the module has none. */
export function builtInVariable(module: Module, name: string, type: Type): GlobalVariable {
  const fullName = BUILT_IN_PREFIX + name;
  return (
    module.getVariable(fullName) ?? module.addVariable(fullName, type, { addressSpace: INPUT_SPACE, isConstant: true })
  );
}

export type Literal = number | string | Value;

/** `!{i32 33, i32 1}` */
export const literalNode = (...items: readonly Literal[]): MDNode =>
  tuple(items.map((item) => (typeof item === 'number' ? int(I32, item) : item)));

/** The tuples that a tuple holds. */
export const childNodes = (node: MDNode | undefined): MDNode[] =>
  node?.items.filter((item) => item instanceof MDNode) ?? [];

/** One node for each decoration: its number, then its operands. */
export const decorationsOf = (value: Instruction | GlobalValue): MDNode[] =>
  childNodes(value.getMetadata('spirv.Decorations'));

export function decorate(
  value: Instruction | GlobalValue,
  decoration: Decoration,
  ...operands: readonly Literal[]
): void {
  value.setMetadata('spirv.Decorations', tuple([...decorationsOf(value), literalNode(decoration, ...operands)]));
}

export function addExecutionMode(fn: Func, mode: ExecutionMode, ...operands: readonly Literal[]): void {
  fn.module.addNamedMetadata('spirv.ExecutionMode', literalNode(fn, mode, ...operands));
}

/** Runs `rewrite` on each call to a declaration, and erases the declaration if that leaves it unused. */
export function rewriteCalls(callee: Func, rewrite: (call: CallInst) => void): void {
  for (const call of callee.callers) rewrite(call);
  if (!callee.isUsed) callee.erase();
}

/** Replaces an instruction, and hands its name on to a replacement that has none. */
export function replaceNamed(old: Instruction, replacement: Value): void {
  if (old.name && replacement instanceof Instruction && !replacement.name) replacement.takeName(old);
  old.replaceWith(replacement);
}

/** A variable in the entry block, where it is made only once. */
export function temporary(b: Builder, type: Type, details?: Details): AllocaInst {
  const { entry } = b.block.parent!;
  return (b.block === entry ? b : Builder.atStart(entry)).alloca(type, details);
}

/** A cast even where pointers are opaque, so that a use as bytes says nothing of what the pointer points to elsewhere. */
export const asBytes = (b: Builder, pointer: Value): Value =>
  spirvCall(b, 'Bitcast', b.module.pointerTo(I8, addressSpaceOf(pointer.type)), [pointer]);
