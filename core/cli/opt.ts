/** Plain `passmill`: the counterpart of LLVM's `opt`. */
import { extname } from 'node:path';
import type { Host } from '../host/command.ts';
import { UserError } from '../ir/source.ts';
import { ConversionOptions, conversionSteps } from '../pipeline/conversion.ts';
import type { Format } from '../pipeline/format.ts';
import { option, options } from '../pipeline/options.ts';
import { TEXT_FORMAT } from '../text/format.ts';
import type { DriverSpec, Request } from './driver.ts';

export const OutputOptions = options({
  text: option.switch('S', 'Write LLVM IR as text'),
  format: option.string('output-format', undefined, "Write this format, whatever the output's extension", 'NAME'),
});

/** As with `opt`, the output is bitcode unless something asks for another format. */
export async function outputFormat(request: Request): Promise<Format | undefined> {
  const { host, output, outDir, flags } = request;
  const { text, format: name } = request.get(OutputOptions);
  const isForTerminal = (): boolean => (output ?? '-') === '-' && outDir === undefined && host.stdout.isTerminal;
  if (name === undefined && (text || flags.has('disable-output') || isForTerminal())) return TEXT_FORMAT;
  const byExtension = name === undefined && output ? await host.registry.findFormat(extname(output)) : undefined;
  const format = byExtension?.writer ? byExtension : await host.registry.findFormat(name ?? 'bitcode');
  if (!format?.writer) throw new UserError(`there is no format '${name ?? 'bitcode'}' to write`);
  return format;
}

function commandList({ registry }: Host): string {
  const bundled = registry.catalog.flatMap(({ commands = {} }) => Object.entries(commands));
  const loaded = registry.plugins.flatMap(({ commands = [] }) =>
    commands.map(({ name, description }) => [name, description] as const),
  );
  const rows = [...new Map([...bundled, ...loaded])].map(
    ([name, description]) => `  ${name.padEnd(18)} ${description}\n`,
  );
  return `\nCommands, as in passmill COMMAND --help:\n${rows.join('')}`;
}

export const OPT: DriverSpec = {
  name: 'passmill',
  description: 'Runs passes on LLVM IR. Without an input it reads standard input.',
  options: [OutputOptions, ConversionOptions],
  listsAllOptions: true,
  epilogue: commandList,
  recipe: async (request) => ({
    steps: [...request.steps, ...(await conversionSteps(request.flags, request.host.registry))],
    format: await outputFormat(request),
  }),
};
