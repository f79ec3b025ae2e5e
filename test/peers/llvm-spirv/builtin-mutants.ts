/** Calls of builtins, taken from real IR and then changed at random: types, constants, arity and name. */
import { Constant, ConstantInt, type Module, type Type } from 'passmill';
import { EXTENDED_PREFIXES } from '../../../passes/spirv/dialect.ts';
import { extendedSet, instructions } from '../../../passes/spirv/grammar.ts';

/** A type, and the constant that is passed if one is. */
type Argument = readonly [type: string, constant?: string];

export interface BuiltinCall {
  readonly name: string;
  readonly result: string;
  readonly args: readonly Argument[];
  readonly triple: string;
  /** The definitions of the named structs among the types. */
  readonly structs: string;
  readonly sret?: string;
}

type Random = (limit: number) => number;
const pick = <T>(random: Random, list: readonly T[]) => list[random(list.length)];

const SCALARS = 'i1 i8 i16 i32 i32 i32 i64 i64 half float float double bfloat i24'.split(' ');
const HANDLES = 'Sampler Event DeviceEvent Queue ReserveId PipeStorage NamedBarrier'.split(' ');
const NUMBERS = [0, 0, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 16, 18, 64, 66, 128, 256, 272, 4096, 4098, 8192, 12288, 16384, -1];
const BLOCK = 'define internal spir_func void @block(ptr addrspace(4) %literal) {\n  ret void\n}';

function anyType(random: Random): string {
  const scalar = pick(random, SCALARS);
  const traits = () => [7, 3, 2, 2, 3, 3, 3].map((limit) => (random(2) ? 0 : random(limit)));
  return pick(random, [
    () => scalar,
    () => scalar,
    () => 'i32',
    () => `<${pick(random, [2, 3, 4, 4, 8, 16, 5, 1])} x ${scalar}>`,
    () => `<${pick(random, [2, 3, 4])} x ${pick(random, ['i32', 'float', 'i1'])}>`,
    () => `ptr addrspace(${random(5)})`,
    () => pick(random, [`{ ${scalar}, ${scalar} }`, `[2 x ${scalar}]`, '{ i32, float }', '<2 x ptr>']),
    () => `target("spirv.${pick(random, ['Image', 'SampledImage'])}", ${random(3) ? 'void' : scalar}, ${traits()})`,
    () => (random(4) ? `target("spirv.${pick(random, HANDLES)}")` : `target("spirv.Pipe", ${random(4)})`),
  ])();
}

/** Often one of the call's own types, as it is or with another length or component. */
function nearType(random: Random, { result, args }: BuiltinCall): string {
  const own = pick(random, [result, ...args.map(([type]) => type)]);
  const [, length, scalar = own] = /^<(\d+) x (\w+)>$/.exec(own) ?? [];
  const near = pick(random, [own, own, scalar, length && `<${length} x ${pick(random, SCALARS)}>`]);
  return near && near !== 'void' && random(2) ? near : anyType(random);
}

function anyArgument(random: Random, call: BuiltinCall, type = nearType(random, call)): Argument {
  if (!random(40))
    return pick(random, [
      ['ptr', '@block'],
      ['ptr', 'blockaddress(@caller, %next)'],
    ] as const);
  if (/^i\d+$/.test(type) && random(2)) return [type, String(type === 'i1' ? random(2) : pick(random, NUMBERS))];
  return random(6) ? [type] : [type, pick(random, ['zeroinitializer', 'undef'])];
}

const INSTRUCTIONS = [
  ...instructions.all().map((entry) => ({ entry, prefix: '' })),
  ...Object.entries(EXTENDED_PREFIXES).flatMap(([prefix, set]) =>
    extendedSet(set)!
      .all()
      .map((entry) => ({ entry, prefix })),
  ),
];

