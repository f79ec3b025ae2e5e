import type { OptionGroup, OptionsOf } from 'passmill';
import { byFlag, type Host, parseCommandLine, type Usage } from 'passmill/host';

/** Parses the command line of a command whose flags are one option group. */
export async function parseFlags<Group extends OptionGroup>(
  group: Group,
  usage: Omit<Usage, 'options'>,
  args: readonly string[],
  host: Host,
): Promise<{ flags: OptionsOf<Group>; operands: readonly string[] }> {
  const { operands, given } = await parseCommandLine(args, { ...usage, options: Object.values(group.table) }, host);
  return { flags: group.create?.(byFlag(given) as never) as OptionsOf<Group>, operands };
}
