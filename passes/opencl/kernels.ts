/**
 * Makes kernels fit to be entry points, and restates what OpenCL's metadata says in SPIR-V's terms.
 *
 *   define spir_kernel void @k() !reqd_work_group_size !{i32 8, i32 8, i32 1}
 *     ->   !spirv.ExecutionMode = !{!{ptr @k, i32 17, i32 8, i32 8, i32 1}}
 */
import {
  type Block,
  Builder,
  errorAt,
  Flag,
  Func,
  type Instruction,
  type MDNode,
  memberCount,
  type Module,
  type ModulePass,
  option,
  options,
  type OptionsOf,
  pass,
  stripPointerCasts,
  tuple,
} from 'passmill';
import { addExecutionMode, childNodes, decorate, literalNode } from '../spirv/dialect.ts';
import {
  Capability,
  Decoration,
  ExecutionMode,
  FunctionParameterAttribute,
  SourceLanguage,
} from '../spirv/enums.generated.ts';
import { SpirvTarget } from '../spirv/target.ts';
import { FLOAT_CONTROL, floatControlDecorations } from './float-controls.ts';
import { encodeTypeHint, SIZE_ATTRIBUTES, STRUCTOR_LISTS } from './kernel-attributes.ts';
import { openclTriple } from './triple.ts';

const FEATURES: Readonly<Record<string, Capability>> = {
  cl_khr_fp16: Capability.Float16,
  cl_doubles: Capability.Float64,
  cl_images: Capability.ImageBasic,
};
const QUALIFIERS: Readonly<Record<string, readonly number[]>> = {
  volatile: [Decoration.Volatile],
  restrict: [Decoration.FuncParamAttr, FunctionParameterAttribute.NoAlias],
};

export const KernelOptions = options({
  contraction: option.choice(
    'spirv-fp-contract',
    ['on', 'off', 'fast'],
    'on',
    'Let drivers fuse products and sums: where the IR allows, never, or always',
  ),
});

/** SPIR-V cannot call an entry point, so the callers and the kernel share a body. */
function separateBody(kernel: Func): void {
  const callers = kernel.callers;
  const body = kernel.module.addFunction(`${kernel.name}.body`, kernel.functionType, {
    callingConv: 'spir_func',
    linkage: 'internal',
    attributes: kernel.attributes,
    before: kernel,
  });
  body.takeBodyFrom(kernel);
  kernel.args.forEach((arg, index) => {
    body.args[index].name = arg.name;
    arg.replaceAllUsesWith(body.args[index]);
  });
  body.setMetadata('dbg', kernel.getMetadata('dbg'));
  kernel.setMetadata('dbg', undefined);
  const b = Builder.atEnd(kernel.addBlock('entry'));
  b.call(body, kernel.args, { attributes: kernel.attributes });
  b.ret();
  for (const call of callers) Object.assign(call, { callee: body, callingConv: body.callingConv });
}

/** A compiler that lets a sum fuse with a product says so with `llvm.fmuladd` or a flag. Any operand may turn out a product. */
function forbidsFusing(inst: Instruction): boolean {
  if (inst.is('fadd', 'fsub')) return !inst.hasFlag(Flag.contract);
  // Nothing is known of a function from another module.
  return (
    inst.is('call') && inst.calledFunction?.isDeclaration !== false && !/^(_Z|__|llvm\.|printf$)/.test(inst.callee.name)
  );
}

function holdsUnfusable(block: Block): boolean {
  for (let inst = block.first; inst; inst = inst.next) if (forbidsFusing(inst)) return true;
  return false;
}

/** The functions in which fusing would change a result, with all that call them. */
function unfusable(module: Module): Set<Func> {
  const found = new Set(module.definitions.filter((fn) => fn.blocks.some(holdsUnfusable)));
  for (const fn of found) for (const call of fn.callers) found.add(call.func!);
  return found;
}

function restateAttributes(kernel: Func): void {
  for (const [name, mode, count] of SIZE_ATTRIBUTES) {
    const sizes = kernel.getMetadata(name);
    if (sizes) addExecutionMode(kernel, mode, ...Array.from({ length: count }, (_, index) => sizes.number(index) ?? 1));
  }
  const hint = kernel.getMetadata('vec_type_hint')?.value(0);
  if (hint) addExecutionMode(kernel, ExecutionMode.VecTypeHint, encodeTypeHint(hint.type));

  const qualifiers = kernel.getMetadata('kernel_arg_type_qual');
  const given = childNodes(kernel.getMetadata('spirv.ParameterDecorations'));
  const lists = kernel.args.map(({ index, type }) => {
    const words = type.kind === 'pointer' ? (qualifiers?.string(index)?.split(' ') ?? []) : [];
    if (!words.length) return childNodes(given[index]);
    return [
      ...Object.keys(QUALIFIERS)
        .filter((word) => words.includes(word))
        .map((word) => literalNode(...QUALIFIERS[word])),
      ...childNodes(given[index]),
    ];
  });
  if (lists.some((list) => list.length))
    kernel.setMetadata('spirv.ParameterDecorations', tuple(lists.map((list) => tuple(list))));
}

