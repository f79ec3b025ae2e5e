/**
 * Replaces each device-side enqueue query by its implicit argument.
 *   call @__builtin_IB_get_event_pool()  ->  %deviceEnqueueEventPool
 */
import { type Module, type ModulePass, pass } from 'passmill';
import { ImplicitArgs } from '../services/index.ts';
import { DEVICE_ENQUEUE_QUERIES, resolveQueries } from './support/queries.ts';

@pass({
  name: 'igc-device-enqueue-func-resolution',
  summary: 'Replace device-side enqueue queries by implicit arguments',
  role: 'lowering',
  inject: [ImplicitArgs],
  after: ['igc-device-enqueue-func-analysis', 'igc-add-implicit-args'],
})
export class DeviceEnqueueResolution implements ModulePass {
  constructor(private readonly implicitArgs: ImplicitArgs) {}

  runOnModule(module: Module): void {
    resolveQueries(module, DEVICE_ENQUEUE_QUERIES, this.implicitArgs, 'igc-device-enqueue-func-analysis');
  }
}