/** Any instruction of the grammar, with as many arguments as it takes. */
export function anyCall(random: Random): BuiltinCall {
  const { entry, prefix } = pick(random, INSTRUCTIONS);
  const result = entry.hasResult || prefix ? anyType(random) : 'void';
  const call = { name: `__spirv_${prefix}${entry.name}`, result, args: [], triple: 'spir64', structs: '' };
  const specs = entry.operands.filter(({ optional }) => !optional || random(2));
  const isNumber = (kind: string) => kind !== 'IdRef';
  return {
    ...call,
    args: specs.map(({ kind }) => (isNumber(kind) ? ['i32', String(random(4))] : anyArgument(random, call))),
  };
}

/** Changes the result, at 0, or an argument. */
export function changeAt(random: Random, call: BuiltinCall, at: number): BuiltinCall {
  if (!at) return { ...call, result: random(12) ? nearType(random, call) : 'void' };
  const keepsType = call.args[at - 1]?.[1] !== undefined && random(3);
  const argument = anyArgument(random, call, keepsType ? call.args[at - 1][0] : undefined);
  return { ...call, args: call.args.toSpliced(at - 1, 1, argument) };
}

export function mutate(random: Random, call: BuiltinCall): BuiltinCall {
  const { args, result } = call;
  const [from, to] = [pick(random, [result, ...args.map(([type]) => type)]), nearType(random, call)];
  const kind = random(8);
  if (kind === 0) return { ...call, args: args.toSpliced(random(args.length), 1) };
  if (kind === 1) return { ...call, args: [...args, anyArgument(random, call)] };
  if (kind > 3) return changeAt(random, call, random(args.length + 1));
  return { ...call, result: result === from ? to : result, args: args.map((arg) => (arg[0] === from ? [to] : arg)) };
}

export function moduleOf({ name, result, args, triple, structs, sret }: BuiltinCall): string {
  const types = args.map(([type], at) => (sret && !at ? `${type} sret(${sret})` : type));
  const given = args.map(([, constant], at) => `${types[at]} ${constant ?? `%a${at}`}`);
  const isVoid = result === 'void';
  return `target triple = "${triple}"
${structs}
define spir_func ${result} @caller(${args.map(([type], at) => `${type} %a${at}`).join(', ')}) {
  ${isVoid ? '' : '%r = '}call spir_func ${result} @"${name}"(${given.join(', ')})
  br label %next
next:
  ret ${isVoid ? 'void' : `${result} %r`}
}
declare spir_func ${result} @"${name}"(${types.join(', ')})
${given.some((text) => text.includes('@block')) ? BLOCK : ''}`;
}

function structsIn(types: readonly Type[]): string {
  const reached = new Set(types);
  for (const type of reached) for (const part of type.kind === 'struct' ? type.fields : type.parts) reached.add(part);
  return [...reached]
    .flatMap((type) =>
      type.kind === 'struct' && type.name !== undefined
        ? `${type} = type ${type.opaque ? 'opaque' : `{ ${type.fields.join(', ')} }`}`
        : [],
    )
    .join('\n');
}

/** One call of each function that may be a builtin. */
export function builtinCalls(module: Module): BuiltinCall[] {
  return module.functions.flatMap((fn) => {
    const [call] = fn.isDeclaration && /^(_Z|__|printf$)/.test(fn.name) ? fn.callers : [];
    if (!call) return [];
    const sret = call.attributes.param(0).get('sret')?.value as Type | undefined;
    const types = [call.type, ...call.args.map(({ type }) => type)];
    return {
      name: fn.name,
      result: String(call.type),
      args: call.args.map((arg): Argument =>
        arg instanceof ConstantInt
          ? [String(arg.type), String(arg.value)]
          : [String(arg.type), arg instanceof Constant && arg.isZero ? 'zeroinitializer' : undefined],
      ),
      triple: module.triple,
      structs: structsIn(sret ? [sret, ...types] : types),
      sret: sret && String(sret),
    };
  });
}
