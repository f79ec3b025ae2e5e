/** Compiles IR with `passmill llc`, validates the shader and runs it. */
import { runCommandLine } from 'passmill/host';
import { createToolkit } from '../../toolkit.ts';
import { type Binding, type Dispatch, runOnLavapipe } from './lavapipe.ts';
import { runPeer, spirvTool } from './peers.ts';
import { TRIPLE } from './shader-text.ts';

const toolkit = createToolkit();

export async function llc(ir: string, ...flags: string[]): Promise<Uint8Array> {
  const output: Uint8Array[] = [];
  let errors = '';
  const status = await runCommandLine(['llc', `-mtriple=${TRIPLE}`, '-filetype=obj', ...flags], {
    cwd: process.cwd(),
    env: process.env,
    ...toolkit,
    readStdin: () => Buffer.from(ir),
    stdout: { write: (data) => void output.push(Buffer.from(data)), isTerminal: false },
    stderr: { write: (data) => void (errors += data), isTerminal: false },
  });
  if (status) throw new Error(errors);
  return Buffer.concat(output);
}

/** A binary module that `spirv-val` accepts for Vulkan 1.3. */
export async function compileShader(ir: string, ...flags: string[]): Promise<Uint8Array> {
  const spirv = await llc(ir, ...flags);
  runPeer(spirvTool('spirv-val'), ['--target-env', 'vulkan1.3', '-'], spirv);
  return spirv;
}

export async function runShader(ir: string, job: Omit<Dispatch, 'spirv'>, ...flags: string[]) {
  runOnLavapipe({ ...job, spirv: await compileShader(ir, ...flags) });
}

export const storage = (binding: number, data: ArrayBufferView): Binding => ({ binding, kind: 'storage-buffer', data });
