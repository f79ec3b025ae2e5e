/**
 * Moves what an OpenCL front end says about kernels and build options into `!igc.functions` and `!IGCMetadata`. It reads
 * both the attachments of today's front ends and SPIR 1.2's `!opencl.kernels`.
 *   define spir_kernel void @k() !reqd_work_group_size !{i32 8, i32 1, i32 1}  ->  !{!"threadGroupSize", 8, 1, 1}
 *   !opencl.compiler.options = !{!{!"-cl-mad-enable"}}                         ->  !{!"MadEnable", i1 true}
 */
import {
  Diagnostics,
  Func,
  MDNode,
  type Metadata,
  type Module,
  type ModulePass,
  pass,
  tuple,
  type Type,
} from 'passmill';
import { FunctionKind, type FunctionMetadata, IgcFunctions, IgcMetadata, Platform } from '../services/index.ts';

const DIMENSIONS = {
  reqd_work_group_size: 'threadGroupSize',
  work_group_size_hint: 'threadGroupSizeHint',
  intel_reqd_workgroup_walk_order: 'workGroupWalkOrder',
} as const;

const ARGUMENT_TEXTS = {
  kernel_arg_access_qual: 'm_OpenCLArgAccessQualifiers',
  kernel_arg_type: 'm_OpenCLArgTypes',
  kernel_arg_base_type: 'm_OpenCLArgBaseTypes',
  kernel_arg_type_qual: 'm_OpenCLArgTypeQualifiers',
  kernel_arg_name: 'm_OpenCLArgNames',
} as const;

/** Each may also start with `-cl` or `-ze`. */
const BUILD_OPTIONS = {
  '-denorms-are-zero': ['DenormsAreZero'],
  '-bf-tf-denorms-are-zero': ['BFTFDenormsAreZero'],
  '-fp32-correctly-rounded-divide-sqrt': ['CorrectlyRoundedDivSqrt'],
  '-opt-disable': ['OptDisable'],
  '-mad-enable': ['MadEnable'],
  '-no-signed-zeros': ['NoSignedZeros'],
  '-unsafe-math-optimizations': ['UnsafeMathOptimizations'],
  '-finite-math-only': ['FiniteMathOnly'],
  '-fast-relaxed-math': ['FastRelaxedMath', 'RelaxedBuiltins'],
  '-relaxed-builtins': ['FastRelaxedMath', 'RelaxedBuiltins'],
  '-match-sincospi': ['MatchSinCosPi'],
  '-g': ['DashGSpecified'],
} as const;

const CONSUMED = `opencl.kernels opencl.compiler.options opencl.compiler.ext.options opencl.enable.FP_CONTRACT
  opencl.spir.version opencl.ocl.version opencl.used.extensions opencl.used.optional.core.features`.split(/\s+/);

const INTEGER_NAMES: Record<number, string> = { 8: 'uchar', 16: 'ushort', 32: 'uint', 64: 'ulong' };

/** IGC reports every integer hint as unsigned. */
const hintName = (type: Type): string =>
  (type.scalar.kind === 'int' ? INTEGER_NAMES[type.scalar.bits] : type.scalar) +
  (type.kind === 'vector' ? String(type.length) : '');

type Properties = ReadonlyMap<string | undefined, MDNode>;

function kernelsOf(module: Module): Map<Func, Properties> {
  const kernels = new Map<Func, Properties>();
  for (const row of module.namedMetadata.get('opencl.kernels') ?? []) {
    const kernel = row.value(0);
    const nodes = row.items.filter((item) => item instanceof MDNode);
    if (kernel instanceof Func)
      kernels.set(kernel, new Map(nodes.map((node) => [node.string(0), tuple(node.items.slice(1) as Metadata[])])));
  }
  for (const fn of module.functions) {
    if (fn.callingConv === 'spir_kernel' && !kernels.has(fn))
      kernels.set(fn, new Map(fn.attachments.map(({ kind, node }) => [kind, node])));
  }
  return kernels;
}

function translateKernel(properties: Properties, entry: FunctionMetadata): void {
  for (const [name, field] of Object.entries(DIMENSIONS)) {
    const node = properties.get(name);
    if (node) entry[field] = { dim0: node.number(0) ?? 1, dim1: node.number(1) ?? 1, dim2: node.number(2) ?? 1 };
  }
  for (const [name, field] of Object.entries(ARGUMENT_TEXTS)) {
    const node = properties.get(name);
    if (node) entry[field] = node.items.map((_, index) => node.string(index) ?? '');
  }
  const spaces = properties.get('kernel_arg_addr_space');
  if (spaces) entry.m_OpenCLArgAddressSpaces = spaces.items.map((_, index) => spaces.number(index) ?? 0);
  const hint = properties.get('vec_type_hint')?.value(0);
  if (hint) entry.vecTypeHint = hintName(hint.type);
  entry.requiredSubGroupSize = properties.get('intel_reqd_sub_group_size')?.number(0) ?? entry.requiredSubGroupSize;
}

@pass({
  name: 'igc-spir-metadata-translation',
  summary: "Move OpenCL's kernel metadata and build options into IGC's tables",
  role: 'lowering',
  inject: [IgcFunctions, IgcMetadata, Platform, Diagnostics],
})
export class SpirMetadataTranslation implements ModulePass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly metadata: IgcMetadata,
    private readonly platform: Platform,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule(module: Module): void {
    for (const [kernel, properties] of kernelsOf(module)) {
      const entry = this.metadata.of(kernel);
      translateKernel(properties, entry);
      this.functions.set(kernel, FunctionKind.kernel);
      if (properties.has('intel_reqd_sub_group_size')) this.checkSubGroupSize(kernel, entry.requiredSubGroupSize);
    }
    this.translateOptions(module);
    for (const name of CONSUMED) module.setNamedMetadata(name, undefined);
  }

  private checkSubGroupSize(kernel: Func, size: number): void {
    if (![8, 16, 32].includes(size)) this.diagnostics.error('Unsupported required sub group size', kernel);
    else if (size < this.platform.minSimdWidth) {
      const message = `Kernel compiled with required subgroup size ${size}, which is unsupported on this platform`;
      this.diagnostics.error(message, kernel);
    }
  }

  private translateOptions({ namedMetadata }: Module): void {
    const { compOpt, extensions } = this.metadata.module;
    const wordsOf = (name: string): string[] =>
      namedMetadata.get(name)?.[0]?.items.filter((item) => typeof item === 'string') ?? [];
    const given = new Set(wordsOf('opencl.compiler.options').map((word) => word.replace(/^-(cl|ze)/, '')));
    for (const [option, fields] of Object.entries(BUILD_OPTIONS))
      if (given.has(option)) for (const field of fields) compOpt[field] = true;
    if (namedMetadata.has('opencl.enable.FP_CONTRACT')) compOpt.MadEnable = true;
    if (wordsOf('igc.spirv.extensions').includes('SPV_INTEL_bindless_images')) extensions.spvINTELBindlessImages = true;
  }
}
