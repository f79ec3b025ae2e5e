/** IR from inside Intel's compiler. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PEERS } from './peers.ts';

/** Ten of darktable's programs that ocloc compiles quickly. */
export const DARKTABLE_PROGRAMS =
  'atrous bloom blurs bspline demosaic_other highpass liquify negadoctor rgblevels sharpen'.split(' ');

export interface Dumps {
  readonly before: string;
  readonly after: string;
}

/** The module just before and just after IGC's ResolveSampledImageBuiltins. */
export function dumpDarktable(program: string): Dumps {
  const sources = join(PEERS, 'darktable');
  const folder = mkdtempSync(join(tmpdir(), 'passmill-ocloc-'));
  try {
    const args = [
      'compile',
      '-q',
      '-file',
      join(sources, `${program}.cl`),
      '-options',
      `-I ${sources}`,
      '-device',
      'tgllp',
    ];
    const env = { ...process.env, IGC_ShaderDumpEnableAll: '1', IGC_DumpToCustomDir: folder };
    execFileSync('ocloc', args, { cwd: folder, env });
    const dumps = readdirSync(folder)
      .filter((name) => name.includes('_Unify_after_'))
      .sort();
    const position = dumps.findIndex((name) => name.includes('ResolveSampledImageBuiltins'));
    const [before, after] = dumps
      .slice(position - 1, position + 1)
      .map((name) => readFileSync(join(folder, name), 'utf8'));
    return { before, after };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
