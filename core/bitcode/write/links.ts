/**
 * A body is encoded before the module's globals, constants and metadata are numbered, since passes may still add to
 * them. Each operand that depends on those numbers is left as a gap, with a note of what belongs in it.
 */
import type { Constant } from '../../ir/constants.ts';
import { MDNode, type Metadata } from '../../ir/metadata.ts';
import { UserError } from '../../ir/source.ts';
import { enlist } from './constant-lists.ts';
import { IntList } from './int-list.ts';
import { GAP_LIMIT, type RecordWriter } from './record-writer.ts';

/** A number is a position in the function's own metadata, and undefined is the function's first value. */
export type Target = Constant | Metadata | number | undefined;

export const enum Link {
  /** The target's number plus the addend. */
  absolute,
  /** How far the target lies behind the function's value at the addend. */
  relative,
  /** The same with a sign bit, for a phi. */
  signedRelative,
  /** The same for metadata, where it may be negative. */
  wrappingRelative,
}

/** A run of gaps. */
export interface Gaps {
  readonly firstGap: number;
  readonly endGap: number;
}

/** The number of the target that is the function's first value. */
export const FIRST_VALUE = 0;
const UNKNOWN = -1;

export class Links {
  private readonly targets: Target[] = [undefined];
  /** Of the targets that have no room for their numbers. */
  private readonly numbers = new Map<Target, number>();
  /** For each gap, the number of its target. */
  private readonly targetOfGap = new IntList();
  /** For each gap, the addend and the kind of link in one. */
  private readonly details = new IntList();

  constructor(private readonly out: RecordWriter) {}

  /** `target` is `FIRST_VALUE`, or a number that one of the next two methods gave. */
  add(link: Link, target: number, addend: number): void {
    this.out.addGap(link === Link.wrappingRelative);
    this.targetOfGap.push(target);
    this.details.push(addend * 4 + link);
  }

  toConstant(constant: Constant): number {
    return enlist(this.targets, constant);
  }

  toMetadata(target: Metadata | number): number {
    const { targets, numbers } = this;
    if (target instanceof MDNode) {
      // The number may be left over from another writer.
      if (target.linked >= targets.length || targets[target.linked] !== target)
        target.linked = targets.push(target) - 1;
      return target.linked;
    }
    let number = numbers.get(target);
    if (number === undefined) numbers.set(target, (number = targets.push(target) - 1));
    return number;
  }

  /** Each once, in the order of the gaps. */
  targetsIn(runs: readonly Gaps[]): Target[] {
    const { targets } = this;
    const numbers = this.targetOfGap.items;
    const isListed = new Uint8Array(targets.length);
    const found: Target[] = [];
    for (let run = 0; run < runs.length; run++) {
      for (let gap = runs[run].firstGap; gap < runs[run].endGap; gap++) {
        if (isListed[numbers[gap]] === 0) found.push(targets[numbers[gap]]);
        isListed[numbers[gap]] = 1;
      }
    }
    return found;
  }

  fill(runs: readonly Gaps[], idOf: (target: Target) => number): void {
    const { targets } = this;
    const [numbers, details] = [this.targetOfGap.items, this.details.items];
    const ids = new Int32Array(targets.length).fill(UNKNOWN);
    const firstValue = idOf(undefined);
    for (let run = 0; run < runs.length; run++) {
      for (let gap = runs[run].firstGap; gap < runs[run].endGap; gap++) {
        const link: Link = details[gap] & 3;
        const addend = details[gap] >> 2;
        let id = ids[numbers[gap]];
        if (id === UNKNOWN) id = ids[numbers[gap]] = idOf(targets[numbers[gap]]);
        const value =
          link === Link.absolute ? id + addend : (firstValue + addend - id) << (link === Link.signedRelative ? 1 : 0);
        if (value >= GAP_LIMIT)
          throw new UserError(`bitcode with more than ${GAP_LIMIT / 2} values or metadata nodes is not supported`);
        this.out.fill(gap, value);
      }
    }
  }
}
