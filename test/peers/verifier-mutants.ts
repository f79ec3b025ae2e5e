/** Makes the mistakes of a faulty pass in the suites' files, and asks both verifiers about each. */
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseModule, UserError, verifyModule } from 'passmill';
import { DebugInfoCheck } from '../../core/verify/debug-info.ts';
import { pick, type Random } from '../fuzz/mutate.ts';
import { llvmLibrary } from './llvm-library.ts';
import { hasDebugInfo, llvmVerifier } from './llvm-verifier.ts';
import { random } from './random.ts';

const SUITES = fileURLToPath(new URL('../../../shared/suites/', import.meta.url));
const LARGEST = 12_000;

const TYPE = /\b(i\d+|float|double|half|ptr)\b/g;
const LOCAL = /%[-\w.]+/g;
const LOCATION = /(?<=^ .*), !dbg !\d+/gm;
const SUBPROGRAM = /(?<=^define.*) !dbg !\d+/gm;
const OPCODE =
  /(?<== )(add|sub|mul|shl|and|or|f(add|mul|div)|[sz]ext|trunc|bitcast|addrspacecast|ptrtoint|inttoptr|fpext|sitofp)\b/g;
const ATTRIBUTES = [
  'zeroext',
  'signext',
  'noalias',
  'nonnull',
  'readonly',
  'noundef',
  'returned',
  'align 4',
  'dereferenceable(4)',
  'byval(i32)',
  'sret(i32)',
  'inreg',
  'nest',
  'immarg',
  'nounwind',
  'nocapture',
  'writeonly',
];
const FUNCTION_ATTRIBUTES = [
  'noinline',
  'alwaysinline',
  'optnone',
  'readnone',
  'nonnull',
  'noundef',
  'zeroext',
  'builtin',
];
const HEADS = [
  'internal',
  'private hidden',
  'extern_weak',
  'available_externally',
  'spir_kernel',
  'amdgpu_kernel',
  'amdgpu_ps',
];
const FLAGS = ['nsw', 'exact', 'fast', 'volatile', 'inbounds'];
const ATTACHMENTS = [
  '!range !9990',
  '!fpmath !9991',
  '!nonnull !9992',
  '!tbaa !9993',
  '!prof !9996',
  '!align !9997',
  '!range !9992',
  '!fpmath !9997',
  '!nonnull !9997',
  '!align !9990',
  '!alias.scope !9997',
  '!invariant.group !9992',
];
const NODES = `
!9990 = !{i32 0, i32 9}
!9991 = !{float 2.5}
!9992 = !{}
!9993 = !{!9994, !9994, i64 0}
!9994 = !{!"char", !9995, i64 0}
!9995 = !{!"root"}
!9996 = !{!"branch_weights", i32 1, i32 2}
!9997 = !{i64 4}
`;

