/** Random check files and inputs over a tiny alphabet, so that checks often match and often compete. */
import fc from 'fast-check';

const oneOf = (words: string) => fc.constantFrom(...words.split(' '));
const joined = (part: fc.Arbitrary<string>, maxLength: number, separator = '') =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(separator));

const atom = oneOf('a b 1 . . [ab] [^a] [0-9] [[:space:]] (a|ab) (b|ba|1) (ab) (a*b)');
const term = fc.tuple(atom, fc.constantFrom('', '', '*', '*', '+', '?', '{1,2}()')).map((parts) => parts.join(''));
const regex = joined(joined(term, 2), 2, '|');
const piece = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom('a', 'b', 'ab', '1', ' a') },
  { weight: 3, arbitrary: regex.map((source) => `{{${source}}}`) },
  { weight: 2, arbitrary: fc.tuple(oneOf('X $Y'), regex).map(([name, source]) => `[[${name}:${source}]]`) },
  { weight: 2, arbitrary: oneOf('{{^}} {{$}} [[X]] [[$Y]] [[#N:]] [[#N]] [[#N+1]] [[#%x,H:]]') },
);
const check = fc.oneof(
  {
    weight: 12,
    arbitrary: fc
      .tuple(
        fc.constantFrom('', '', '', '-NEXT', '-SAME', '-NOT', '-DAG', '-DAG', '-DAG', '-COUNT-2'),
        joined(piece, 3),
      )
      .map(([suffix, pattern]) => `CHECK${suffix}: ${pattern}`),
  },
  { weight: 1, arbitrary: fc.constantFrom('CHECK-EMPTY:', 'CHECK-LABEL: ba', 'CHECK-LABEL: {{1+}}') },
);
const FLAGS = [
  '--ignore-case',
  '--match-full-lines',
  '--strict-whitespace',
  '--enable-var-scope',
  '--implicit-check-not=bbb',
  '--allow-deprecated-dag-overlap',
];

export const fileCheckRun = fc.record({
  checks: joined(check, 4, '\n').map((text) => `CHECK:{{^.*}}\n${text}\n`),
  input: fc
    .array(fc.constantFrom('a', 'a', 'b', 'b', 'ab', 'A', '1', '2', ' ', '\n'), {
      minLength: 20,
      maxLength: 80,
      size: 'max',
    })
    .map((parts) => `\n${parts.join('')}`),
  flags: fc.subarray(FLAGS, { maxLength: 1 }).map((flags) => ['-DX=a', '-D$Y=b', '-D#N=1', ...flags]),
});
