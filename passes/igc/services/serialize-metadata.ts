/**
 * Writes `!IGCMetadata` from the model that passes have edited, with every field spelled out.
 *   !0 = !{!"ModuleMD"}  ->  !0 = !{!"ModuleMD", !1, !2, ...}
 *                            !1 = !{!"isPrecise", i1 false}
 */
import { CFG, type ModulePass, pass } from 'passmill';
import { IgcMetadata } from './metadata.ts';

@pass({
  name: 'igc-serialize-metadata',
  summary: 'Write !IGCMetadata with every field spelled out',
  inject: [IgcMetadata],
  preserves: [CFG],
  role: 'lowering',
})
export class SerializeMetadata implements ModulePass {
  constructor(private readonly metadata: IgcMetadata) {}

  runOnModule(): void {
    this.metadata.serialize();
  }
}
