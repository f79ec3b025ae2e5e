/** Testing passes, and starting a plugin. */
import { definePlugin } from 'passmill';
import type { Command } from 'passmill/host';
import { LIT_COMMANDS } from './catalog.ts';

type Name = keyof typeof LIT_COMMANDS;

const LOADERS: Record<Name, () => Promise<Pick<Command, 'run'>>> = {
  test: () => import('./runner/command.ts'),
  FileCheck: () => import('./filecheck/command.ts'),
  'split-file': () => import('./split-file.ts'),
  not: () => import('./not.ts'),
  new: () => import('./new/command.ts'),
};

export default definePlugin({
  name: 'lit',
  apiVersion: 1,
  commands: Object.entries(LOADERS).map(([name, load]) => ({
    name,
    description: LIT_COMMANDS[name as Name],
    run: async (args, host) => (await load()).run(args, host),
  })),
});
