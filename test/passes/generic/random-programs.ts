/** Random programs with any control flow, and an interpreter that tells what they do. */
import fc from 'fast-check';
import { type Block, Constant, ConstantInt, foldInstruction, type Func, I32, int, type Value } from 'passmill';

const VARIABLES = 3;
const small = fc.nat(5);
const variable = fc.nat(VARIABLES - 1);
const statement = fc.record({
  kind: fc.constantFrom('set', 'set', 'copy', 'add', 'xor', 'invariant', 'emit', 'call'),
  target: variable,
  source: variable,
  number: small,
});
const blockShape = fc.record({
  statements: fc.array(statement, { maxLength: 2 }),
  end: fc.constantFrom('jump', 'jump', 'eq', 'eq', 'ult', 'switch', 'ret'),
  tested: variable,
  number: small,
  // Mostly forwards, so that most programs end.
  hops: fc.array(fc.constantFrom(1, 1, 1, 2, 2, 2, 3, 4, 0, -1, -2, -4), { minLength: 4, maxLength: 4 }),
});
const functionShape = fc.array(blockShape, { minLength: 2, maxLength: 14, size: 'max' });
type FunctionShape = typeof functionShape extends fc.Arbitrary<infer Shape> ? Shape : never;

function functionText(name: string, shape: FunctionShape, callee: string): string {
  const lines = [`define i32 @${name}(i32 %x) {`, 'entry:'];
  let count = 0;
  const value = (text: string) => (lines.push(`%t${count} = ${text}`), `%t${count++}`);
  const load = (slot: number) => value(`load i32, ptr %v${slot}`);
  for (let slot = 0; slot < VARIABLES; slot++) lines.push(`%v${slot} = alloca i32`);
  for (let slot = 0; slot < VARIABLES; slot++) lines.push(`store i32 ${slot ? slot : '%x'}, ptr %v${slot}`);
  lines.push('br label %b0');
  shape.forEach(({ statements, end, tested, number, hops }, index) => {
    lines.push(`b${index}:`);
    for (const { kind, target, source, number: constant } of statements) {
      const computed = {
        set: () => constant,
        copy: () => load(source),
        add: () => value(`add i32 ${load(source)}, 1`),
        xor: () => value(`xor i32 ${load(source)}, ${load(target)}`),
        invariant: () => value(`mul i32 %x, ${constant}`),
        emit: () => value(`call i32 @emit(i32 ${load(source)})`),
        call: () => value(`call i32 @${callee}(i32 ${load(source)})`),
      }[kind]();
      lines.push(`store i32 ${computed}, ptr %v${target}`);
    }
    const to = hops.map((hop) => `label %b${Math.min(Math.max(index + hop, 0), shape.length)}`);
    const cases = () => to.slice(1).map((label, offset) => `i32 ${number + offset}, ${label}`);
    if (end === 'jump') lines.push(`br ${to[0]}`);
    else if (end === 'ret') lines.push(`ret i32 ${load(tested)}`);
    else if (end === 'switch') lines.push(`switch i32 ${load(tested)}, ${to[0]} [${cases().join(' ')}]`);
    else lines.push(`br i1 ${value(`icmp ${end} i32 ${load(tested)}, ${number}`)}, ${to[0]}, ${to[1]}`);
  });
  lines.push(`b${shape.length}:`);
  lines.push(`ret i32 ${load(0)}`, '}');
  return lines.join('\n');
}

/** A module whose `@main(i32)` calls a helper, and `@emit(i32)` for its effects. */
export const randomProgram = fc
  .tuple(functionShape, functionShape)
  .map(([main, helper]) =>
    ['declare i32 @emit(i32)', functionText('helper', helper, 'emit'), functionText('main', main, 'helper')].join('\n'),
  );

/** The numbers that the function emits, then its result. Undefined if it runs more blocks than `fuel`. */
export function interpret(main: Func, argument: number, fuel: number): number[] | undefined {
  const trace: number[] = [];
  let left = fuel;
  const run = (fn: Func, input: Constant): Constant | undefined => {
    if (fn.isDeclaration) return int(I32, trace.push((input as ConstantInt).number) % 4);
    // An alloca's entry holds what is stored there.
    const values = new Map<Value, Constant | undefined>([[fn.args[0], input]]);
    const get = (value: Value) => (value instanceof Constant ? value : values.get(value)!);
    for (let [from, block] = [fn.entry, fn.entry]; left-- > 0;) {
      const incoming = block.phis.map((phi) => [phi, get(phi.incomingFor(from)!)] as const);
      for (const [phi, value] of incoming) values.set(phi, value);
      for (const instruction of block) {
        if (instruction.is('phi', 'alloca') || instruction.isDebug() || instruction.isTerminator) continue;
        const operands = instruction.operands.map(get);
        if (instruction.is('store')) values.set(instruction.pointer, operands[0]);
        else if (instruction.is('load')) values.set(instruction, operands[0]);
        else if (instruction.is('call') && !instruction.calledFunction!.isIntrinsic)
          values.set(instruction, run(instruction.calledFunction!, operands[0]));
        else values.set(instruction, foldInstruction(instruction, operands, fn.module.dataLayout));
        if (left < 0) return undefined;
      }
      const last = block.last!;
      if (last.is('ret')) return get(last.value!);
      const condition = last.operands.length > 1 ? get(last.operands[0]) : undefined;
      if (condition && !(condition instanceof ConstantInt)) throw new Error(`a branch on ${condition}`);
      const chosen: Block | undefined = last.is('switch')
        ? last.cases.find((entry) => entry.value === condition)?.block
        : last.successors[condition?.isZero ? 1 : 0];
      [from, block] = [block, chosen ?? last.successors[0]];
    }
    return undefined;
  };
  const result = run(main, int(I32, argument));
  return result && [...trace, (result as ConstantInt).number];
}
