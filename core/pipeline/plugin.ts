import type { Command } from '../host/command.ts';
import type { AnalysisToken } from './analysis.ts';
import type { Format } from './format.ts';
import type { Instrument } from './instrumentation.ts';
import type { OptionGroup } from './options.ts';
import type { PassClass, Pipeline } from './pass.ts';
import type { Provider, ServiceClass } from './tokens.ts';

/** Goes up when a change to the public API breaks plugins. */
export const API_VERSION = 1;

/** What a plugin's file exports as its default. */
export interface Plugin {
  readonly name: string;
  /** The API version that the plugin was written for. */
  readonly apiVersion: number;
  /** The start of its passes' names, such as `'igc-'`. Users may leave it out where that is unambiguous. */
  readonly prefix?: string;
  readonly passes?: readonly PassClass[];
  /** Listed here, they can be printed with `-passes='print<name>'`. */
  readonly analyses?: readonly AnalysisToken[];
  readonly pipelines?: readonly Pipeline[];
  /** Services that it gives or replaces, and items for extension points. */
  readonly provides?: readonly Provider[];
  /** `@service` classes that every run constructs and hooks around its passes. */
  readonly instruments?: readonly ServiceClass<Instrument>[];
  /** Only needed for groups that nothing above injects, such as those that a format reads. */
  readonly options?: readonly OptionGroup[];
  readonly formats?: readonly Format[];
  readonly commands?: readonly Command[];
  /** @internal Set by the loader: the plugin's main file. */
  readonly file?: string;
  /** @internal Set by the loader: turns positions in the compiled plugin into positions in its source. */
  readonly mapStack?: (stack: string) => string;
}

/** Gives a plugin object its type. */
export const definePlugin = (plugin: Plugin): Plugin => plugin;

/** A plugin that is loaded only when something that it may hold is named. */
export interface LazyPlugin {
  /** It is tried first for names with this start. */
  readonly prefix?: string;
  /** Its commands, with a line for `--help`. */
  readonly commands?: Readonly<Record<string, string>>;
  /** The names and file extensions of its formats. */
  readonly formats?: readonly string[];
  /** Flags and passes that load it, although it says `hasNoPasses`. Its instruments then cost other runs nothing. */
  readonly names?: readonly string[];
  /** The name of an extension point that it adds to. */
  readonly contributesTo?: string;
  /** It holds nothing that is not listed here, so a search for another pass or flag need not load it. */
  readonly hasNoPasses?: boolean;
  load(): Promise<{ default: Plugin }>;
}
