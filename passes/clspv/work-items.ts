/**
 * Lowers the work-item functions. Vulkan has built-in variables for some. The host gives the rest as specialization
 * constants, or as push constants where it may split one range into several dispatches.
 *
 *   call i32 @_Z14get_local_sizej(i32 1)   ->   call i32 @__spirv_SpecConstant(i32 1, i32 1)
 *   call i32 @_Z12get_group_idj(i32 0)     ->   load of @__spirv_BuiltInWorkgroupId, lane 0
 */
import {
  Builder,
  builtinName,
  type CallInst,
  CFG,
  type Func,
  I32,
  int,
  type Module,
  type ModulePass,
  numberOf,
  type OptionsOf,
  pass,
  type Value,
  vectorType,
} from 'passmill';
import { rowOf } from '../opencl/builtins/site.ts';
import { builtInVariable, replaceNamed, rewriteCalls, spirvCall } from '../spirv/dialect.ts';
import { loadBuiltIn, markEntryPoint } from '../vulkan/interface.ts';
import { hasNonUniformGroups, LanguageOptions, WorkItemOptions } from './options.ts';
import { reflect, takeSpecId } from './reflection.ts';
import { requestPushConstant } from './requests.ts';

export const SIZE_VECTOR = vectorType(I32, 3);
const DIMENSIONS = [0, 1, 2];

/** In the order in which they lie, each at a multiple of 16 bytes. */
const PUSH_CONSTANTS = [
  'GlobalOffset',
  'EnqueuedLocalSize',
  'GlobalSize',
  'RegionOffset',
  'NumWorkgroups',
  'RegionGroupOffset',
] as const;
type PushConstant = (typeof PUSH_CONSTANTS)[number];

/** The specialization constants that follow the work-group size, with their defaults. */
const SPEC_CONSTANTS = { GlobalOffset: [0, 0, 0], WorkDim: [3], SubgroupMaxSize: [1] } as const;
type SpecConstant = keyof typeof SPEC_CONSTANTS;

export function requiredSize(kernel: Func): number[] | undefined {
  const node = kernel.getMetadata('reqd_work_group_size');
  return node && DIMENSIONS.map((at) => node.number(at) ?? 1);
}

/** What one module takes from its host. */
class Launch {
  readonly hasOffset: boolean;
  readonly pushesOffset: boolean;
  /** Each request, whose position is mended once all are known. */
  private readonly pushed = new Map<PushConstant, CallInst[]>();
  private readonly specIds = new Map<SpecConstant, number[]>();

  constructor(
    private readonly module: Module,
    readonly options: OptionsOf<typeof WorkItemOptions>,
    readonly isNonUniform: boolean,
    readonly hasFixedSizes: boolean,
  ) {
    this.hasOffset = options.globalOffset || options.pushesGlobalOffset;
    this.pushesOffset = options.pushesGlobalOffset || (this.hasOffset && isNonUniform);
  }

  reserve(name: PushConstant): CallInst[] {
    if (!this.pushed.has(name)) this.pushed.set(name, []);
    return this.pushed.get(name)!;
  }

  pushConstant(b: Builder, name: PushConstant, lane: number): Value {
    const call = requestPushConstant(b, 0, lane) as CallInst;
    this.reserve(name).push(call);
    return call;
  }

  specConstant(b: Builder, name: SpecConstant, lane = 0): Value {
    const defaults: readonly number[] = SPEC_CONSTANTS[name];
    const ids = this.specIds.get(name) ?? defaults.map(() => takeSpecId(this.module));
    this.specIds.set(name, ids);
    return spirvCall(b, 'SpecConstant', I32, [ids[lane], defaults[lane]]);
  }

