/** Finds passes, pipelines, options, formats and commands by name, loading plugins only as far as it must. */
import type { Command } from '../host/command.ts';
import { UserError } from '../ir/source.ts';
import type { AnalysisToken } from './analysis.ts';
import type { Format } from './format.ts';
import type { Option, OptionGroup } from './options.ts';
import { type PassClass, passInfo, type Pipeline } from './pass.ts';
import { API_VERSION, type LazyPlugin, type Plugin } from './plugin.ts';
import { type Dependency, type Token, tokenOf } from './tokens.ts';

export interface Registered {
  readonly step: PassClass | Pipeline;
  readonly plugin: Plugin;
}

/** The dependencies and all that they inject, however indirectly. */
function tokensWithin(dependencies: readonly Dependency[]): Token<unknown>[] {
  const tokens = new Set(dependencies.map(tokenOf));
  for (const token of tokens) for (const inner of token.inject) tokens.add(tokenOf(inner));
  return [...tokens];
}

/** Every option that the dependencies inject, however indirectly. */
export function optionsWithin(dependencies: readonly Dependency[]): Option<unknown>[] {
  return tokensWithin(dependencies).flatMap((token) => Object.values((token as Partial<OptionGroup>).table ?? {}));
}

export function dependenciesOf(plugin: Plugin): Dependency[] {
  return [
    ...[...(plugin.passes ?? []).map(passInfo), ...(plugin.pipelines ?? [])].flatMap(({ inject }) => inject ?? []),
    ...(plugin.provides ?? []).flatMap(({ useClass }) => useClass ?? []),
    ...(plugin.analyses ?? []),
    ...(plugin.instruments ?? []),
    ...(plugin.options ?? []),
  ];
}

const optionsOf = (plugin: Plugin): Option<unknown>[] => optionsWithin(dependenciesOf(plugin));

export class Registry {
  readonly plugins: Plugin[] = [];
  /** Passes and pipelines, by name and alias. */
  readonly steps = new Map<string, Registered>();
  readonly options = new Map<string, Option<unknown>>();
  private readonly unloaded: Set<LazyPlugin>;
  /** Shared with forks, each of which may add the same bundled plugin. */
  private optionsByPlugin = new WeakMap<Plugin, Option<unknown>[]>();

  constructor(readonly catalog: readonly LazyPlugin[] = []) {
    this.unloaded = new Set(catalog);
  }

  /** A copy, so that what one run adds stays with that run. */
  fork(): Registry {
    const copy = new Registry(this.catalog);
    copy.optionsByPlugin = this.optionsByPlugin;
    copy.plugins.push(...this.plugins);
    for (const [name, entry] of this.steps) copy.steps.set(name, entry);
    for (const [flag, option] of this.options) copy.options.set(flag, option);
    for (const lazy of this.catalog) if (!this.unloaded.has(lazy)) copy.unloaded.delete(lazy);
    return copy;
  }

  add(plugin: Plugin): void {
    if (this.plugins.includes(plugin)) return;
    if (plugin.apiVersion !== API_VERSION) {
      throw new UserError(
        `the plugin '${plugin.name}' states API version ${plugin.apiVersion}, but this passmill has version ${API_VERSION}. ` +
          `Update whichever is older, or set apiVersion: ${API_VERSION} once the plugin is ported.`,
      );
    }
    const passes = (plugin.passes ?? []).map(passInfo);
    for (const { name, aliases = [], class: step } of passes)
      for (const alias of [name, ...aliases]) this.addStep(alias, { step, plugin });
    for (const step of plugin.pipelines ?? []) this.addStep(step.name, { step, plugin });
    if (!this.optionsByPlugin.has(plugin)) this.optionsByPlugin.set(plugin, optionsOf(plugin));
    for (const option of this.optionsByPlugin.get(plugin)!) this.options.set(option.flag, option);
    this.plugins.push(plugin);
  }

  /** Makes the flags known that these dependencies inject. */
  addOptions(dependencies: readonly Dependency[]): void {
    for (const option of optionsWithin(dependencies)) this.options.set(option.flag, option);
  }

  private addStep(name: string, entry: Registered): void {
    const known = this.steps.get(name);
    if (known && known.step !== entry.step) {
      throw new UserError(
        `the plugins '${known.plugin.name}' and '${entry.plugin.name}' both have a pass named '${name}'. Rename one, for instance by giving it the plugin's name as a prefix.`,
      );
    }
    if (!known) this.steps.set(name, entry);
  }

