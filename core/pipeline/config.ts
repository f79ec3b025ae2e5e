import type { Plugin } from './plugin.ts';

/** What `passmill.config.ts` exports as its default. */
export interface Config {
  /** Paths that start at the config's folder, npm packages, or imported plugins. */
  readonly plugins?: readonly (string | Plugin)[];
  /** Named pipelines, each written as for `-passes=`. */
  readonly pipelines?: Readonly<Record<string, string>>;
  /** Defaults for `passmill test` and `litTests`. */
  readonly test?: {
    readonly features?: readonly string[];
    readonly substitutions?: Readonly<Record<string, string>>;
    /** In seconds. */
    readonly timeout?: number;
  };
}

/** Gives a config object its type. */
export const defineConfig = (config: Config): Config => config;
