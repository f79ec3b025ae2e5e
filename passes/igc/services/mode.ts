import { service } from 'passmill';

/** Tells the `igc_opt` command, which keeps that tool's habits, from every other way to run these passes. */
@service({ name: 'igc-mode' })
export class IgcMode {
  readonly isIgcOpt: boolean = false;
}
