/**
 * Lists an implicit argument for each device-side enqueue query that a function makes.
 *   call @__builtin_IB_get_event_pool()  ->  the same, and deviceEnqueueEventPool in the function's list
 */
import { type Module, type ModulePass, pass } from 'passmill';
import { ImplicitArgs } from '../services/index.ts';
import { DEVICE_ENQUEUE_QUERIES, listQueries } from './support/queries.ts';

@pass({
  name: 'igc-device-enqueue-func-analysis',
  summary: 'List the implicit arguments that device-side enqueue needs',
  role: 'lowering',
  inject: [ImplicitArgs],
})
export class DeviceEnqueueAnalysis implements ModulePass {
  constructor(private readonly implicitArgs: ImplicitArgs) {}

  runOnModule(module: Module): void {
    listQueries(module, DEVICE_ENQUEUE_QUERIES, this.implicitArgs);
  }
}