function mutate(text: string, next: Random) {
  const lines = text.split('\n');
  // A faulty call to llvm.dbg.* would end the process.
  const code = [...lines.keys()].filter((at) => /^(\s+[%a-z]|define|declare)(?!.*@llvm\.dbg)/.test(lines[at]));
  const at = pick(code, next);
  const any = (pattern: RegExp) =>
    pick(
      lines
        .slice(Math.max(at - 12, 0), at + 12)
        .join('\n')
        .match(pattern) ?? [''],
      next,
    );
  const replaceOne = (pattern: RegExp, by: (old: string) => string) => {
    let countdown = next(lines[at].match(pattern)?.length ?? 0);
    lines[at] = lines[at].replace(pattern, (old) => (countdown-- ? old : by(old)));
  };
  const mistakes = [
    () => lines.splice(at, 1),
    () => lines.splice(at + next(9) - 4, 0, ...lines.splice(at, 1)),
    () => replaceOne(LOCAL, () => any(LOCAL)),
    () => replaceOne(LOCAL, () => pick(['undef', 'zeroinitializer', any(/@[\w.]+/g)], next)),
    () => replaceOne(/(?<= )(\d+|true|false)\b/g, () => pick([any(LOCAL), '0', '3', 'undef'], next)),
    () => replaceOne(TYPE, () => pick([any(TYPE), 'i1', 'i24', '<2 x i32>'], next)),
    () => replaceOne(OPCODE, () => any(OPCODE)),
    () => replaceOne(/ (?=%[-\w.]+[,)])/g, () => ` ${pick(ATTRIBUTES, next)} `),
    () => replaceOne(/\b(call|define|declare) (spir_\w+ )?/g, (old) => `${old}${pick(ATTRIBUTES, next)} `),
    () => replaceOne(/\bcall /g, () => 'musttail call '),
    () =>
      replaceOne(/\b(load|store) (.*), align/g, (old) => old.replace(/ (.*), align/, ' atomic $1 monotonic, align')),
    () => (lines[at] += `, ${pick(ATTACHMENTS, next)}`),
    () => replaceOne(/\)(?= *(#\d+)? *\{? *$)/g, () => `) ${pick(FUNCTION_ATTRIBUTES, next)}`),
    () => replaceOne(/\b(call|define|declare) (spir_\w+ )?/g, (old) => `${old.split(' ')[0]} ${pick(HEADS, next)} `),
    () => replaceOne(/= \w+ /g, (old) => `${old}${pick(FLAGS, next)} `),
    ...[LOCATION, SUBPROGRAM].map((kind) => () => replaceOne(kind, () => pick(text.match(kind)!, next))),
    () => replaceOne(/,? !dbg !\d+/g, () => ''),
    // A pass that changes one type throughout.
    () => {
      const [from, to] = [
        new RegExp(`(?<![.\\w])${any(TYPE)}\\b`, 'g'),
        pick(['i8', 'i64', 'half', '<2 x i32>'], next),
      ];
      for (const index of code) lines[index] = lines[index].replace(from, to);
    },
  ];
  pick(mistakes, next)();
  return lines.join('\n');
}

/** Their names, each with a comma for every parameter past the first. */
const intrinsicsOf = (text: string) =>
  Array.from(text.matchAll(/^declare.*(@llvm\.[\w.]+)(.*)/gm), ([, name, rest]) => name + rest.replace(/[^,]/g, ''))
    .sort()
    .join();

function ourFault(text: string, typedPointers: boolean) {
  try {
    const module = parseModule(Buffer.from(text, 'latin1'), { typedPointers });
    verifyModule(module);
    const check = new DebugInfoCheck();
    return hasDebugInfo(text) ? module.functions.map((fn) => check.faultIn(fn)?.message).find(Boolean) : undefined;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

export function compareVerifiers(count: number, firstSeed = 0) {
  const [old, middle, current] = ([14, 16, 22] as const).map((version) => ({
    verify: llvmVerifier(version),
    ...llvmLibrary(version),
  }));
  // A file with typed pointers is for LLVM 14, since later versions forget what they point to.
  const llvmFor = (text: string) => (/[\s(<]ptr\b/.test(text) || !text.includes('*') ? current : old);
  const theirFault = (text: string) => llvmFor(text).verify(Buffer.from(text, 'latin1'));
  // LLVM rebuilds the calls to an intrinsic in an older form as it reads them, and so never sees a mistake in one.
  const isReadAsItIs = (text: string) =>
    intrinsicsOf(text) === intrinsicsOf(llvmFor(text).print(Buffer.from(text, 'latin1')));
  const corpus = readdirSync(SUITES, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ll'))
    .sort()
    .map((file) => readFileSync(SUITES + file, 'latin1').replace(/^\s*;.*\n|;[^"\n]*$/gm, '') + NODES)
    .filter((text) => text.length < LARGEST && /^define/m.test(text));
  const isValid = new Map<string, boolean>();
  const result = { valid: 0, invalid: 0, refused: [] as string[], missed: [] as string[], disputed: [] as string[] };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const next = random(seed);
    const original = pick(corpus, next);
    if (!isValid.has(original)) isValid.set(original, !theirFault(original) && isReadAsItIs(original));
    const text = isValid.get(original) ? mutate(original, next) : original;
    if (text === original) continue;
    const [ours, theirs] = [ourFault(text, llvmFor(text) === old), theirFault(text)];
    result[theirs ? 'invalid' : 'valid']++;
    if (ours && !theirs) result.refused.push(`seed ${seed}: ${ours}`);
    if (!theirs || ours) continue;
    // What one LLVM refuses and another accepts may pass.
    const isDisputed = [middle, current].some(({ verify }) => !verify(Buffer.from(text, 'latin1')));
    result[isDisputed ? 'disputed' : 'missed'].push(`seed ${seed}: ${theirs}`);
  }
  return result;
}
