/** Lets RUN lines call passmill's commands without starting a process. Each call gets its own registry and container. */
import { Console } from 'node:console';
import { Writable } from 'node:stream';
import { type Plugin, provide } from 'passmill';
import { API_VERSION, type Host, reportError, runCommandLine, UnderTest } from 'passmill/host';
import { run as runFileCheck } from '../filecheck/command.ts';
import type { Programs, Sink, Surroundings, Tool } from './programs.ts';

/** In a RUN line these mean the system's programs; passmill's are `passmill test` and `passmill diff`. */
const SYSTEM_PROGRAMS = new Set(['test', 'diff']);

/** Makes the pass manager verify after each pass, and check what each pass claims to preserve. */
export const TEST_CHECKS: Plugin = {
  name: 'test-checks',
  apiVersion: API_VERSION,
  provides: [provide(UnderTest, true)],
};

export function withTestChecks(host: Host): Host {
  const registry = host.registry.fork();
  registry.add(TEST_CHECKS);
  return { ...host, registry };
}

export function hostIn({ cwd, env, readStdin, stdout, stderr }: Surroundings, { registry, modules }: Host): Host {
  const stream = (write: Sink): Host['stdout'] => ({ write, isTerminal: false });
  return { cwd, env, readStdin, stdout: stream(stdout), stderr: stream(stderr), registry, modules };
}

export function inProcessTools(host: Host): Programs['find'] {
  const { catalog, plugins } = host.registry;
  const commands = new Set([
    ...catalog.flatMap((plugin) => Object.keys(plugin.commands ?? {})),
    ...plugins.flatMap((plugin) => plugin.commands ?? []).map(({ name }) => name),
  ]);
  // Half of all commands, and one that needs no config and no plugin.
  const fileCheck: Tool = (args, surroundings) => {
    const inner = hostIn(surroundings, host);
    return runFileCheck(args, inner).catch((error: unknown) => reportError(error, inner));
  };
  return (name) => {
    if (name === 'FileCheck') return fileCheck;
    if (name !== 'passmill' && (!commands.has(name) || SYSTEM_PROGRAMS.has(name))) return undefined;
    return (args, surroundings) =>
      withConsole(surroundings, () =>
        runCommandLine(name === 'passmill' ? args : [name, ...args], hostIn(surroundings, host)),
      );
  };
}

/** A plugin's `console.log` must reach the pipe, as it would from a process. */
async function withConsole(surroundings: Surroundings, action: () => Promise<number>): Promise<number> {
  const writable = (sink: Sink): Writable =>
    new Writable({
      write(chunk: Buffer, _, done): void {
        sink(chunk);
        done();
      },
    });
  const outer = globalThis.console;
  let inner: Console | undefined;
  globalThis.console = new Proxy(outer, {
    get: (_, method: keyof Console) =>
      (inner ??= new Console(writable(surroundings.stdout), writable(surroundings.stderr)))[method],
  });
  try {
    return await action();
  } finally {
    globalThis.console = outer;
  }
}
