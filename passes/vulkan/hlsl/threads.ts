/** Thread and group ids, barriers, and what only a pixel shader can do. */
import {
  type Builder,
  type CallInst,
  errorAt,
  FLOAT,
  I32,
  int,
  numberOf,
  type Value,
  vector,
  vectorType,
  VOID,
  withScalar,
  zero,
} from 'passmill';
import { spirvCall } from '../../spirv/dialect.ts';
import { MemorySemantics, Scope } from '../../spirv/enums.generated.ts';
import type { Expansion } from '../../spirv/expansions.ts';
import { isEntryPoint, loadBuiltIn, localSizeOf } from '../interface.ts';
import { resizeFloat } from '../math.ts';
import type { Intrinsics } from './signatures.ts';

const TRIPLE = vectorType(I32, 3);

type Triple = (b: Builder, call: CallInst) => Value;

const builtIn =
  (name: string): Triple =>
  (b) =>
    loadBuiltIn(b, name, TRIPLE);

/** Vulkan has no input for it: it is a constant of the entry point. */
const groupSize: Triple = (_, call) => {
  const size = localSizeOf(call.func!);
  if (!size) throw errorAt(call, 'the size of the work-group is known only in an entry point');
  return vector(size.map((count) => int(I32, count)));
};

/** `beyond` is the answer for a dimension after the third. */
const dimension =
  (triple: Triple, beyond: number): Expansion =>
  (b, [index], call) => {
    const known = numberOf(index);
    if (known !== undefined && known > 2) return int(call.type, beyond);
    const lane = b.extractElement(triple(b, call), index);
    return b.resize(known === undefined ? b.select(b.icmp('ult', index, 3), lane, int(I32, beyond)) : lane, call.type);
  };

const scalar = (name: string): Intrinsics[string] => ['w', (b) => loadBuiltIn(b, name, I32)];

/** A library may hold these for a pixel shader that links it. */
const forPixels =
  (expand: Expansion): Expansion =>
  (b, args, call) => {
    if (b.module.functions.some(isEntryPoint))
      throw errorAt(call, `@${call.callee.name} cannot be used in a compute shader`);
    return expand(b, args, call);
  };

/** Derivatives are of 32-bit floats only. */
const derivative = (name: string): Intrinsics[string] => [
  'ff',
  forPixels((b, [x], { type }) => {
    const single = withScalar(type, FLOAT);
    return resizeFloat(b, spirvCall(b, name, single, [resizeFloat(b, x, single)]), type);
  }),
];

const GROUP_MEMORY = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory;

export const THREAD_INTRINSICS: Intrinsics = {
  'thread.id': ['nw', dimension(builtIn('GlobalInvocationId'), 0)],
  'thread.id.in.group': ['nw', dimension(builtIn('LocalInvocationId'), 0)],
  'group.id': ['nw', dimension(builtIn('WorkgroupId'), 0)],
  'num.workgroups': ['nw', dimension(builtIn('NumWorkgroups'), 1)],
  'workgroup.size': ['nw', dimension(groupSize, 1)],
  'global.size': ['nw', dimension((b, call) => b.mul(builtIn('NumWorkgroups')(b, call), groupSize(b, call)), 1)],
  'global.offset': ['nw', (_, __, { type }) => zero(type)],
  'flattened.thread.id.in.group': scalar('LocalInvocationIndex'),
  'subgroup.size': scalar('SubgroupSize'),
  'subgroup.max.size': scalar('SubgroupSize'),
  'wave.get.lane.count': scalar('SubgroupSize'),
  'num.subgroups': scalar('NumSubgroups'),
  'subgroup.id': scalar('SubgroupId'),
  'subgroup.local.invocation.id': scalar('SubgroupLocalInvocationId'),
  'group.memory.barrier.with.group.sync': [
    'v',
    (b) => spirvCall(b, 'ControlBarrier', VOID, [Scope.Workgroup, Scope.Workgroup, GROUP_MEMORY]),
  ],
  discard: ['v', forPixels((b) => spirvCall(b, 'DemoteToHelperInvocation', VOID, []))],
  ddx: derivative('DPdx'),
  ddy: derivative('DPdy'),
  'ddx.coarse': derivative('DPdxCoarse'),
  'ddy.coarse': derivative('DPdyCoarse'),
  'ddx.fine': derivative('DPdxFine'),
  'ddy.fine': derivative('DPdyFine'),
  fwidth: derivative('Fwidth'),
};
