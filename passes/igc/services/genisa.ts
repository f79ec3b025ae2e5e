/** Naming, declaring and calling GenISA intrinsics. */
import {
  attribute,
  type Attribute,
  AttributeList,
  AttributeSet,
  type Builder,
  type CallInst,
  errorAt,
  Func,
  functionType,
  type FunctionType,
  type Module,
  type Type,
  type Value,
} from 'passmill';
import { type Details, typeSuffix } from 'passmill/low-level';
import { GENISA_GROUPS, type MemoryUse } from './genisa-table.ts';

const PREFIX = 'llvm.genx.GenISA.';

export interface GenIsaInfo {
  readonly name: string;
  /** The result, then the parameters, spelled as in the table. */
  readonly signature: readonly string[];
  readonly memory: MemoryUse;
  readonly attributes: readonly string[];
}

function expand(word: string): string[] {
  const [, count, type] = /^(\d*)(.+)$/.exec(word)!;
  return Array<string>(Number(count || 1)).fill(type);
}

function parseTable(): Map<string, GenIsaInfo> {
  return new Map(
    GENISA_GROUPS.flatMap(({ memory, attributes = [], lines }) =>
      [...lines.matchAll(/(\S.*): (.*)/g)].flatMap(([, names, types]) => {
        const signature = types.match(/[^\s()]+/g)!.flatMap(expand);
        return names.split(' ').map((name) => [name, { name, signature, memory, attributes }] as const);
      }),
    ),
  );
}

let table: ReadonlyMap<string, GenIsaInfo> | undefined;

/** The table is parsed on first use, since many passes meet no such intrinsic. */
const rowNamed = (name: string): GenIsaInfo | undefined => (table ??= parseTable()).get(name);

/** The row with the longest name that starts the symbol, unless that only starts the name of another intrinsic. */
function rowOf(symbol: string): GenIsaInfo | undefined {
  if (!symbol.startsWith(PREFIX)) return undefined;
  for (let end = symbol.length; end > PREFIX.length; end = symbol.lastIndexOf('.', end - 1)) {
    const row = rowNamed(symbol.slice(PREFIX.length, end).replaceAll('_', '.'));
    if (row) return /^\.(?!isVoid|struct|class)[a-z]+(\.|$)/i.test(symbol.slice(end)) ? undefined : row;
  }
  return undefined;
}

/** `'getLocalID.X'` and the like, for a GenISA intrinsic or a call to one. */
export function genIsaName(value: Value): string | undefined {
  const callee = value.is('call') ? value.callee : value;
  return callee instanceof Func ? rowOf(callee.name)?.name : undefined;
}

/** As LLVM's suffix, except for structs. */
function suffixOf(type: Type): string {
  const parts = (): string => type.parts.map(suffixOf).join('');
  if (type.kind === 'struct') return type.name === undefined ? `s${type.fields.length}${parts()}` : String(type.name);
  if (type.kind === 'pointer') return `p${type.addressSpace}${parts()}`;
  if (type.kind === 'vector' || type.kind === 'array') return `${type.kind[0]}${type.length}${parts()}`;
  return typeSuffix(type);
}

function symbolOf({ name, signature }: GenIsaInfo, type: FunctionType): string {
  return [PREFIX + name, ...type.parts.filter((_, index) => signature[index]?.startsWith('*')).map(suffixOf)].join('.');
}

/** As LLVM 16 spells it, and as earlier versions do. */
const MEMORY_ATTRIBUTES: Record<MemoryUse, readonly [string, ...string[]] | undefined> = {
  none: ['none', 'readnone'],
  read: ['read', 'readonly'],
  write: ['write', 'writeonly'],
  argumentRead: ['argmem: read', 'argmemonly', 'readonly'],
  argumentWrite: ['argmem: write', 'argmemonly', 'writeonly'],
  argument: ['argmem: readwrite', 'argmemonly'],
  inaccessible: ['inaccessiblemem: readwrite', 'inaccessiblememonly'],
  any: undefined,
};

