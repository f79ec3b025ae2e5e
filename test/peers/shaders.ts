/** Compiles IR with `passmill llc`, validates the shader and runs it. */
import { createRegistry } from 'passmill';
import { runCommandLine } from 'passmill/host';
import { BUNDLED } from '../../bundled.ts';
import { type Binding, type Dispatch, runOnLavapipe } from './lavapipe.ts';
import { runPeer, spirvTool } from './peers.ts';

export const TRIPLE = 'spirv-unknown-vulkan1.3-compute';

const registry = createRegistry(BUNDLED);

/** A binary module that `spirv-val` accepts for Vulkan 1.3. */
export async function compileShader(ir: string, ...flags: string[]): Promise<Uint8Array> {
  const output: Uint8Array[] = [];
  let errors = '';
  const status = await runCommandLine(['llc', `-mtriple=${TRIPLE}`, '-filetype=obj', ...flags], {
    cwd: process.cwd(),
    env: process.env,
    registry,
    readStdin: () => Buffer.from(ir),
    stdout: { write: (data) => void output.push(Buffer.from(data)), isTerminal: false },
    stderr: { write: (data) => void (errors += data), isTerminal: false },
  });
  if (status) throw new Error(errors);
  const spirv = Buffer.concat(output);
  runPeer(spirvTool('spirv-val'), ['--target-env', 'vulkan1.3', '-'], spirv);
  return spirv;
}

export async function runShader(ir: string, job: Omit<Dispatch, 'spirv'>, ...flags: string[]) {
  runOnLavapipe({ ...job, spirv: await compileShader(ir, ...flags) });
}

export const storage = (binding: number, data: ArrayBufferView): Binding => ({ binding, kind: 'storage-buffer', data });

export const bufferType = (element: string) => `target("spirv.VulkanBuffer", [0 x ${element}], 12, 1)`;

/** Declares each intrinsic that the text calls, from the types in its first call. */
export function withDeclarations(ir: string): string {
  const declarations = new Map<string, string>();
  for (const [, result, name, args] of ir.matchAll(
    /call (?:(?:fast|afn) )?([^@\n]+) (@llvm\.[\w.]+)\((.*?)\)(?: \[.*)?$/gm,
  )) {
    const params = args.match(/(?:<[^>]*>|\([^)]*\)|\{[^}]*\}|[^,])+/g) ?? [];
    const types = params.map((param) => param.trim().replace(/ (align \d+ )?(<[^>]*>|\S+)$/, ''));
    if (!declarations.has(name)) declarations.set(name, `declare ${result} ${name}(${types.join(', ')})`);
  }
  return [ir, ...declarations.values()].join('\n');
}

/** `%name`, a pointer to the start of the storage buffer with this binding. */
export function bind(name: string, binding: number, element = 'i32') {
  const [type, suffix] = [bufferType(element), element.replace(/\W/g, '_')];
  return `%${name}.handle = call ${type} @llvm.spv.resource.handlefrombinding.${suffix}(i32 0, i32 ${binding}, i32 1, i32 0, ptr null)
  %${name} = call ptr addrspace(11) @llvm.spv.resource.getpointer.${suffix}(${type} %${name}.handle, i32 0)`;
}

/** A compute shader whose body starts with `%id`, the index of the thread. */
export const shader = (body: string, rest = '', threads = 8) =>
  withDeclarations(`define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="${threads},1,1" {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  ${body}
}
${rest}`);
