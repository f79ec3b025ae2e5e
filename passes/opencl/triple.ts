import { type Module, UserError } from 'passmill';
import { parseVersion, type Version } from '../spirv/grammar.ts';
import type { SpirvTarget } from '../spirv/target.ts';

/** What a triple such as `spirv64v1.2-unknown-unknown` says. Throws for a module that is for another target. */
export function openclTriple(
  module: Module,
  target: SpirvTarget,
): { pointerBits: number; version: Version | undefined } {
  const fail = (message: string): UserError => new UserError(message, { file: module.id, line: 0, column: 0 });
  const [architecture, versionText] =
    /^(?:spir|spir64|spirv32|spirv64)(?:v(1\.\d))?(?=-|$)/.exec(module.triple || 'spir64') ?? [];
  if (!architecture) {
    throw fail(
      `InvalidTargetTriple: Expects spir-unknown-unknown or spir64-unknown-unknown. Actual target triple is ${module.triple}`,
    );
  }
  const version = parseVersion(versionText ?? '');
  if (version && version > (target.versionLimit ?? version))
    throw fail('TripleMaxVersionIncompatible: Triple version and maximum version are incompatible.');
  return {
    pointerBits: module.triple ? (architecture.includes('64') ? 64 : 32) : module.dataLayout.pointerBits(),
    version,
  };
}