function restateFloatControl(fn: Func): void {
  const control = fn.attributes.fn.get(FLOAT_CONTROL)?.value;
  for (const [decoration, ...operands] of control ? floatControlDecorations(Number(control)) : [])
    decorate(fn, decoration, ...operands);
}

/** SPIR 1.2 lists kernels in `!opencl.kernels`, each with nodes that start with an attribute's name. */
function adoptKernelList(module: Module): void {
  for (const node of module.namedMetadata.get('opencl.kernels') ?? []) {
    const kernel = node.value(0) && stripPointerCasts(node.value(0)!);
    if (!(kernel instanceof Func)) continue;
    for (const attribute of childNodes(node))
      kernel.setMetadata(attribute.string(0) ?? 'opencl.attribute', tuple(attribute.items.slice(1) as MDNode[]));
  }
  module.setNamedMetadata('opencl.kernels', undefined);
}

function restateSource(module: Module): void {
  const first = (name: string): MDNode | undefined => module.namedMetadata.get(name)?.[0];
  const strings = (name: string): string[] =>
    module.namedMetadata.get(name)?.flatMap(({ items }) => items.filter((item) => typeof item === 'string')) ?? [];
  const cxx = first('opencl.cxx.version');
  const version = cxx ?? first('opencl.ocl.version');
  const number = version ? (version.number(0) ?? 1) * 100_000 + (version.number(1) ?? 0) * 1000 : 0;
  const language = cxx ? SourceLanguage.CPP_for_OpenCL : version ? SourceLanguage.OpenCL_C : SourceLanguage.Unknown;
  if (!first('spirv.Source')) module.setNamedMetadata('spirv.Source', [literalNode(language, number)]);

  const extensions = new Set([...strings('spirv.SourceExtension'), ...strings('opencl.used.extensions')]);
  if (extensions.size)
    module.setNamedMetadata(
      'spirv.SourceExtension',
      [...extensions].map((name) => literalNode(name)),
    );
  for (const feature of [
    ...extensions,
    ...strings('opencl.used.optional.core.features').flatMap((text) => text.split(' ')),
  ]) {
    if (Object.hasOwn(FEATURES, feature)) module.addNamedMetadata('spirv.Capability', literalNode(FEATURES[feature]));
  }
}

@pass({
  name: 'opencl-kernels',
  summary: "Make kernels entry points, and restate OpenCL's metadata for SPIR-V",
  inject: [SpirvTarget, KernelOptions],
  role: 'lowering',
})
export class PrepareKernels implements ModulePass {
  constructor(
    private readonly target: SpirvTarget,
    private readonly options: OptionsOf<typeof KernelOptions>,
  ) {}

  runOnModule(module: Module): void {
    this.target.inputVersion = openclTriple(module, this.target).version ?? this.target.inputVersion;
    adoptKernelList(module);
    restateSource(module);
    this.restateStructors(module);
    for (const node of module.namedMetadata.get('spirv.Extension') ?? [])
      this.target.inherited.add(node.string(0) ?? '');
    if (this.target.allowsExtension('SPV_INTEL_float_controls2')) module.definitions.forEach(restateFloatControl);
    const { contraction } = this.options;
    const exact = contraction === 'on' ? unfusable(module) : undefined;
    for (const kernel of module.definitions.filter((fn) => fn.isKernel)) {
      if (kernel.returnType.kind !== 'void') throw errorAt(kernel, `the kernel @${kernel.name} must return void`);
      restateAttributes(kernel);
      if (exact?.has(kernel) ?? contraction === 'off') addExecutionMode(kernel, ExecutionMode.ContractionOff);
      if (kernel.callers.length) separateBody(kernel);
    }
  }

  private restateStructors(module: Module): void {
    for (const [name, mode] of STRUCTOR_LISTS) {
      const list = module.getVariable(name);
      for (let index = 0; list && index < memberCount(list.valueType); index++) {
        const entry = list.initializer?.member(index)?.member(1);
        const fn = entry && stripPointerCasts(entry);
        if (!(fn instanceof Func)) continue;
        if (this.target.maxVersion < 0x10100)
          throw errorAt(fn, 'Feature requires SPIR-V 1.1 or greater: Initializer/Finalizer Execution Mode');
        fn.callingConv = 'spir_kernel';
        addExecutionMode(fn, mode);
      }
      list?.erase();
    }
  }
}