  /** Loads the bundled plugins that `wanted` picks, one by one, until `done` says that it is enough. */
  private async load(wanted: (lazy: LazyPlugin) => boolean, done: () => unknown = () => false): Promise<void> {
    for (const lazy of [...this.unloaded].filter(wanted)) {
      if (done()) return;
      this.add((await lazy.load()).default);
      this.unloaded.delete(lazy);
    }
  }

  /** Loads every bundled plugin that may hold a pass or an option. */
  async loadAll(): Promise<void> {
    await this.load((lazy) => !lazy.hasNoPasses);
  }

  /** Loads the bundled plugins that contribute to what these dependencies inject. */
  async loadContributors(dependencies: readonly Dependency[]): Promise<void> {
    const labels = tokensWithin(dependencies).map(({ label }) => label);
    await this.load(({ contributesTo }) => contributesTo !== undefined && labels.includes(contributesTo));
  }

  /** Also loads those that wait for one of their names, so that every pass and option can be listed. */
  async loadForListing(): Promise<void> {
    await this.load((lazy) => !lazy.hasNoPasses || lazy.names !== undefined);
  }

  /** The options that bear on every command: core's, those of the bundled instruments, and those of the user's plugins. */
  async commonOptions(): Promise<Option<unknown>[]> {
    const instruments = await Promise.all(this.catalog.filter(({ names }) => names).map((lazy) => lazy.load()));
    const [core, ...others] = this.plugins;
    return [core, ...instruments.map((each) => each.default), ...others.filter(({ mapStack }) => mapStack)].flatMap(
      optionsOf,
    );
  }

  /** Loads plugins until one has a pass, pipeline or option of this name, or none is left. */
  async search(
    name: string,
    found: () => unknown = () => this.steps.has(name) || this.options.has(name),
  ): Promise<void> {
    await this.load(({ prefix, names }) => names?.includes(name) ?? (!!prefix && name.startsWith(prefix)), found);
    await this.load((lazy) => !lazy.hasNoPasses, found);
  }

  /** The pass or pipeline of this name, which may lack its plugin's prefix. */
  async findStep(name: string): Promise<PassClass | Pipeline | undefined> {
    await this.search(name, () => this.steps.has(name));
    const exact = this.steps.get(name);
    if (exact) return exact.step;
    const prefixes = new Set(this.plugins.flatMap(({ prefix }) => prefix ?? []));
    const candidates = [...prefixes].map((prefix) => prefix + name).filter((full) => this.steps.has(full));
    if (candidates.length > 1) throw new UserError(`'${name}' is ambiguous: it may be ${candidates.join(' or ')}`);
    return this.steps.get(candidates[0])?.step;
  }

  /** What the loaded plugins offer, by their names. A bundled family may come as several plugins of one name. */
  get families(): Pick<Required<Plugin>, 'name' | 'passes' | 'pipelines' | 'analyses'>[] {
    return [...new Set(this.plugins.map(({ name }) => name))].map((name) => {
      const parts = this.plugins.filter((plugin) => plugin.name === name);
      return {
        name,
        passes: parts.flatMap(({ passes = [] }) => passes),
        pipelines: parts.flatMap(({ pipelines = [] }) => pipelines),
        analyses: parts.flatMap(({ analyses = [] }) => analyses),
      };
    });
  }

  get analyses(): AnalysisToken[] {
    return this.plugins.flatMap((plugin) => plugin.analyses ?? []);
  }

  async findAnalysis(name: string): Promise<AnalysisToken | undefined> {
    const find = (): AnalysisToken | undefined => this.analyses.find((analysis) => analysis.name === name);
    await this.search(name, find);
    return find();
  }

  /** The formats that are loaded, those added last first. */
  get formats(): Format[] {
    return this.plugins.flatMap((plugin) => plugin.formats ?? []).reverse();
  }

  /** The format with this name or file extension. */
  async findFormat(key: string): Promise<Format | undefined> {
    await this.load((lazy) => lazy.formats?.includes(key) ?? false);
    return this.formats.find(({ name, extensions }) => name === key || extensions.includes(key));
  }

  /** The format whose magic number the bytes start with. */
  async detectFormat(bytes: Uint8Array): Promise<Format | undefined> {
    const find = (): Format | undefined => this.formats.find((format) => format.matches?.(bytes));
    await this.load((lazy) => lazy.formats !== undefined, find);
    return find();
  }

  async findCommand(name: string): Promise<Command | undefined> {
    await this.load((lazy) => Object.hasOwn(lazy.commands ?? {}, name));
    return this.plugins.flatMap((plugin) => plugin.commands ?? []).findLast((command) => command.name === name);
  }
}
