/** Random functions. They draw on few values and few constants, so that the patterns of the passes come up often. */
import fc from 'fast-check';
import { FLOAT_PREDICATES, INT_PREDICATES } from 'passmill/low-level';
import type { Lane } from './interpreter.ts';

export type Flavour = 'integer' | 'float' | 'vector' | 'memory';

const INTEGERS = [0, 1, -1, 2, 3, 4, 7, 8, -2, -8, 15, 126, 127, -127, -128];
const FLOATS = [0, -0, 1, -1, 2, 0.5, 3, -4, 1 + 2 ** -23, 2 ** 100, Infinity, NaN];
const TYPES: Record<Flavour, string[]> = {
  integer: ['i8', 'i8', 'i8', 'i8', 'i1', 'i16', '<2 x i8>'],
  float: ['float', 'float', 'float', 'double', '<2 x float>', 'i32'],
  vector: ['<4 x i8>', '<4 x i8>', '<2 x i8>', 'i8', '<2 x i16>', '<4 x float>', '<4 x i32>'],
  memory: ['i32', 'i32', 'float', 'i8', 'i16', 'i64', '<2 x i32>', '<4 x i8>'],
};
const SLOT_TYPES = ['[4 x i32]', '{ i8, i16, float, i64 }', '<4 x float>', '{ <2 x i32>, [8 x i8] }'];
const SLOT_SIZE = 16;
export const HEAP_SIZE = 32;

const scalarOf = (type: string) => /(\w+)>?$/.exec(type)![1];
const lengthOf = (type: string) => Number(/^<(\d+)/.exec(type)?.[1] ?? 1);
const shaped = (length: number, scalar: string) => (length > 1 ? `<${length} x ${scalar}>` : scalar);
const isInteger = (type: string) => scalarOf(type)[0] === 'i';
const widthOf = (type: string) => ({ float: 32, double: 64 })[scalarOf(type)] ?? Number(scalarOf(type).slice(1));
const bitsOf = (type: string) => lengthOf(type) * widthOf(type);
const suffixOf = (type: string) =>
  `${lengthOf(type) > 1 ? `v${lengthOf(type)}` : ''}${isInteger(type) ? 'i' : 'f'}${widthOf(type)}`;
const hex = (value: number) =>
  `0x${new BigUint64Array(Float64Array.of(value).buffer)[0].toString(16).padStart(16, '0')}`;

class Writer {
  readonly lines: string[] = [];

  readonly params: string[] = [];
  private scope: { type: string; name: string }[] = [];
  private block = 'entry';
  private count = 0;
  private position = 0;

  constructor(
    private readonly flavour: Flavour,
    private readonly choices: readonly number[],
    private readonly declarations: Set<string>,
  ) {
    if (flavour === 'memory') {
      this.params.push('ptr', 'ptr');
      for (const slot of ['%a', '%b']) this.lines.push(`${slot} = alloca ${this.pick(SLOT_TYPES)}, align 16`);
      for (const slot of ['%a', '%b']) this.move(slot, '%p0', SLOT_SIZE);
    }
    while (this.position < choices.length) this.statement(0);
    if (flavour === 'memory') this.move('%p1', '%a', this.pick([0, 8, SLOT_SIZE]));
  }

  private below(limit: number) {
    return (this.choices[this.position++] ?? 0) % limit;
  }

  private pick<T>(items: readonly T[]) {
    return items[this.below(items.length)];
  }

  private define(type: string, text: string) {
    const name = `%v${this.count++}`;
    this.lines.push(`${name} = ${text}`);
    this.scope.push({ type, name });
    return name;
  }

  private call(result: string, name: string, args: [string, string][]) {
    this.declarations.add(`declare ${result} @${name}(${args.map(([type]) => type)})`);
    return `call ${result} @${name}(${args.map((arg) => arg.join(' '))})`;
  }

  private constant(type: string): string {
    const lane = () =>
      isInteger(type) ? String(BigInt.asIntN(widthOf(type), BigInt(this.pick(INTEGERS)))) : hex(this.pick(FLOATS));
    const first = lane();
    if (lengthOf(type) === 1) return first;
    const isSplat = this.below(3) > 0;
    return `<${Array.from({ length: lengthOf(type) }, () => `${scalarOf(type)} ${isSplat ? first : this.below(6) ? lane() : 'poison'}`)}>`;
  }

