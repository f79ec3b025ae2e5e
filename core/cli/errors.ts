/** Turns what a command throws into a message and an exit status. */
import type { Host } from '../host/command.ts';
import { ClosedPipe } from '../host/files.ts';
import { formatMessage, UserError } from '../ir/source.ts';
import { PassCrash } from '../pipeline/pass-manager.ts';
import { Answered } from './command-line.ts';

/** As if killed by SIGPIPE, which is how other tools end when their reader has gone. */
const CLOSED_PIPE_STATUS = 141;

async function crashMessage(error: unknown, { registry }: Host): Promise<string> {
  const cause = error instanceof PassCrash ? error.cause : error;
  const { pluginFrames } = await import('../host/plugin-loader.ts');
  const owner = error instanceof PassCrash ? registry.steps.get(error.run.pass.name)?.plugin : undefined;
  const message = error instanceof Error ? error.message : String(error);
  const suspect = owner?.mapStack
    ? owner
    : registry.plugins.find((plugin) => pluginFrames(cause, plugin).includes(' at '));
  if (suspect) return `in the plugin '${suspect.name}', ${message}\n${pluginFrames(cause, suspect)}`.trimEnd();
  return `${message}\nThis is a bug in passmill. PASSMILL_DEBUG=1 shows the stack trace to report it with.`;
}

/** `input` is the file that was being worked on, if any. */
export async function reportError(error: unknown, host: Host, input?: string): Promise<number> {
  if (error instanceof Answered) return 0;
  if (error instanceof ClosedPipe) return CLOSED_PIPE_STATUS;
  const message = error instanceof UserError ? error.reason : await crashMessage(error, host);
  const location = (error instanceof UserError && error.location) || { file: input ?? 'passmill', line: 0, column: 0 };
  const trace =
    host.env.PASSMILL_DEBUG && error instanceof Error
      ? `${(error.cause instanceof Error ? error.cause : error).stack}\n`
      : '';
  try {
    host.stderr.write(`${formatMessage('error', message, location)}\n${trace}`);
  } catch {
    // With standard error gone too, the status is all that is left.
  }
  return 1;
}