function attributesOf({ signature, memory, attributes }: GenIsaInfo, module: Module): AttributeList {
  const all: (Attribute | string)[] = ['nounwind', ...attributes];
  const [current, ...old] = MEMORY_ATTRIBUTES[memory] ?? [];
  if (current) all.push(...(module.dialect.version >= 16 ? [attribute('memory', current)] : old));
  if (memory === 'none' || memory === 'read' || memory === 'argumentRead') all.push('willreturn');
  const params = signature
    .slice(1)
    .map((type) => (type.endsWith('!') ? AttributeSet.of('nocapture') : AttributeSet.EMPTY));
  const lastSet = params.findLastIndex((set) => !set.isEmpty);
  return new AttributeList(AttributeSet.of(...all), AttributeSet.EMPTY, params.slice(0, lastSet + 1));
}

/** Some of IGC's passes end the name with a type that is not overloaded; `extraSuffix` is that type. */
export function declareGenIsa(
  module: Module,
  name: string,
  result: Type,
  params: readonly Type[],
  extraSuffix?: Type,
): Func {
  const row = rowNamed(name);
  if (!row) throw new Error(`${PREFIX}${name} is not in the table of GenISA intrinsics`);
  const type = functionType(result, params);
  const symbol = symbolOf(row, type) + (extraSuffix ? `.${suffixOf(extraSuffix)}` : '');
  return module.declare(symbol, type, module.getGlobal(symbol) ? {} : { attributes: attributesOf(row, module) });
}

/** `callGenIsa(builder, 'WaveShuffleIndex', FLOAT, [value, lane, zero])` calls `...WaveShuffleIndex.f32`. */
export function callGenIsa(
  builder: Builder,
  name: string,
  result: Type,
  args: readonly Value[],
  details?: Details,
): CallInst {
  const params = args.map((arg) => arg.type);
  return builder.call(declareGenIsa(builder.module, name, result, params), args, details);
}

/** Gives a call to an intrinsic an argument of another type, and so another overload to call. */
export function retypeGenIsaArgument(call: CallInst, index: number, value: Value): void {
  call.setOperand(index, value);
  call.callee = declareGenIsa(
    call.module,
    genIsaName(call)!,
    call.type,
    call.args.map((arg) => arg.type),
  );
}

function checkSignature(fn: Func, { name, signature }: GenIsaInfo): void {
  const { parts } = fn.functionType;
  const isOpen = signature.at(-1) === '...';
  const expected = isOpen ? signature.slice(0, -1) : signature;
  if (isOpen ? parts.length < expected.length : parts.length !== expected.length)
    throw errorAt(
      fn,
      `${PREFIX}${name} takes ${isOpen ? 'at least ' : ''}${expected.length - 1} arguments, not ${parts.length - 1}`,
    );
  expected.forEach((type, index) => {
    if (!/^[*=]/.test(type) && type !== (parts[index].kind === 'void' ? 'void' : suffixOf(parts[index])))
      throw errorAt(
        fn,
        `${index ? `argument ${index}` : 'the result'} of ${PREFIX}${name} must be ${type}, not ${parts[index]}`,
      );
  });
}

/** Gives the GenISA declarations their canonical names and attributes. Those that the table lacks stay as they are. */
export function restoreGenIsaDeclarations(module: Module): void {
  const moved: [Func, string][] = [];
  for (const fn of module.functions) {
    const row = fn.isDeclaration && rowOf(fn.name);
    if (!row) continue;
    checkSignature(fn, row);
    fn.attributes = attributesOf(row, module);
    const symbol = symbolOf(row, fn.functionType);
    if (symbol !== fn.name) moved.push([fn, symbol]);
  }
  // One may hold the name that another is due.
  for (const [fn] of moved) fn.name = '';
  for (const [fn, symbol] of moved) {
    const twin = module.getFunction(symbol);
    if (twin?.functionType === fn.functionType) {
      fn.replaceAllUsesWith(twin);
      fn.erase();
    } else module.insert(fn).name = symbol;
  }
}
