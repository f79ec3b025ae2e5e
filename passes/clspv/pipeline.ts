/** From the IR that clang makes of OpenCL C to the IR that the SPIR-V writer takes for a shader. */
import { Module, option, options, pipeline, type Step } from 'passmill';
import { ConvertDialect } from '../generic/convert/dialect.ts';
import { AlwaysInline, Inline } from '../generic/inline.ts';
import { InstCombine } from '../generic/instcombine/instcombine.ts';
import { O2 } from '../generic/pipelines.ts';
import { SimplifyCfg } from '../generic/simplifycfg/simplifycfg.ts';
import { Sroa } from '../generic/sroa/sroa.ts';
import { HandleTypes } from '../opencl/handle-types.ts';
import { ResolveHandleChoices } from '../spirv/handle-choices.ts';
import { KeepFloatsExact } from '../vulkan/exact-floats.ts';
import { VulkanLegalize } from '../vulkan/pipelines.ts';
import { BindArguments } from './bind-arguments.ts';
import { EARLY_BUILTINS, LATE_BUILTINS } from './builtins/index.ts';
import { CheckCalls } from './check-calls.ts';
import { MarkCoherent } from './coherence.ts';
import { WidenBytes } from './widen-bytes.ts';
import { Workarounds } from './workarounds.ts';
import { ArgumentOptions } from './options.ts';
import { LowerImages } from './images.ts';
import { PrepareProgram } from './prepare.ts';
import { LowerPrintf } from './printf.ts';
import { MoveProgramData } from './program-data.ts';
import { VectorsOfThree } from './vectors-of-three.ts';
import { LowerWorkItems } from './work-items.ts';

export const LevelOptions = options({
  level: option.choice('O', ['0', '1', '2', '3', 's', 'z'], '2', 'How much to optimize, as in -O0'),
  disabled: option.switch('cl-opt-disable', 'The same as -O0'),
});

const required = (...steps: Step[]): Step => pipeline({ name: 'clspv-exposing', isRequired: true, steps });

/** Even without optimizing, images and pointers must come out of the variables that clang keeps them in. */
const UNOPTIMIZED: readonly Step[] = [required(Sroa, AlwaysInline, Sroa)];

/** A driver optimizes each shader again, so by default this only clears away what clang and inlining leave behind. */
const TIDY: readonly Step[] = [required(Sroa, Inline, Sroa), SimplifyCfg, InstCombine];

const OPTIMIZERS: Readonly<Record<string, readonly Step[]>> = { 0: UNOPTIMIZED, 3: [O2, ...UNOPTIMIZED] };

export const Clspv = pipeline({
  name: 'clspv-lowering',
  summary: 'All that passmill clspv runs after clang',
  inject: [Module, LevelOptions, ArgumentOptions],
  steps: (module, { level, disabled }, { hasBytes }) => [
    ...(module.dialect.pointers === 'typed' ? [{ pass: ConvertDialect, parameters: 'llvm-version=22' }] : []),
    HandleTypes,
    ...EARLY_BUILTINS,
    PrepareProgram,
    ...(OPTIMIZERS[disabled ? 0 : level] ?? TIDY),
    ResolveHandleChoices,
    LowerImages,
    LowerWorkItems,
    BindArguments,
    LowerPrintf,
    MoveProgramData,
    ...LATE_BUILTINS,
    CheckCalls,
    VectorsOfThree,
    KeepFloatsExact,
    MarkCoherent,
    VulkanLegalize,
    ...(hasBytes ? [] : [WidenBytes]),
    Workarounds,
  ],
});
