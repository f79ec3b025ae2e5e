/** `passmill FileCheck`, with the flags and the exit statuses of LLVM's. */
import { option, options, type Source, UserError } from 'passmill';
import { type Host, readInput } from 'passmill/host';
import picocolors from 'picocolors';
import { LIT_COMMANDS } from '../catalog.ts';
import { parseFlags } from '../flags.ts';
import { fileCheck, type FileCheckOptions } from './index.ts';

const CheckOptions = options({
  prefix: option.repeated('check-prefix', 'Use the lines with this prefix instead of CHECK', 'PREFIX'),
  prefixes: option.repeated('check-prefixes', 'The same, for several', 'A,B'),
  comments: option.repeated('comment-prefixes', 'Ignore the lines with these prefixes instead of COM and RUN', 'A,B'),
  inputFile: option.string('input-file', '-', 'The text to check', 'FILE'),
  defines: option.repeated('D', 'Define a variable: -DNAME=text or -D#NAME=expression', 'NAME=VALUE'),
  implicitCheckNot: option.repeated('implicit-check-not', 'Add this CHECK-NOT around every check', 'PATTERN'),
  allowEmpty: option.switch('allow-empty', 'Accept an empty input'),
  allowUnusedPrefixes: option.switch('allow-unused-prefixes', 'Accept a prefix that no line uses'),
  allowDeprecatedDagOverlap: option.switch('allow-deprecated-dag-overlap', 'Let CHECK-DAG matches overlap'),
  enableVarScope: option.switch('enable-var-scope', 'Forget variables without a $ at each CHECK-LABEL'),
  ignoreCase: option.switch('ignore-case', 'Match either case'),
  matchFullLines: option.switch('match-full-lines', 'Make each match cover a whole line'),
  strictWhitespace: option.switch('strict-whitespace', 'Tell runs of spaces and tabs apart'),
  dumpInput: option.choice('dump-input', ['always', 'fail', 'never'], 'fail', 'When to show the annotated input'),
  dumpInputFilter: option.choice(
    'dump-input-filter',
    ['all', 'annotation-full', 'annotation', 'error'],
    undefined,
    'Which of its lines to show',
  ),
  dumpInputContext: option.int('dump-input-context', 5, 'How many lines to show around those'),
  verbose: option.switch('v', 'Also report the checks that match'),
  veryVerbose: option.switch('vv', 'The same as -v'),
  color: option.switch('color', 'Use colours, even where standard error is no terminal'),
});

const USAGE = {
  name: 'passmill FileCheck',
  description: LIT_COMMANDS.FileCheck,
  operands: 'CHECK-FILE',
  joined: ['D'],
};

export interface CheckRequest {
  checkFile: string | undefined;
  inputFile: string;
  color: boolean;
  options: FileCheckOptions;
}

export async function parseCheckRequest(args: readonly string[], host: Host): Promise<CheckRequest> {
  const inherited = host.env.FILECHECK_OPTS?.match(/\S+/g) ?? [];
  const { flags, operands } = await parseFlags(CheckOptions, USAGE, [...inherited, ...args], host);
  if (operands.length > 1) throw new UserError(`FileCheck takes one check file, not ${operands.join(' and ')}`);
  const split = (lists: readonly string[]): string[] => lists.flatMap((list) => list.split(','));
  const orDefault = (given: string[]): string[] | undefined => (given.length > 0 ? given : undefined);
  return {
    checkFile: operands[0],
    inputFile: flags.inputFile,
    color: flags.color,
    options: {
      ...flags,
      checkPrefixes: orDefault([...flags.prefix, ...split(flags.prefixes)]),
      commentPrefixes: orDefault(split(flags.comments)),
      verbose: flags.verbose || flags.veryVerbose,
    },
  };
}

export async function run(args: readonly string[], host: Host): Promise<number> {
  const { checkFile, inputFile, color, options } = await parseCheckRequest(args, host);
  let checks: Source, input: Source;
  try {
    if (checkFile === undefined) throw new UserError('FileCheck needs a check file');
    [checks, input] = [readInput(host, checkFile), readInput(host, inputFile)];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    host.stderr.write(`FileCheck: error: ${error.message}\n`);
    return 2;
  }
  const { status, message } = fileCheck(checks.bytes, input.bytes, {
    ...options,
    checkName: checks.name,
    inputName: input.name,
  });
  if (message === '') return status;
  const { red, green } = picocolors.createColors(color || (host.stderr.isTerminal && !host.env.NO_COLOR));
  host.stderr.write(
    message.replace(/(?<= )error:/g, (word) => red(word)).replace(/(?<= |^)\^~*(?= |$)/gm, (mark) => green(mark)),
  );
  return status;
}
