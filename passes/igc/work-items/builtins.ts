/** The builtins that tell a work-item where it is, and the implicit arguments that answer them. */
import type { CallInst, Module } from 'passmill';
import { callsTo } from '../opencl/support/calls.ts';
import { Implicit } from '../services/index.ts';

export interface WorkItemBuiltin {
  readonly id: number;
  /** For a builtin that takes a dimension, the name of the lane that is extracted. */
  readonly lane?: string;
}

const PREFIX = '__builtin_IB_';

/** In the order in which IGC lists their arguments. */
export const WORK_ITEM_BUILTINS: Readonly<Record<string, WorkItemBuiltin>> = {
  get_group_id: { id: Implicit.r0 },
  get_local_thread_id: { id: Implicit.r0 },
  get_global_offset: { id: Implicit.globalOffset, lane: 'globalOffset' },
  get_work_dim: { id: Implicit.workDim },
  get_num_groups: { id: Implicit.numGroups, lane: 'numGroups' },
  get_global_size: { id: Implicit.globalSize, lane: 'globalSize' },
  get_local_size: { id: Implicit.localSize, lane: 'localSize' },
  get_local_id_x: { id: Implicit.localIdX },
  get_local_id_y: { id: Implicit.localIdY },
  get_local_id_z: { id: Implicit.localIdZ },
  get_enqueued_local_size: { id: Implicit.enqueuedLocalSize, lane: 'enqueuedLocalSize' },
  get_stage_in_grid_origin: { id: Implicit.stageInGridOrigin, lane: 'grid_origin' },
  get_stage_in_grid_size: { id: Implicit.stageInGridSize, lane: 'grid_size' },
  get_sync_buffer: { id: Implicit.syncBuffer },
  get_assert_buffer: { id: Implicit.assertBuffer },
  get_region_group_size: { id: Implicit.regionGroupSize, lane: 'regionGroupSize' },
  get_region_group_wg_count: { id: Implicit.regionGroupCount },
  get_region_group_barrier_buffer: { id: Implicit.regionGroupBarrierBuffer },
};

export const LOCAL_IDS = [Implicit.localIdX, Implicit.localIdY, Implicit.localIdZ];

export function workItemCalls(module: Module): (WorkItemBuiltin & { call: CallInst; name: string })[] {
  return callsTo(module, new RegExp(`^${PREFIX}(${Object.keys(WORK_ITEM_BUILTINS).join('|')})$`)).map((call) => {
    const name = call.callee.name.slice(PREFIX.length);
    return { ...WORK_ITEM_BUILTINS[name], call, name };
  });
}
