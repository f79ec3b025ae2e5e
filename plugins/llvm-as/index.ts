/** `passmill llvm-as` and `passmill llvm-dis`: plain `passmill` with the output named after the input. */
import { definePlugin, option, options, UserError } from 'passmill';
import { type Command, runDriver } from 'passmill/host';

const Force = options({ force: option.switch('f', 'Write bitcode even to a terminal') });

function converter(name: string, description: string, from: string, to: string): Command {
  const defaultOutput = (input: string): string =>
    input === '-' ? input : (input.endsWith(from) ? input.slice(0, -from.length) : input) + to;
  return {
    name,
    description,
    run: (args, outer) =>
      runDriver(
        {
          name: `passmill ${name}`,
          description: `${description}. Without -o, x${from} gives x${to}.`,
          options: [Force],
          async recipe({ host, steps, output, outDir, get }, input) {
            const format = (await host.registry.findFormat(to))!;
            const isForTerminal = (output ?? defaultOutput(input)) === '-' && !outDir && host.stdout.isTerminal;
            if (isForTerminal && !format.isText && !get(Force).force)
              throw new UserError('bitcode is not written to a terminal; use -o FILE, or -f');
            return { steps, format, defaultOutput };
          },
        },
        args,
        outer,
      ),
  };
}

export default definePlugin({
  name: 'llvm-as',
  apiVersion: 1,
  commands: [
    converter('llvm-as', 'Turn LLVM IR text into bitcode', '.ll', '.bc'),
    converter('llvm-dis', 'Turn bitcode into LLVM IR text', '.bc', '.ll'),
  ],
});
