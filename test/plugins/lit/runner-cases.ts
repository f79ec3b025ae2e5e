/** Small tests and their verdicts, given the features `a` and `b-2`. The peer tests confirm each with LLVM's lit. */
export const FEATURES = ['a', 'b-2'];

export const VERDICTS: Record<string, [verdict: string, text: string]> = {
  pipe: ['PASS', 'RUN: echo hello | FileCheck %s\nCHECK: hello'],
  mismatch: ['FAIL', 'RUN: echo hello | FileCheck %s\nCHECK: goodbye'],
  pipefail: ['FAIL', 'RUN: false | true'],
  'later-line': ['FAIL', 'RUN: true\nRUN: false\nRUN: true'],
  continuation: ['PASS', 'RUN: echo a \\\nRUN:   b \\ \r\nRUN:   | FileCheck %s\nCHECK: a b'],
  joiners: ['PASS', 'RUN: false || true && true\nRUN: false ; true\nRUN: true || false'],
  'failed-and': ['FAIL', 'RUN: false && true'],
  redirects: [
    'PASS',
    'RUN: echo a > %t\nRUN: echo b >>%t\nRUN: FileCheck %s < %t\nRUN: cat %t | count 2\nCHECK: a\nCHECK-NEXT: b',
  ],
  'wrong-count': ['FAIL', 'RUN: echo a | count 2'],
  merged: [
    'PASS',
    'RUN: sh -c "echo a; echo b >&2; echo c" 2>&1 | FileCheck %s\nCHECK: a\nCHECK-NEXT: b\nCHECK-NEXT: c',
  ],
  'stderr-file': ['PASS', 'RUN: sh -c "echo a >&2" 2> %t | count 0\nRUN: FileCheck %s --input-file %t\nCHECK: a'],
  quoting: [
    'PASS',
    `RUN: printf '<%%s>' "a \\"b\\"" 'c|d' e\\ f $x(1) 2 > %t\nRUN: FileCheck %s < %t\nCHECK: <a "b"><c|d><e f><$x(1)><2>`,
  ],
  glob: ['PASS', 'RUN: echo a > %t.1 && echo b > %t.2\nRUN: cat %t.* | count 2'],
  paths: ['PASS', 'RUN: cat %S/%basename_t | FileCheck %s\nRUN: echo %(line+1) | grep 3\nCHECK: {{^}}RUN: cat'],
  cd: ['PASS', 'RUN: mkdir -p %t.d && cd %t.d\nRUN: echo a > here\nRUN: cat %t.d/here'],
  env: ['PASS', "RUN: export A=1\nRUN: env B=2 sh -c 'echo $A$B' | FileCheck %s\nCHECK: 12"],
  not: ['PASS', "RUN: not false\nRUN: not not true\nRUN: not --crash sh -c 'kill -9 $$'"],
  'not-success': ['FAIL', 'RUN: not true'],
  'not-crash': ['FAIL', "RUN: not sh -c 'kill -9 $$'"],
  'split-file': [
    'PASS',
    'RUN: split-file --leading-lines %s %t\nRUN: count 5 < %t/in/a\nRUN: FileCheck %t/b < %t/in/a\n;--- in/a\nx\n//--- b\nCHECK: x',
  ],
  if: [
    'PASS',
    'RUN: echo %if a && !c %{ %if c %{1%} %else %{2%} %} %else %{3%} | FileCheck %s\nRUN: %if c %{ false %}\nCHECK: {{^2$}}',
  ],
  define: [
    'PASS',
    'DEFINE: %{word} = a\nDEFINE: %{say} = echo \\\nDEFINE: %{word}\nRUN: %{say} > %t\nREDEFINE: %{word} = b\nRUN: %{say} >> %t\nRUN: FileCheck %s < %t\nCHECK: a\nCHECK-NEXT: b',
  ],
  requires: ['PASS', 'REQUIRES: a, (c || b-{{[0-9]}})\nUNSUPPORTED: c, a && !b-2\nRUN: true'],
  missing: ['UNSUPPORTED', 'REQUIRES: a, c\nRUN: false'],
  unsupported: ['UNSUPPORTED', 'UNSUPPORTED: c, a\nRUN: false'],
  xfail: ['XFAIL', 'XFAIL: *\nRUN: false'],
  'xfail-elsewhere': ['FAIL', 'XFAIL: c\nRUN: false'],
  xpass: ['XPASS', 'XFAIL: a\nRUN: true'],
  end: ['PASS', 'RUN: true\nEND.\nRUN: false'],
  unterminated: ['UNRESOLVED', 'RUN: true \\'],
  'bad-condition': ['UNRESOLVED', 'REQUIRES: a b\nRUN: true'],
  'defined-twice': ['UNRESOLVED', 'DEFINE: %{x} = 1\nDEFINE: %{x} = 2\nRUN: true'],
};

export const TEST_FILES = Object.fromEntries(
  Object.entries(VERDICTS).map(([name, [, text]]) => [`${name}.test`, text]),
);

export const EXPECTED = Object.fromEntries(Object.entries(VERDICTS).map(([name, [verdict]]) => [name, verdict]));

/** Reads the lines such as `PASS name.test` and `PASS: suite :: name.test` of a verbose run. */
export const verdictsIn = (output: string) =>
  Object.fromEntries(
    Array.from(output.matchAll(/^([A-Z]+)(?:: \w+ ::)? (\S+)\.test\b/gm), ([, verdict, name]) => [name, verdict]),
  );
