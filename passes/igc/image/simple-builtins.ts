/** The builtins that become one intrinsic with the same arguments. Names are given without `__builtin_IB_`. */

type Row = readonly [name: string, intrinsic: string];

/** `$1` in an intrinsic's name stands for the first group of its pattern. */
const compile = (rows: readonly Row[]): (readonly [RegExp, string])[] =>
  rows.map(([name, intrinsic]) => [new RegExp(`^__builtin_IB_${name}$`), intrinsic]);

export const LLVM_BUILTINS = compile([
  ['frnd_pi', 'ceil'],
  ['frnd_ni', 'floor'],
  ['frnd_zi', 'trunc'],
  ['native_(cos|sin|exp2|log2)[fh]', '$1'],
  ['native_sqrt[fhd]', 'sqrt'],
  ['native_powrf', 'pow'],
  ['popcount_1u(?:8|16|32)', 'ctpop'],
  ['fmah?', 'fma'],
  ['(?:[fd]max|HMAX)', 'maxnum'],
  ['(?:[fd]min|HMIN)', 'minnum'],
]);

const ELEMENT = '_(?:ub|uw|dw|uq)';
const VECTOR = '_uint[248]';

/** Each also has a form for phases that are held in a vector, whose intrinsic's name ends in V. */
const MESSAGE_PHASE_ROWS: readonly Row[] = [
  ['create_message_phases', 'createMessagePhases'],
  ['create_message_phases_no_init', 'createMessagePhasesNoInit'],
  ['(get|set)_message_phase', '$1MessagePhase'],
  [`(get|set)_message_phase${ELEMENT}`, '$1MessagePhaseX'],
  [`broadcast_message_phase${ELEMENT}`, 'broadcastMessagePhase'],
  [`simd_get_message_phase${ELEMENT}`, 'simdGetMessagePhase'],
  [`simd_set_message_phase${ELEMENT}`, 'simdSetMessagePhase'],
];

export const GENISA_BUILTINS = compile([
  // Conversions and arithmetic
  ['frnd_ne', 'ROUNDNE'],
  ['(?:ftoh|dtoh|dtof)_(rt[npz])', 'ftof.$1'],
  ['dto(u?i)(?:8|16|32|64)_(rt[npe])', 'fto$1.$2'],
  ['(u?i)tof(?:p64)?_(rt[npz])', '$1tof.$2'],
  ['(mul|add)_rtz_f(?:32|64)', '$1.rtz'],
  ['fma_(rt[znp])_f(?:32|64)', 'fma.$1'],
  ['ieee_sqrt', 'IEEE.Sqrt'],
  ['ieee_sqrt_rm', 'IEEE.Sqrt.rm'],
  ['ieee_divide(?:_f64)?', 'IEEE.Divide'],
  ['ieee_divide_rm', 'IEEE.Divide.rm'],
  ['(tanh|sigm)[fh]', '$1'],
  ['(bfi|ibfe|ubfe|bfrev)', '$1'],
  ['bfn_i(?:16|32)', 'bfn'],
  ['dp4a_([su][su])', 'dp4a.$1'],
  ['shfl_idx4_to_fp(?:8|16)', 'ShflIdx4'],
  ['shfl_idx4_to_fp(?:8|16)_\\d+', 'ShflIdx4Vec'],
  ['shfl_idx4_to_fp(?:8|16)_packed', 'ShflIdx4Packed'],
  ['shfl_idx4_to_fp(?:8|16)_\\d+_packed', 'ShflIdx4VecPacked'],
  ['shfl_idx4_lut', 'ShflIdx4Lut'],
  ['sub_group_MaxReduce', 'sub.group.MaxReduce'],
  // Synchronization
  ['thread_group_barrier', 'threadgroupbarrier'],
  ['thread_group_barrier_(signal|wait)', 'threadgroupbarrier.$1'],
  ['flush_sampler_cache', 'flushsampler'],
  ['typedmemfence', 'typedmemoryfence'],
  ['system_memfence', 'systemmemoryfence'],
  // The hardware's state
  ['((?:hw_thread|hw_tile|hw_engine|slice|subslice|logical_subslice|dual_subslice|eu|eu_thread)_id)', '$1'],
  ['(eu_thread_pause|source_value|movflag|movcr|assume_uniform|software_exception)', '$1'],
  ['((?:en|dis)able_ieee_exception_trap)', '$1'],
  ['(get|set)_sr0', '$1SR0'],
  ['read_cycle_counter', 'cycleCounter'],
  ['set_dbg_register', 'SetDebugReg'],
  ['simd_lane_id', 'simdLaneId'],
  ['get_stack_pointer', 'getStackPointer'],
  ['get_stack_size_per_thread', 'getStackSizePerThread'],
  ['hdc_uncompressed_write_uchar', 'HDCuncompressedwrite'],
  // Video
  ...MESSAGE_PHASE_ROWS,
  ...MESSAGE_PHASE_ROWS.map(([name, intrinsic]): Row => [name + VECTOR, `${intrinsic}V`]),
  ['set_message_phase_legacy', 'setMessagePhase.legacy'],
  [`set_message_phase_legacy${ELEMENT}`, 'setMessagePhaseX.legacy'],
  ['extract_mv_and_sad', 'extractMVAndSAD'],
  ['cmp_sads', 'cmpSADs'],
  ['simdMediaRegionCopy', 'simdMediaRegionCopy'],
  ['va_erode_64x4', 'vaErode'],
  ['va_dilate_64x4', 'vaDilate'],
  ['va_minmaxfilter_16x4_SLM', 'vaMinMaxFilter'],
  ['va_convolve_16x4_SLM', 'vaConvolve'],
  ['va_convolve_(16x[14])', 'vaConvolveGRF.$1'],
  ['va_minmax', 'vaMinMax'],
  ['va_centroid', 'vaCentroid'],
  ['va_boolcentroid', 'vaBoolCentroid'],
  ['va_boolsum', 'vaBoolSum'],
]);

export function intrinsicFor(builtin: string, rows: readonly (readonly [RegExp, string])[]): string | undefined {
  const row = rows.find(([name]) => name.test(builtin));
  return row && builtin.replace(row[0], row[1]).replaceAll('_', '.');
}