  finish(): void {
    const { module, pushed } = this;
    PUSH_CONSTANTS.filter((name) => pushed.has(name)).forEach((name, position) => {
      for (const call of pushed.get(name)!) call.setOperand(0, int(I32, position));
      reflect(module, `PushConstant${name}`, 16 * position, 12);
    });
    if (!this.hasFixedSizes) reflect(module, 'SpecConstantWorkgroupSize', 0, 1, 2);
    for (const [name, ids] of this.specIds) reflect(module, `SpecConstant${name}`, ...ids);
  }
}

/** The values at one place in a kernel. */
class WorkItem {
  constructor(
    readonly b: Builder,
    readonly launch: Launch,
  ) {}

  builtIn(name: string, dimension: number): Value {
    const { b } = this;
    return b.load(I32, b.gep(SIZE_VECTOR, builtInVariable(b.module, name, SIZE_VECTOR), [0, dimension]));
  }

  localSize(dimension: number): Value {
    const { b, launch } = this;
    const fixed = launch.hasFixedSizes ? requiredSize(b.block.parent!) : undefined;
    return fixed ? int(I32, fixed[dimension]) : spirvCall(b, 'SpecConstant', I32, [dimension, 1]);
  }

  /** A value that the host pushes if work-groups may differ, since one dispatch then sees only a part of the range. */
  ofRange(name: PushConstant, dimension: number, ofDispatch: () => Value): Value {
    return this.launch.isNonUniform ? this.launch.pushConstant(this.b, name, dimension) : ofDispatch();
  }

  enqueuedLocalSize(dimension: number): Value {
    return this.ofRange('EnqueuedLocalSize', dimension, () => this.localSize(dimension));
  }

  globalSize(dimension: number): Value {
    return this.ofRange('GlobalSize', dimension, () =>
      this.b.mul(this.localSize(dimension), this.builtIn('NumWorkgroups', dimension)),
    );
  }

  globalOffset(dimension: number): Value {
    const { b, launch } = this;
    if (!launch.hasOffset) return int(I32, 0);
    if (launch.pushesOffset) return launch.pushConstant(b, 'GlobalOffset', dimension);
    return launch.specConstant(b, 'GlobalOffset', dimension);
  }

  globalId(dimension: number): Value {
    const { b, launch } = this;
    const id = this.builtIn('GlobalInvocationId', dimension);
    // The region's offset includes the global one, which hosts expect to find a place for all the same.
    if (launch.pushesOffset) launch.reserve('GlobalOffset');
    const offset = this.ofRange('RegionOffset', dimension, () => this.globalOffset(dimension));
    return numberOf(offset) === 0 ? id : b.add(offset, id);
  }

  groupId(dimension: number): Value {
    const id = this.builtIn('WorkgroupId', dimension);
    const offset = this.ofRange('RegionGroupOffset', dimension, () => int(I32, 0));
    return numberOf(offset) === 0 ? id : this.b.add(offset, id);
  }

  linear(id: (dimension: number) => Value, size: (dimension: number) => Value): Value {
    const { b } = this;
    const [[x, y, z], [width, height]] = [DIMENSIONS.map(id), DIMENSIONS.slice(0, 2).map(size)];
    return b.add(b.mul(b.add(b.mul(z, height), y), width), x);
  }
}

/** The functions that take a dimension, and what they give for one past the last. */
const BY_DIMENSION: Readonly<Record<string, readonly [(item: WorkItem, dimension: number) => Value, number]>> = {
  get_global_id: [(item, at) => item.globalId(at), 0],
  get_global_size: [(item, at) => item.globalSize(at), 1],
  get_global_offset: [(item, at) => item.globalOffset(at), 0],
  get_local_id: [(item, at) => item.builtIn('LocalInvocationId', at), 0],
  get_local_size: [(item, at) => item.localSize(at), 1],
  get_enqueued_local_size: [(item, at) => item.enqueuedLocalSize(at), 1],
  get_group_id: [(item, at) => item.groupId(at), 0],
  get_num_groups: [(item, at) => item.ofRange('NumWorkgroups', at, () => item.builtIn('NumWorkgroups', at)), 1],
};

