/** Parses flags as LLVM's tools do, with one dash or two. Commander does the parsing and writes the help. */
import { Command as Commander, Option as CommanderOption } from 'commander';
import type { Host } from '../host/command.ts';
import { VERSION } from '../host/version.ts';
import { UserError } from '../ir/source.ts';
import type { Option } from '../pipeline/options.ts';
import { didYouMean } from '../pipeline/suggest.ts';

export interface Usage {
  /** As it is typed: `passmill llc`. */
  readonly name: string;
  readonly description: string;
  /** Stands behind the name in the help. */
  readonly operands: string;
  readonly options: readonly Option<unknown>[];
  /** Flags whose value may be joined to them, as in `-O2` and `-DNAME`. */
  readonly joined?: readonly string[];
  /** Asked about a flag that is not among `options`. It may throw a better error than the default. */
  findOption?(flag: string): Promise<Option<unknown> | undefined>;
  /** More options to list in the help, and text to end it with. */
  moreHelp?(): Promise<{ options: readonly Option<unknown>[]; text: string }>;
}

export interface CommandLine {
  readonly operands: readonly string[];
  /** Each flag with its value, in order. A switch has the value `true`. */
  readonly given: readonly (readonly [string, string])[];
}

/** Thrown once `--help` or `--version` has been answered. */
export class Answered extends Error {}

function commanderOption({ flag, placeholder, help }: Option<unknown>): CommanderOption {
  return new CommanderOption(`--${flag}${placeholder ? ` <${placeholder}>` : ''}`, help);
}

async function answerHelp(usage: Usage, host: Host): Promise<never> {
  const more = await usage.moreHelp?.();
  const command = new Commander(usage.name).description(usage.description).usage(`[options] ${usage.operands}`);
  for (const option of new Map([...usage.options, ...(more?.options ?? [])].map((each) => [each.flag, each])).values())
    command.addOption(commanderOption(option));
  command.option('--version', 'Print the version').helpOption('--help', 'Print this help');
  command.configureHelp({
    helpWidth: 120,
    optionTerm: ({ flags }) => flags.slice(1).replace(/(<.{24})[^>]+>/, '$1...>'),
  });
  host.stdout.write(`${command.helpInformation()}\nEvery option takes one dash or two.\n${more?.text ?? ''}`);
  throw new Answered();
}

export async function parseCommandLine(args: readonly string[], usage: Usage, host: Host): Promise<CommandLine> {
  const known = new Map(usage.options.map((option) => [option.flag, option]));
  const command = new Commander();
  const given: [string, string][] = [];
  const registered = new Set<string>();
  const normalized: string[] = [];
  for (let at = 0; at < args.length; at++) {
    if (args[at] === '--') {
      normalized.push(...args.slice(at));
      break;
    }
    let [, flag, value] = (/^--?([^-=][^=]*)(?:=(.*))?$/s.exec(args[at]) ?? []) as (string | undefined)[];
    if (flag === undefined) {
      normalized.push(args[at]);
      continue;
    }
    if (flag === 'help' || (flag === 'h' && !known.has(flag))) await answerHelp(usage, host);
    if (flag === 'version') {
      host.stdout.write(`passmill ${VERSION}\n`);
      throw new Answered();
    }
    const prefix = known.has(flag) ? undefined : usage.joined?.find((start) => args[at].startsWith(`-${start}`));
    if (prefix) [flag, value] = [prefix, args[at].slice(prefix.length + 1)];
    const option = known.get(flag) ?? (await usage.findOption?.(flag));
    if (!option) throw new UserError(`unknown option '-${flag}'.${didYouMean(flag, known.keys(), '-')}`);
    if (!registered.has(flag)) {
      registered.add(flag);
      // A switch too is handed over with a value, so that `-flag=false` works and `-flag file` keeps its operand.
      command.addOption(
        commanderOption({ ...option, flag, placeholder: 'value' }).argParser((text) => given.push([option.flag, text])),
      );
    }
    if (value === undefined && option.placeholder && at + 1 === args.length)
      throw new UserError(`-${flag} needs a value`);
    normalized.push(`--${flag}=${value ?? (option.placeholder ? args[++at] : 'true')}`);
  }
  const { operands, unknown } = command.parseOptions(normalized);
  if (unknown.length) throw new UserError(`unknown option '${unknown[0]}'`);
  return { operands, given };
}

/** The values of each flag. */
export function byFlag(given: CommandLine['given']): Map<string, string[]> {
  const flags = new Map<string, string[]>();
  for (const [flag, value] of given) flags.set(flag, [...(flags.get(flag) ?? []), value]);
  return flags;
}
