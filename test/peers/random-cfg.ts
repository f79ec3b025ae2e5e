/** Random control-flow graphs as functions from `i32` to `i32`. They keep their state in memory and always end. */
import { random } from './random.ts';

export interface Shape {
  readonly blocks: number;
  /** How many blocks away a branch may go. */
  readonly reach: number;
  /** The share of edges that go backwards. These mostly make the graph irreducible. */
  readonly backwards: number;
}

const VARIABLES = ['a', 'b', 'c'];

export function randomFunction(name: string, seed: number, { blocks, reach, backwards }: Shape): string {
  const below = random(seed);
  const lines = [`define internal i32 @${name}(i32 %x) {`, 'entry:'];
  for (const variable of [...VARIABLES, 'fuel']) lines.push(`%${variable} = alloca i32`);
  VARIABLES.forEach((_, index) => lines.push(`%start${index} = mul i32 %x, ${2 * below(1e6) + 1}`));
  VARIABLES.forEach((variable, index) => lines.push(`store i32 %start${index}, ptr %${variable}`));
  lines.push('store i32 40, ptr %fuel', 'br label %b0');
  for (let at = 0; at < blocks; at++) {
    const [to, from] = [VARIABLES[below(3)], VARIABLES[below(3)]];
    const forward = () => `label %b${Math.min(blocks, at + 1 + below(reach))}`;
    const goesBack = below(100) < 100 * backwards;
    const any = () => (goesBack && below(2) ? `label %b${Math.max(0, at - below(reach))}` : forward());
    const next = below(3) ? `label %b${at + 1}` : forward();
    lines.push(
      `b${at}:`,
      `%l${at} = load i32, ptr %${from}`,
      `%m${at} = mul i32 %l${at}, ${2 * below(1e6) + 1}`,
      `%v${at} = add i32 %m${at}, ${at}`,
      `store i32 %v${at}, ptr %${to}`,
      `%bits${at} = lshr i32 %v${at}, ${below(2) ? 29 : 30}`,
    );
    // Once the fuel is gone, only the way forward is taken.
    if (goesBack) {
      lines.push(
        `%f${at} = load i32, ptr %fuel`,
        `%g${at} = add i32 %f${at}, -1`,
        `store i32 %g${at}, ptr %fuel`,
        `%has${at} = icmp sgt i32 %f${at}, 0`,
      );
    }
    lines.push(`%k${at} = select i1 ${goesBack ? `%has${at}` : 'true'}, i32 %bits${at}, i32 9`);
    const kind = below(20);
    if (kind < 3) lines.push(`br ${next}`);
    else if (kind < 6) {
      const cases = Array.from({ length: 1 + below(5) }, (_, value) => `i32 ${value}, ${any()}`);
      lines.push(`switch i32 %k${at}, ${next} [${cases.join(' ')}]`);
    } else {
      const [target, isInverted] = [kind < 7 ? `label %r${at}` : any(), below(2)];
      lines.push(`%c${at} = icmp ${isInverted ? 'uge' : 'ult'} i32 %k${at}, 2`);
      lines.push(`br i1 %c${at}, ${isInverted ? `${next}, ${target}` : `${target}, ${next}`}`);
      if (kind < 7) lines.push(`r${at}:`, `ret i32 %v${at}`);
    }
  }
  lines.push(`b${blocks}:`, ...VARIABLES.map((variable) => `%${variable}.end = load i32, ptr %${variable}`));
  lines.push('%ab = xor i32 %a.end, %b.end', '%abc = add i32 %ab, %c.end', 'ret i32 %abc', '}');
  return lines.join('\n');
}
