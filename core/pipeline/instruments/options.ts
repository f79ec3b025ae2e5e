/** What turns the standard instruments on. Most runs use none, and never load them. */
import { Flags, option, type OptionGroup, options } from '../options.ts';
import type { Session } from '../session.ts';
import { type Token, token } from '../tokens.ts';

export const VerifyOptions = options({
  disabled: option.switch('disable-verify', 'Verify neither the input nor the output'),
  each: option.switch('verify-each', 'Verify the IR after every pass'),
  preserved: option.switch('verify-preserved', 'Check after every pass that it preserves what it claims to'),
});

export const PrintOptions = options({
  before: option.list('print-before', 'Print the IR before these passes', 'PASS,...'),
  after: option.list('print-after', 'Print the IR after these passes', 'PASS,...'),
  beforeAll: option.switch('print-before-all', 'Print the IR before every pass'),
  afterAll: option.switch('print-after-all', 'Print the IR after every pass'),
  changed: option.switch('print-changed', 'Print the IR after every pass that changes it'),
  functions: option.list('filter-print-funcs', 'Print only these functions', 'NAME,...'),
});

export const ReportOptions = options({
  times: option.switch('time-passes', 'Report the time that each pass takes'),
  statistics: option.switch('stats', 'Report what each pass changed'),
});

/** The test runners provide true, which turns on `-verify-each` and `-verify-preserved` short of `-disable-verify`. */
export const UnderTest: Token<boolean> = { ...token('under-test'), create: () => false };

export const INSTRUMENT_OPTIONS: readonly OptionGroup[] = [VerifyOptions, PrintOptions, ReportOptions];

export function mayUseInstruments(session: Session): boolean {
  const flags = session.get(Flags);
  const isGiven = ({ table }: OptionGroup): boolean => Object.values(table).some(({ flag }) => flags.has(flag));
  return session.get(UnderTest) || INSTRUMENT_OPTIONS.some(isGiven);
}
