/** What every run has: the text format, dominators, and the options of the standard instruments. */
import { Dominators } from '../analysis/dominators.ts';
import type { Module } from '../ir/module.ts';
import { ReadOptions } from '../ir/read-options.ts';
import { TEXT_FORMAT } from '../text/format.ts';
import { printModule } from '../text/print.ts';
import { verifyModule } from '../verify/module.ts';
import { Console } from './diagnostics.ts';
import { INSTRUMENT_OPTIONS } from './instruments/options.ts';
import { type ModulePass, pass } from './pass.ts';
import { API_VERSION, type LazyPlugin, type Plugin } from './plugin.ts';
import { Registry } from './registry.ts';

@pass({ name: 'verify', summary: 'Check that the IR is valid', role: 'inspection' })
class Verify implements ModulePass {
  runOnModule(module: Module): void {
    verifyModule(module);
  }
}

@pass({ name: 'print', summary: 'Print the module to standard error', role: 'inspection', inject: [Console] })
class Print implements ModulePass {
  constructor(private readonly console: Console) {}

  runOnModule(module: Module): void {
    this.console.err(printModule(module));
  }
}

const CORE: Plugin = {
  name: 'core',
  apiVersion: API_VERSION,
  passes: [Verify, Print],
  analyses: [Dominators],
  options: [...INSTRUMENT_OPTIONS, ReadOptions],
  formats: [TEXT_FORMAT],
};

/** A registry with core's own plugin, which loads those of the catalog on demand. */
export function createRegistry(catalog: readonly LazyPlugin[] = []): Registry {
  const registry = new Registry(catalog);
  registry.add(CORE);
  return registry;
}
