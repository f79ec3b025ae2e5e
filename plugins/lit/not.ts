/** `passmill not [--crash] COMMAND...`, for scripts that run outside `passmill test`. */
import { UserError } from 'passmill';
import type { Host } from 'passmill/host';
import { LIT_COMMANDS } from './catalog.ts';
import { ScriptError } from './runner/errors.ts';
import { inProcessTools } from './runner/in-process.ts';
import { runProgram, type Surroundings } from './runner/programs.ts';

export async function run(args: readonly string[], host: Host): Promise<number> {
  if (/^--?h(elp)?$/.test(args[0])) {
    host.stdout.write(`Usage: passmill not [--crash] COMMAND...\n\n${LIT_COMMANDS.not}. --crash expects a signal.\n`);
    return 0;
  }
  const surroundings: Surroundings = {
    cwd: host.cwd,
    env: host.env,
    readStdin: () => host.readStdin(),
    stdout: (data) => host.stdout.write(data),
    stderr: (data) => host.stderr.write(data),
  };
  try {
    return await runProgram(['not', ...args], surroundings, {
      find: inProcessTools(host),
      deadline: Infinity,
      inheritsStdin: host.script !== undefined,
    });
  } catch (error) {
    throw error instanceof ScriptError ? new UserError(error.message) : error;
  }
}
