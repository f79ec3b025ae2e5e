/** The flags that make clang a front end for Vulkan, which turns OpenCL C into bitcode and does nothing else. */
import { option, options, UserError } from 'passmill';
import type { Request } from 'passmill/host';
import { LanguageOptions, LANGUAGES } from '../../passes/clspv/options.ts';

/** Switches that clang takes as they are. */
export const ClangOptions = options({
  noWarnings: option.switch('w', 'Print no warnings'),
  warningsAsErrors: option.switch('Werror', 'Treat warnings as errors'),
  singlePrecision: option.switch('cl-single-precision-constant', 'Treat floating-point constants as floats'),
  denormals: option.switch('cl-denorms-are-zero', 'Let denormal numbers be flushed to zero'),
  strictAliasing: option.switch('cl-strict-aliasing', 'Assume the strictest aliasing rules'),
  mad: option.switch('cl-mad-enable', 'Let a * b + c be computed with less precision'),
  signedZeros: option.switch('cl-no-signed-zeros', 'Ignore the sign of zero'),
  unsafeMath: option.switch('cl-unsafe-math-optimizations', 'Allow optimizations that break IEEE 754'),
  finiteMath: option.switch('cl-finite-math-only', 'Assume that there are no infinities or NaNs'),
  fastMath: option.switch('cl-fast-relaxed-math', 'All of the floating-point relaxations'),
});

export const FrontEndOptions = options({
  clang: option.string('clang', undefined, 'The clang to run; by default PASSMILL_CLANG, or else the newest', 'PATH'),
  language: option.choice('x', ['cl', 'ir'], 'cl', 'The input: OpenCL C, or LLVM IR that needs no clang'),
  defines: option.repeated('D', 'Define a macro', 'NAME[=VALUE]'),
  includes: option.repeated('I', 'Search this folder for headers', 'DIR'),
  architecture: option.choice('arch', ['spirv32', 'spirv64', 'spir', 'spir64'], 'spirv32', 'The width of size_t'),
  half: option.switch('fp16', 'Support cl_khr_fp16', true),
  double: option.switch('fp64', 'Support cl_khr_fp64', true),
  images: option.switch('images', 'Support images', true),
  features: option.list('enable-feature-macros', 'The optional features of OpenCL C 3.0 to enable'),
  armDot: option.switch('cl-arm-integer-dot-product', "Support Arm's integer dot products"),
});

const prefixed = (prefix: string, names: string): string[] => names.split(' ').map((name) => prefix + name);

const EXTENSIONS = [
  'cl_clang_storage_class_specifiers',
  ...prefixed(
    'cl_khr_',
    'byte_addressable_store depth_images extended_bit_ops integer_dot_product mipmap_image subgroups',
  ),
  ...['global_int32', 'local_int32', 'int64'].flatMap((kind) =>
    prefixed(`cl_khr_${kind}_`, 'base_atomics extended_atomics'),
  ),
  ...prefixed('cl_khr_subgroup_', 'ballot clustered_reduce extended_types non_uniform_arithmetic non_uniform_vote'),
  ...prefixed('cl_khr_subgroup_', 'rotate shuffle shuffle_relative'),
];
/** clspv's own loads of halves from a pointer to `uint` or `uint2`, in any address space. */
const PACKED_HALF_LOADS = [
  '__clspv_vloada_half2(n,p)=({ uint __packed = (p)[n]; vloada_half2(0, (const half *)&__packed); })',
  '__clspv_vloada_half4(n,p)=({ uint2 __packed = (p)[n]; vloada_half4(0, (const half *)&__packed); })',
];
const ARM_DOT_PRODUCTS = prefixed(
  'cl_arm_integer_dot_product_',
  'int8 accumulate_int8 accumulate_int16 accumulate_saturate_int8',
);
/** What OpenCL C 2.0 always has, and Vulkan can do. */
const FEATURES_OF_2 = prefixed(
  '__opencl_c_',
  'atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device atomic_scope_all_devices generic_address_space program_scope_global_variables read_write_images work_group_collective_functions',
);
const IMPOSSIBLE_FEATURES = prefixed('__opencl_c_', 'pipes device_enqueue');

function extensionsFor(request: Request): string[] {
  const { half, double, images, features } = request.get(FrontEndOptions);
  const refused = features.find((name) => !/^__opencl_c_\w+$/.test(name) || IMPOSSIBLE_FEATURES.includes(name));
  if (refused) throw new UserError(`-enable-feature-macros: '${refused}' is no feature that Vulkan can have`);
  const { device } = LANGUAGES[request.get(LanguageOptions).language];
  // From 3.0 on the extension and the feature must agree.
  const writesVolumes = device >= 300 ? features.includes('__opencl_c_3d_image_writes') : images;
  return [
    ...EXTENSIONS,
    ...features,
    ...(device === 200 ? FEATURES_OF_2 : []),
    ...(half ? ['cl_khr_fp16'] : []),
    ...(double ? ['cl_khr_fp64', '__opencl_c_fp64'] : []),
    ...(images ? ['__opencl_c_images'] : []),
    ...(writesVolumes ? ['cl_khr_3d_image_writes'] : []),
  ];
}

export const pointerBits = (request: Request): number =>
  request.get(FrontEndOptions).architecture.endsWith('64') ? 64 : 32;

export function clangArguments(request: Request): string[] {
  const { defines, includes, armDot, images } = request.get(FrontEndOptions);
  const { language } = request.get(LanguageOptions);
  const switches = request.get(ClangOptions);
  const internal = [
    '-disable-llvm-passes',
    '-disable-lifetime-markers',
    `-cl-ext=-all,+${extensionsFor(request).join(',+')}`,
  ];
  return [
    `--target=${pointerBits(request) === 64 ? 'spir64' : 'spir'}-unknown-unknown`,
    `-cl-std=${language}`,
    // At -O0 clang would leave out the bodies of inline functions. The line tables locate the errors of later passes.
    ...'-x cl -c -emit-llvm -O1 -fno-strict-aliasing -gline-tables-only -cl-kernel-arg-info -Wunused-parameter -o -'.split(
      ' ',
    ),
    ...internal.flatMap((flag) => ['-Xclang', flag]),
    request.host.stderr.isTerminal ? '-fcolor-diagnostics' : '-fno-color-diagnostics',
    ...Object.entries(ClangOptions.table).flatMap(([key, { flag }]) =>
      switches[key as keyof typeof switches] ? [`-${flag}`] : [],
    ),
    ...(images ? [] : ['-U__IMAGE_SUPPORT__']),
    ...[
      'VULKAN=100',
      ...PACKED_HALF_LOADS,
      `__OPENCL_VERSION__=${LANGUAGES[language].device}`,
      ...(armDot ? ARM_DOT_PRODUCTS : []),
      ...defines,
    ].map((macro) => `--define-macro=${macro}`),
    ...includes.map((folder) => `--include-directory=${folder}`),
  ];
}
