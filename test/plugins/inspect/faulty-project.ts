import { readFileSync } from 'node:fs';
import { project } from '../lit/project.ts';

const input = (name: string) => readFileSync(new URL(`Inputs/${name}`, import.meta.url), 'utf8');

export const FAULTY = ['--load-pass-plugin', "it's faulty.ts"];
export const INPUT = 'größer als.ll';

/** A folder with a plugin of faulty passes and an input that they fail on. Both have awkward names. */
export const faultyProject = (files: Record<string, string> = {}) =>
  project({ [FAULTY[1]]: input('faulty.ts'), [INPUT]: input('divides.ll'), ...files });
