/** What the uniformity analysis knows about OpenCL, SPIR-V, AMD and NVIDIA builtins. The lanes are those of one sub-group. */
import { builtinName, GlobalVariable, type UniformityRule, type UniformityVerdict } from 'passmill';
import { Access, callAccess } from 'passmill/low-level';

const LAUNCH_BUILTINS =
  'WorkDim|GlobalSize|GlobalOffset|WorkgroupSize|EnqueuedWorkgroupSize|NumWorkgroups|WorkgroupId|SubgroupSize|SubgroupMaxSize|NumSubgroups|NumEnqueuedSubgroups|SubgroupId';
const MATH =
  'a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow[nr]?|r?sqrt|cbrt|hypot|f?(abs|min|max)|fma|mad(24)?|mul(24|_hi)|fmod|floor|ceil|round|rint|trunc|' +
  'copysign|sign|clamp|mix|step|smoothstep|dot|cross|length|distance|normalize|divide|recip|select|bitselect|any|all|isnan|isinf|isfinite|clz|popcount|rotate|convert_\\w+';

/** A call that is not listed is divergent. */
const CALLS: readonly (readonly [RegExp, UniformityVerdict])[] = [
  [/^get_(work_dim|global_size|global_offset|(enqueued_)?local_size|num_groups|group_id)$/, 'operands'],
  [/^get_((max_)?sub_group_size|(enqueued_)?num_sub_groups|sub_group_id|image_\w+)$/, 'operands'],
  [/^(sub|work)_group_(all|any|broadcast(_first)?|ballot|reduce_\w+)$/, 'uniform'],
  [new RegExp(`^__spirv_BuiltIn(${LAUNCH_BUILTINS})$`), 'operands'],
  [/^llvm\.amdgcn\.(readfirstlane|ballot|workgroup\.id|dispatch\.|kernarg\.segment\.ptr|implicitarg\.ptr)/, 'uniform'],
  [/^llvm\.nvvm\.read\.ptx\.sreg\.(ntid|n?ctaid|warpsize)/, 'uniform'],
];
const PURE_MATH = new RegExp(`^(native_|half_|fast_|__spirv_ocl_)?(${MATH})$`);
const LAUNCH_VARIABLE = new RegExp(`^__spirv_BuiltIn(${LAUNCH_BUILTINS})$`);

export const builtinUniformity: UniformityRule = (value) => {
  if (value instanceof GlobalVariable) return LAUNCH_VARIABLE.test(value.name) ? 'uniform' : undefined;
  if (!value.is('call') || !value.calledFunction?.isDeclaration) return undefined;
  const name = builtinName(value.callee.name);
  if (callAccess(value) === Access.none && PURE_MATH.test(name)) return 'operands';
  return CALLS.find(([pattern]) => pattern.test(name))?.[1];
};