  /** A parameter or an earlier value. */
  private known(type: string) {
    const earlier = this.scope.filter((value) => value.type === type);
    if (earlier.length && !this.below(4)) return earlier.at(-1 - this.below(Math.min(earlier.length, 3)))!.name;
    const params = this.params.flatMap((param, index) => (param === type ? [index] : []));
    return `%p${params[this.below(2)] ?? this.params.push(type) - 1}`;
  }

  private value(type: string, depth: number, constantOdds = 8): string {
    if (!this.below(constantOdds)) return this.constant(type);
    return depth <= 0 || !this.below(5) ? this.known(type) : this.define(type, this.expression(type, depth - 1));
  }

  private flags(opcode: string) {
    const flags = /^(add|sub|mul|shl|trunc)$/.test(opcode)
      ? ['nsw', 'nsw', 'nuw', 'nuw nsw']
      : /div$|shr$/.test(opcode) && opcode[0] !== 'f'
        ? ['exact']
        : [];
    return this.pick([
      '',
      '',
      ...(opcode[0] === 'f' ? ['', '', 'nnan', 'ninf'] : opcode === 'or' ? ['disjoint'] : flags),
    ]);
  }

  private expression(type: string, depth: number): string {
    const typed = (of: string, odds?: number) => `${of} ${this.value(of, depth, odds)}`;
    const length = lengthOf(type);
    const binary = (opcode: string) => `${opcode} ${this.flags(opcode)} ${typed(type)}, ${this.value(type, depth, 2)}`;
    const intrinsic = (name: string, arity: number) =>
      this.call(
        type,
        `llvm.${name}.${suffixOf(type)}`,
        Array.from({ length: arity }, () => [type, this.value(type, depth, 3)]),
      );
    const select = () =>
      `select ${typed(shaped(this.pick([1, length]), 'i1'), 30)}, ${typed(type, 3)}, ${typed(type, 3)}`;
    const compare = () => {
      const of = shaped(length, scalarOf(this.pick(TYPES[this.flavour])));
      return `${isInteger(of) ? `icmp ${this.pick(INT_PREDICATES)}` : `fcmp ${this.pick(FLOAT_PREDICATES)}`} ${typed(of)}, ${this.value(of, depth, 2)}`;
    };
    const cast = () => {
      const from = shaped(length, this.pick(['i1', ...TYPES[this.flavour].map(scalarOf)]));
      const grows = widthOf(from) < widthOf(type);
      if (from === type) return select();
      if (isInteger(from) !== isInteger(type))
        return `${isInteger(type) ? 'fptosi' : this.pick(['sitofp', 'uitofp'])} ${typed(from)} to ${type}`;
      const opcode = isInteger(type)
        ? grows
          ? this.pick(['zext', 'sext'])
          : `trunc ${this.flags('trunc')}`
        : grows
          ? 'fpext'
          : 'fptrunc';
      return `${opcode} ${typed(from)} to ${type}`;
    };
    const bitcast = () =>
      `bitcast ${typed(this.pick([type, ...TYPES[this.flavour].filter((other) => bitsOf(other) === bitsOf(type))]))} to ${type}`;
    const other = () => shaped(this.pick([2, 4, 4]), scalarOf(type));
    const lane = (of: string) => (this.below(12) ? `i32 ${this.below(lengthOf(of))}` : typed('i8'));
    const extract = (of = other()) => `extractelement ${typed(of)}, ${lane(of)}`;
    const insert = () => `insertelement ${typed(type, 4)}, ${typed(scalarOf(type), 4)}, ${lane(type)}`;
    const shuffle = (of = other(), same = this.below(4) ? undefined : this.below(2)) =>
      `shufflevector ${typed(of)}, ${typed(of, 3)}, <${length} x i32> <${Array.from({ length }, () => `i32 ${same ?? (this.below(8) ? this.below(2 * lengthOf(of)) : 'poison')}`)}>`;
    const lanes = length > 1 ? [insert, insert, shuffle] : [extract];
    if (this.flavour === 'vector' && this.below(3)) return this.pick([...lanes, ...lanes, bitcast])();
    if (this.flavour === 'memory' && this.below(3) && widthOf(type) > 1)
      return `load ${type}, ptr ${this.address(bitsOf(type) / 8)}, align 1`;
    const logic = () => binary(this.pick(['and', 'or', 'xor']));
    if (widthOf(type) === 1)
      return this.pick([compare, compare, compare, compare, logic, logic, select, () => binary('add'), cast])();
    if (!isInteger(type)) {
      const arithmetic = () => binary(this.pick(['fadd', 'fsub', 'fmul', 'fdiv']));
      const fused = () => (scalarOf(type) === 'float' ? intrinsic('fma', 3) : intrinsic('fabs', 1));
      return this.pick([arithmetic, arithmetic, arithmetic, () => `fneg ${typed(type)}`, fused, select, cast])();
    }
    const sum = () => binary(this.pick(['add', 'sub', 'add', 'sub', 'mul']));
    const shift = () =>
      `${this.pick(['shl', 'lshr', 'ashr'].map((opcode) => `${opcode} ${this.flags(opcode)}`))} ${typed(type)}, ${this.value(type, depth, this.pick([1, 1, 4]))}`;
    const rare = () =>
      this.pick([
        () => binary(this.pick(['udiv', 'sdiv', 'urem', 'srem'])),
        () => intrinsic(this.pick(['smin', 'smax', 'umin', 'umax']), 2),
      ])();
    return this.pick([sum, sum, sum, logic, logic, shift, rare, select, cast, cast])();
  }

