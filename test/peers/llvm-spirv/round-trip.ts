/** Takes IR to SPIR-V and back, by passmill's reader or by llvm-spirv's, and runs IR that is for SPIR on this machine. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { optimize } from '../../../index.ts';
import { runPeer, spirvTool } from '../peers.ts';

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'passmill-spirv-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const compileOpencl = (source: string | Uint8Array, ...flags: string[]) =>
  runPeer(
    'clang-22',
    ['-target', 'spirv64', '-w', '-S', '-emit-llvm', '-x', 'cl', ...flags, '-', '-o', '-'],
    source,
  ).toString();

/** Throws unless spirv-val accepts the result. */
export async function toSpirv(ir: string | Uint8Array, flags: Record<string, string> = {}): Promise<Uint8Array> {
  const { bytes } = await optimize(ir, { format: 'spirv', flags });
  runPeer(spirvTool('spirv-val'), ['-'], bytes);
  return bytes;
}

export const readByPassmill = async (spirv: Uint8Array, environment = 'CL1.2') =>
  (await optimize(spirv, { flags: { 'spirv-target-env': environment } })).text;

/** Bitcode for LLVM 15, with typed pointers. */
export function readByTranslator(spirv: Uint8Array, folder: string, ...flags: string[]): Buffer {
  const [input, output] = [join(folder, 'in.spv'), join(folder, 'out.bc')];
  writeFileSync(input, spirv);
  runPeer('llvm-spirv-15', ['-r', ...flags, input, '-o', output]);
  return readFileSync(output);
}

export const disassemble = (bitcode: Uint8Array) => runPeer('llvm-dis-22', ['-o', '-'], bitcode).toString();

const forHost = (ir: string) =>
  ir.replace(/^target (triple|datalayout).*$/gm, '').replace(/ spir_(func|kernel)\b/g, '');

/** Returns a function that runs a module with `driver`, which holds `main`, and with the builtins of builtins.cl. */
export function hostRunner(folder: string, driver: string): (ir: string, seconds?: number) => string {
  const extras = [
    compileOpencl(readFileSync(new URL('builtins.cl', import.meta.url)), '-cl-no-stdinc', '-O1'),
    driver,
  ].map((ir, index) => {
    const path = join(folder, `extra${index}.ll`);
    writeFileSync(path, forHost(ir));
    return `-extra-module=${path}`;
  });
  return (ir, seconds = 60) =>
    runPeer('timeout', [String(seconds), 'lli-22', '-O0', ...extras], forHost(ir)).toString();
}
