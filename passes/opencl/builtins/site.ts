/** What the families of builtins share: a call that is being rewritten, and how to make calls in either spelling. */
import {
  type Attribute,
  AttributeList,
  AttributeSet,
  Builder,
  type CallInst,
  demangle,
  errorAt,
  FAST_MATH,
  type Func,
  functionType,
  I32,
  int,
  mangle,
  parseSourceType,
  type SourceType,
  sourceTypeOf,
  type TargetType,
  type Type,
  type UserError,
  Value,
} from 'passmill';
import { isUnsignedSource, type ScalarName } from 'passmill/low-level';
import { baseName, spirvCall, type SpirvFunction } from '../../spirv/dialect.ts';
import {
  ACCESS_SUFFIXES,
  accessOf,
  handleAddressSpace,
  handleNamed,
  handleType,
  openclTypeName,
  spirvTypeName,
} from '../../spirv/handles.ts';
import type { SpirvTarget } from '../../spirv/target.ts';

export type OpenclVersion = 'CL1.2' | 'CL2.0';

/** The error for a declaration that has a builtin's name, but not its signature. */
export function misfit(call: CallInst, reason?: string): UserError {
  const { name } = call.callee;
  return errorAt(
    call,
    `@${name} is called as ${call.functionType}, which does not fit the builtin ${baseName(name)}${reason ? `: ${reason}` : ''}`,
  );
}

/** Builds what replaces the call. Undefined leaves the call as it is, and then nothing may have been built. */
export interface Rewrite {
  (site: Site): Value | undefined;
  /** The instruction that this call is, with the same arguments. It holds for all calls of the same declaration. */
  asInstruction?(site: Site): string | undefined;
}

/** A group of builtins. Both directions read the same tables. */
export interface Family {
  /** For an OpenCL C function, by its name without mangling. */
  toSpirv(name: string, target: SpirvTarget): Rewrite | undefined;
  /** For a SPIR-V instruction. */
  toOpencl(instruction: SpirvFunction, version: OpenclVersion): Rewrite | undefined;
  /** For a call that spells an instruction loosely, as SYCL's headers do. */
  tidy?(instruction: SpirvFunction, target: SpirvTarget): Rewrite | undefined;
}

/** An argument, with the type that the mangled name gives it. */
export interface Typed {
  readonly value: Value;
  readonly source: SourceType;
}

/** A bare value is signed, and a number is an `int`. */
export type Argument = Typed | Value | number;

export const typed = (value: Value | number, source: SourceType | string): Typed => ({
  value: typeof value === 'number' ? int(I32, value) : value,
  source: typeof source === 'string' ? parseSourceType(source) : source,
});

export function asTyped(argument: Argument): Typed {
  if (typeof argument === 'number') return typed(argument, 'int');
  if (!(argument instanceof Value)) return argument;
  const handle = handleType(argument.type);
  return typed(argument, handle ? spirvHandleSource(handle) : sourceTypeOf(argument.type));
}

/** The type with `change` applied to what lies under its pointers, vectors and atomics. */
function mapBase(source: SourceType, change: (base: SourceType) => SourceType): SourceType {
  if (source.kind === 'pointer') return { ...source, pointee: mapBase(source.pointee, change) };
  return 'element' in source ? { ...source, element: mapBase(source.element, change) } : change(source);
}

export function withSign(argument: Argument, unsigned: boolean): Typed {
  const { value, source } = asTyped(argument);
  const change = (base: SourceType): SourceType => {
    const signed = base.kind === 'scalar' && /^u?(char|short|int|long)$/.exec(base.name)?.[1];
    return signed ? { kind: 'scalar', name: `${unsigned ? 'u' : ''}${signed}` as ScalarName } : base;
  };
  return { value, source: mapBase(source, change) };
}

export const unsigned = (argument: Argument): Typed => withSign(argument, true);

/** A pointer argument with other qualifiers or another pointee. */
export const qualified = (
  { value, source }: Typed,
  changes: Partial<Extract<SourceType, { kind: 'pointer' }>>,
): Typed => ({
  value,
  source: source.kind === 'pointer' ? { ...source, ...changes } : source,
});

/** Whether a mangled name can spell the type. Odd integers and functions have no name. */
export function hasOpenclName(type: Type): boolean {
  if (type.kind === 'array' || type.kind === 'vector') return hasOpenclName(type.element);
  return type.kind === 'int' ? [1, 8, 16, 32, 64].includes(type.bits) : type.kind !== 'function';
}

/** A type as OpenCL C spells it: `uint4`. */
export function openclSpelling(type: Type, isUnsigned = false): string {
  const source = sourceTypeOf(type.scalar, { unsigned: isUnsigned });
  return `${'name' in source ? source.name : ''}${type.kind === 'vector' ? type.length : ''}`;
}

/** A handle in the name of a `__spirv_` function. */
export const spirvHandleSource = (handle: TargetType): SourceType => ({
  kind: 'pointer',
  pointee: { kind: 'named', name: spirvTypeName(handle) },
  addressSpace: handleAddressSpace(handle),
});

/** The handle that a parameter of a mangled name stands for. */
export function handleOfSource(source: SourceType | undefined): TargetType | undefined {
  if (source?.kind === 'named') return handleNamed(source.name);
  return source?.kind === 'pointer' && source.pointee.kind === 'named' && !source.pointee.name.startsWith('ocl_')
    ? handleNamed(source.pointee.name)
    : undefined;
}

