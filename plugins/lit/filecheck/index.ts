/** FileCheck as a library. It follows LLVM 22's, and like it compares bytes: inside, a character is one byte. */
import { DirectiveError, readChecks } from './directives.ts';
import { CheckError } from './errors.ts';
import { Matcher } from './matcher.ts';
import type { FileCheckOptions } from './options.ts';
import { at, Listing, report } from './report.ts';
import { Variables } from './variables.ts';

export type { FileCheckOptions };

export interface FileCheckResult {
  /** FileCheck's exit status: 0 for a match, 1 for a mismatch, 2 when the checks themselves are at fault. */
  status: 0 | 1 | 2;
  /** What FileCheck prints. */
  message: string;
}

const toBytes = (text: string | Uint8Array): string => Buffer.from(text).toString('latin1');

/** Matches `input` against the CHECK lines in `checks`. */
export function fileCheck(
  checks: string | Uint8Array,
  input: string | Uint8Array,
  options: FileCheckOptions = {},
): FileCheckResult {
  const canonical = (text: string | Uint8Array): string => {
    const bytes = toBytes(text).replaceAll('\r\n', '\n');
    return options.strictWhitespace ? bytes : bytes.replace(/\t[ \t]*| [ \t]+/g, ' ');
  };
  const { status, message } = matchBytes(canonical(checks), canonical(input), {
    ...options,
    defines: options.defines?.map(toBytes),
    implicitCheckNot: options.implicitCheckNot?.map(toBytes),
    checkName: toBytes(options.checkName ?? '<checks>'),
    inputName: toBytes(options.inputName ?? '<stdin>'),
  });
  return { status, message: Buffer.from(message, 'latin1').toString() };
}

function matchBytes(
  checks: string,
  input: string,
  options: FileCheckOptions & { checkName: string; inputName: string },
): FileCheckResult {
  const { checkName, inputName } = options;
  const variables = new Variables();
  const matcher = new Matcher(input, variables, options);
  try {
    const steps = readChecks(checks, variables, options);
    if (input === '' && !options.allowEmpty) throw new CheckError(`'${inputName}' is empty`);
    matcher.run(steps);
  } catch (error) {
    if (!(error instanceof CheckError)) throw error;
    const message = `error: ${error.message}`;
    const located = error instanceof DirectiveError && new Listing(checkName, checks).point(at(error.offset), message);
    return { status: 2, message: located || `${checkName}: ${message}\n` };
  }
  const { outcomes } = matcher;
  if (outcomes.length === 0 && options.dumpInput !== 'always') return { status: 0, message: '' };
  const message = report(outcomes, new Listing(checkName, checks), new Listing(inputName, input), options);
  return { status: outcomes.some((outcome) => outcome.error) ? 1 : 0, message };
}