  /** The two pointer parameters may overlap. */
  private address(size: number, base = this.pick(['%a', '%a', '%a', '%b', '%b', '%p0', '%p1'])) {
    const slots = Math.max(1, Math.floor(SLOT_SIZE / size));
    if (base[1] === 'p' && size === 4 && this.below(2)) {
      const index = this.define(
        'i8',
        `add nsw i8 ${this.define('i8', `and i8 ${this.known('i8')}, 1`)}, ${this.below(3)}`,
      );
      return this.define('ptr', `getelementptr i32, ptr ${base}, i64 ${this.define('i64', `sext i8 ${index} to i64`)}`);
    }
    const offset = this.below(10) ? size * this.below(slots) : this.below(SLOT_SIZE - size + 1);
    const pointer = offset ? this.define('ptr', `getelementptr i8, ptr ${base}, i64 ${offset}`) : base;
    return this.below(15) ? pointer : this.define('ptr', `select i1 ${this.known('i1')}, ptr ${pointer}, ptr %b`);
  }

  private move(to: string, from: string, size: number) {
    this.lines.push(
      this.call('void', 'llvm.memmove.p0.p0.i64', [
        ['ptr', to],
        ['ptr', from],
        ['i64', `${size}`],
        ['i1', 'false'],
      ]),
    );
  }

  private see(type: string, value: string) {
    this.lines.push(this.call('void', `see.${suffixOf(type)}`, [[type, value]]));
    if (this.flavour === 'memory')
      this.lines.push(`${this.lines.pop()} nounwind willreturn memory(inaccessiblemem: readwrite)`);
  }

  private statement(nesting: number) {
    const type = this.pick(TYPES[this.flavour]);
    const kind = this.below(12);
    if (kind < 2 && nesting < 2) return kind ? this.diamond(type, nesting) : this.loop(type, nesting);
    if (this.flavour !== 'memory' || kind < 6)
      return this.see(type, this.value(type, this.flavour === 'memory' ? 1 : this.pick([2, 3, 3, 4])));
    const size = this.pick([2, 4, 8, 12, SLOT_SIZE]);
    if (kind === 6) this.move(this.address(size), this.address(size), size);
    else if (kind === 7)
      this.lines.push(
        this.call('void', 'llvm.memset.p0.i64', [
          ['ptr', this.address(size)],
          ['i8', this.pick(['0', '1'])],
          ['i64', `${size}`],
          ['i1', 'false'],
        ]),
      );
    else this.lines.push(`store ${type} ${this.value(type, 1)}, ptr ${this.address(bitsOf(type) / 8)}, align 1`);
  }

  private enter(block: string) {
    this.lines.push(`${(this.block = block)}:`);
  }