function openclSource(source: SourceType): SourceType {
  const handle = handleOfSource(source);
  const name = handle && openclTypeName(handle);
  if (!name) return source.kind === 'pointer' ? { ...source, pointee: openclSource(source.pointee) } : source;
  return {
    kind: 'named',
    name: name.startsWith('image')
      ? `ocl_${name}_${ACCESS_SUFFIXES[accessOf(handle)!]}`
      : `ocl_${name.replace('_', '')}`,
  };
}

export interface BuiltinOptions {
  readonly attributes?: AttributeList;
  readonly callingConv?: string;
  /** Leave the name as it is. */
  readonly isUnmangled?: boolean;
  /** How many arguments come before the `...` of a variadic function. */
  readonly fixedCount?: number;
  /** An argument that is not part of the mangled name, and receives the result. */
  readonly resultSlot?: Value;
}

export const builtinAttributes = (...more: (string | Attribute)[]): AttributeList =>
  new AttributeList(AttributeSet.of('nounwind', ...more));

/** Calls a `spir_func` with a mangled name. */
export function callBuiltin(
  b: Builder,
  name: string,
  result: Type,
  args: readonly Argument[],
  options: BuiltinOptions = {},
): CallInst {
  const { attributes = builtinAttributes(), callingConv = 'spir_func', isUnmangled, fixedCount, resultSlot } = options;
  const all = args.map(asTyped);
  const sources = all.slice(0, fixedCount).map(({ source }) => source);
  const symbol = isUnmangled ? name : mangle(name, fixedCount === undefined ? sources : [...sources, '...']);
  const values = [...(resultSlot ? [resultSlot] : []), ...all.map(({ value }) => value)];
  const type = functionType(
    result,
    values.slice(0, fixedCount).map((value) => value.type),
    fixedCount !== undefined,
  );
  // The result type is no part of a mangled name, so two instructions may want one name.
  let free = symbol;
  for (let count = 1; (b.module.getGlobal(free)?.valueType ?? type) !== type; count++) free = `${symbol}.${count}`;
  return b.call(b.module.declare(free, type, { callingConv, attributes }), values, { attributes });
}

/** A call that is being rewritten. */
export class Site {
  readonly b: Builder;
  readonly args: Value[];
  readonly type: Type;

  constructor(
    readonly call: CallInst,
    /** From the callee's mangled name, if it has one. */
    private readonly params: readonly SourceType[] | undefined,
  ) {
    this.b = Builder.before(call);
    this.b.fastMath = call.flags & FAST_MATH;
    this.args = call.args;
    this.type = call.type;
  }

  static paramsOf(callee: Func): readonly SourceType[] | undefined {
    const params = demangle(callee.name)?.params;
    // A result that is returned through a pointer has no place in the name.
    return params && callee.attributes.param(0).has('sret') ? [sourceTypeOf(callee.args[0].type), ...params] : params;
  }

  /** An argument with its declared type. */
  arg(index: number): Typed {
    const source = this.params?.[index];
    return source && source.kind !== 'block' && !('name' in source && source.name === '...')
      ? typed(this.args[index], source)
      : asTyped(this.args[index]);
  }

  /** The arguments from `start` on, with their declared types. */
  rest(start = 0): Typed[] {
    return this.args.slice(start).map((_, index) => this.arg(start + index));
  }

  /** Whether a template's name says that the result is unsigned. */
  get returnsUnsigned(): boolean {
    const result = demangle(this.call.callee.name)?.result;
    return result !== undefined && isUnsignedSource(result);
  }

  isUnsigned(index: number): boolean {
    const source = this.params?.[index];
    // Old front ends wrote names that do not parse. Their last letter is still that of the last parameter.
    return source ? isUnsignedSource(source) : /^_Z.*[hjtm]$/.test(this.call.callee.name);
  }

  /** The handle that an argument is, by its type or by its declared type. */
  handle(index: number): TargetType | undefined {
    return handleType(this.args[index].type) ?? handleOfSource(this.params?.[index]);
  }

  spirv(name: string, args: readonly (Value | number)[], result = this.type): CallInst {
    return spirvCall(this.b, name, result, args);
  }

  /** As `spirv`, for an instruction whose pointers have types that only a mangled name can keep. */
  spirvMangled(name: string, args: readonly Argument[]): CallInst {
    return callBuiltin(this.b, `__spirv_${name}`, this.type, args);
  }

  /** Calls an OpenCL builtin, which inherits the function attributes of the callee that it replaces. */
  opencl(name: string, args: readonly Argument[], result = this.type, options: BuiltinOptions = {}): CallInst {
    const attributes = new AttributeList((this.call.callee as Func).attributes.fn);
    const respelled = args.map(asTyped).map(({ value, source }) => typed(value, openclSource(source)));
    return callBuiltin(this.b, name, result, respelled, { attributes, ...options });
  }
}

/** The key of a table's row with this value. */
export const keyOf = <V>(table: Readonly<Record<string, V>>, value: V): string | undefined =>
  Object.keys(table).find((key) => table[key] === value);

/** A row of a table whose keys come from the input, and so may be `constructor`. */
export const rowOf = <V>(table: Readonly<Record<string, V>>, key: string): V | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;