const SCALARS: Readonly<Record<string, (item: WorkItem) => Value>> = {
  get_work_dim: ({ b, launch }) => (launch.options.workDim ? launch.specConstant(b, 'WorkDim') : int(I32, 3)),
  get_global_linear_id: (item) =>
    item.linear(
      (at) => (item.launch.hasOffset ? item.b.sub(item.globalId(at), item.globalOffset(at)) : item.globalId(at)),
      (at) => item.globalSize(at),
    ),
  get_local_linear_id: (item) =>
    item.linear(
      (at) => item.builtIn('LocalInvocationId', at),
      (at) => item.localSize(at),
    ),
  get_sub_group_size: ({ b }) => loadBuiltIn(b, 'SubgroupSize', I32),
  get_num_sub_groups: ({ b }) => loadBuiltIn(b, 'NumSubgroups', I32),
  get_sub_group_id: ({ b }) => loadBuiltIn(b, 'SubgroupId', I32),
  get_sub_group_local_id: ({ b }) => loadBuiltIn(b, 'SubgroupLocalInvocationId', I32),
  get_max_sub_group_size: ({ b, launch }) => launch.specConstant(b, 'SubgroupMaxSize'),
  get_enqueued_num_sub_groups(item) {
    const { b, launch } = item;
    const items = DIMENSIONS.map((at) => item.enqueuedLocalSize(at)).reduce((all, size) => b.mul(all, size));
    const width = launch.specConstant(b, 'SubgroupMaxSize');
    return b.binary('udiv', b.sub(b.add(items, width), 1), width);
  },
};

export const isWorkItemFunction = (name: string): boolean =>
  Object.hasOwn(BY_DIMENSION, name) || Object.hasOwn(SCALARS, name);

function lower(item: WorkItem, name: string, dimension: Value | undefined): Value {
  const { b } = item;
  if (!dimension) return SCALARS[name](item);
  const [read, outside] = BY_DIMENSION[name];
  const known = numberOf(dimension);
  if (known !== undefined) return known >= 0 && known < DIMENSIONS.length ? read(item, known) : int(I32, outside);
  const pick = (rest: Value, at: number): Value => b.select(b.icmp('eq', dimension, at), read(item, at), rest);
  return DIMENSIONS.reduce<Value>(pick, int(I32, outside));
}

function fitsSignature({ args, returnType }: Func, name: string): boolean {
  const takesDimension = args.length === 1 && args[0].type === I32;
  return (
    returnType.kind === 'int' &&
    Boolean(takesDimension ? rowOf(BY_DIMENSION, name) : !args.length && rowOf(SCALARS, name))
  );
}

@pass({
  name: 'clspv-work-items',
  summary: 'Lower the work-item functions, and make kernels entry points',
  inject: [WorkItemOptions, LanguageOptions],
  preserves: [CFG],
  role: 'lowering',
})
export class LowerWorkItems implements ModulePass {
  constructor(
    private readonly options: OptionsOf<typeof WorkItemOptions>,
    private readonly language: OptionsOf<typeof LanguageOptions>,
  ) {}

  runOnModule(module: Module): void {
    const kernels = module.definitions.filter((fn) => fn.isKernel);
    const isNonUniform = hasNonUniformGroups(this.language);
    const hasFixedSizes = !isNonUniform && kernels.every(requiredSize);
    const launch = new Launch(module, this.options, isNonUniform, hasFixedSizes);
    for (const fn of module.functions) {
      const name = builtinName(fn.name);
      if (!fn.isDeclaration || !isWorkItemFunction(name) || !fitsSignature(fn, name)) continue;
      rewriteCalls(fn, (call) => {
        const b = Builder.before(call);
        replaceNamed(call, b.resize(lower(new WorkItem(b, launch), name, call.args[0]), call.type));
      });
    }
    launch.finish();
    for (const kernel of kernels) markEntryPoint(kernel, hasFixedSizes ? requiredSize(kernel) : undefined);
  }
}
