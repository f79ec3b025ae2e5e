/** Builtins that stand for an implicit argument, such as the default device queue. */
import { Builder, type CallInst, errorAt, type Module, numberOf } from 'passmill';
import { Implicit, type ImplicitArgs } from '../../services/index.ts';
import { callsTo } from './calls.ts';

/** From a builtin's name, without `__builtin_IB_`, to the id of its implicit argument. */
type Queries = Readonly<Record<string, number>>;

export const DEVICE_ENQUEUE_QUERIES: Queries = {
  get_default_device_queue: Implicit.defaultDeviceQueue,
  get_event_pool: Implicit.eventPool,
  get_max_workgroup_size: Implicit.maxWorkGroupSize,
  get_parent_event: Implicit.parentEvent,
  get_prefered_workgroup_multiple: Implicit.preferredWorkGroupMultiple,
  get_object_id: Implicit.objectId,
  get_block_simd_size: Implicit.blockSimdSize,
};

export const MOTION_ESTIMATION_QUERIES: Queries = {
  vme_mb_block_type: Implicit.vmeBlockType,
  vme_subpixel_mode: Implicit.vmeSubpixelMode,
  vme_sad_adjust_mode: Implicit.vmeSadAdjustMode,
  vme_search_path_type: Implicit.vmeSearchPathType,
};

const PREFIX = '__builtin_IB_';

/** A builtin with an argument has one implicit argument for each number that it is called with. */
function queryCalls(module: Module, queries: Queries): { call: CallInst; id: number; number: number | undefined }[] {
  return callsTo(module, new RegExp(`^${PREFIX}(${Object.keys(queries).join('|')})$`)).map((call) => {
    const { name } = call.callee;
    const number = numberOf(call.args[0]);
    if (call.argCount && number === undefined) throw errorAt(call, `the argument of ${name} must be a constant`);
    return { call, id: queries[name.slice(PREFIX.length)], number };
  });
}

export function listQueries(module: Module, queries: Queries, implicitArgs: ImplicitArgs): void {
  for (const { call, id, number } of queryCalls(module, queries)) implicitArgs.add(call.func!, id, number);
}

export function resolveQueries(module: Module, queries: Queries, implicitArgs: ImplicitArgs, listedBy: string): void {
  for (const { call, id, number } of queryCalls(module, queries))
    call.replaceWith(
      Builder.before(call).reinterpret(implicitArgs.valueOf(call.func!, id, listedBy, number), call.type),
    );
}