  private diamond(type: string, nesting: number) {
    const id = this.count++;
    this.lines.push(`br i1 ${this.value('i1', 2)}, label %then${id}, label %else${id}`);
    const outer = [...this.scope];
    const inputs = ['then', 'else'].map((arm) => {
      this.enter(arm + id);
      if (this.below(2)) this.statement(nesting + 1);
      const input = `[ ${this.value(type, this.below(3), 3)}, %${this.block} ]`;
      this.lines.push(`br label %join${id}`);
      this.scope = [...outer];
      return input;
    });
    this.enter(`join${id}`);
    const phi = this.define(type, `phi ${type} ${inputs}`);
    this.see(
      type,
      this.below(2)
        ? phi
        : this.define(type, `${isInteger(type) ? 'add' : 'fadd'} ${type} ${phi}, ${this.constant(type)}`),
    );
  }

  private loop(type: string, nesting: number) {
    const id = this.count++;
    const [start, from] = [this.value(type, 0, 2), this.block];
    this.lines.push(`br label %loop${id}`);
    this.enter(`loop${id}`);
    const phis = this.lines.push('', '') - 2;
    this.scope.push({ type: 'i8', name: `%i${id}` }, { type, name: `%x${id}` });
    this.statement(nesting + 1);
    const next = this.define(
      type,
      `${isInteger(type) ? this.pick(['add nsw', 'add', 'mul']) : 'fmul'} ${type} %x${id}, ${this.value(type, 1, 2)}`,
    );
    this.lines[phis] = `%i${id} = phi i8 [ 0, %${from} ], [ %step${id}, %${this.block} ]`;
    this.lines[phis + 1] = `%x${id} = phi ${type} [ ${start}, %${from} ], [ ${next}, %${this.block} ]`;
    this.lines.push(`%step${id} = add nsw i8 %i${id}, 1`, `%more${id} = icmp slt i8 %step${id}, ${1 + this.below(3)}`);
    this.lines.push(`br i1 %more${id}, label %loop${id}, label %exit${id}${this.below(2) ? ', !llvm.loop !0' : ''}`);
    this.enter(`exit${id}`);
    this.see(type, next);
  }
}

export interface Program {
  readonly name: string;
  readonly text: string;
  /** Several sets of arguments. */
  readonly inputs: Lane[][][];
}

function argumentsFor(params: readonly string[], seed: number): Lane[][] {
  let state = seed;
  const next = (limit: number) => ((state = (Math.imul(state, 1103515245) + 12345) >>> 0) >>> 12) % limit;
  const lane = (type: string): Lane => {
    if (type === 'ptr') return BigInt(4 * next(5));
    if (!next(40)) return null;
    return isInteger(type)
      ? BigInt.asUintN(widthOf(type), BigInt(next(3) ? INTEGERS[next(INTEGERS.length)] : next(1 << 16)))
      : FLOATS[next(FLOATS.length)];
  };
  return params.map((type) => Array.from({ length: lengthOf(type) }, () => lane(type)));
}

/** Modules of many functions each, since starting a run costs more than optimizing one. */
export function modules(flavour: Flavour): fc.Arbitrary<{ text: string; programs: Program[] }> {
  const numbers = (maxLength: number, minLength = maxLength) =>
    fc.array(fc.noBias(fc.nat(720_719)), { minLength, maxLength, size: 'max' });
  const one = flavour === 'memory' ? fc.tuple(numbers(120, 1), numbers(3)) : fc.tuple(numbers(50, 1), numbers(12));
  return fc.noShrink(fc.array(one, { minLength: 25, maxLength: 25 })).map((drawn) => {
    const declarations = new Set<string>();
    const programs = drawn.map(([choices, seeds], index) => {
      const { lines, params } = new Writer(flavour, choices, declarations);
      const header = `define void @f${index}(${params.map((type, at) => `${type} %p${at}`).join(', ')}) {`;
      const text = [header, 'entry:', ...lines, 'ret void', '}'].join('\n');
      return { name: `f${index}`, text, inputs: seeds.map((seed) => argumentsFor(params, seed)) };
    });
    const pragma = '!0 = distinct !{!0, !{!"llvm.loop.unroll.enable"}}';
    return { text: [...programs.map(({ text }) => text), ...declarations, pragma].join('\n'), programs };
  });
}
