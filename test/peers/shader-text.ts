/** Pieces of LLVM IR for the shaders of tests and benchmarks. */
export const TRIPLE = 'spirv-unknown-vulkan1.3-compute';

export const bufferType = (element: string) => `target("spirv.VulkanBuffer", [0 x ${element}], 12, 1)`;

/** Declares each intrinsic that the text calls, from the types in its first call. */
export function withDeclarations(ir: string): string {
  const declarations = new Map<string, string>();
  for (const [, result, name, args] of ir.matchAll(
    /call (?:(?:fast|afn) )?([^@\n]+) (@llvm\.[\w.]+)\((.*?)\)(?: \[.*)?$/gm,
  )) {
    const params = args.match(/(?:<[^>]*>|\([^)]*\)|\{[^}]*\}|[^,])+/g) ?? [];
    const types = params.map((param) => param.trim().replace(/ (align \d+ )?(<[^>]*>|\S+)$/, ''));
    if (!declarations.has(name))
      declarations.set(
        name,
        `declare ${result} ${name}(${types.join(', ')})${/wave|convergence|barrier/.test(name) ? ' convergent' : ''}`,
      );
  }
  return [ir, ...declarations.values()].join('\n');
}

/** `%name`, a pointer to an element of the storage buffer with this binding. */
export function bind(name: string, binding: number, element = 'i32', index = '0') {
  const [type, suffix] = [bufferType(element), element.replace(/\W/g, '_')];
  return `%${name}.handle = call ${type} @llvm.spv.resource.handlefrombinding.${suffix}(i32 0, i32 ${binding}, i32 1, i32 0, ptr @label)
  %${name} = call ptr addrspace(11) @llvm.spv.resource.getpointer.${suffix}(${type} %${name}.handle, i32 ${index})`;
}

/** A compute shader whose body starts with `%id`, the index of the thread. */
export const shader = (body: string, rest = '', threads = 8) =>
  withDeclarations(`define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="${threads},1,1" {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  ${body}
}
${rest}
@label = private constant [7 x i8] c"buffer\\00"`);
