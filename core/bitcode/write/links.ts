/**
 * A body is encoded before the module's globals, constants and metadata are numbered, since passes may still add to
 * them. Each operand that depends on those numbers is left as a gap, with a note of what belongs in it.
 */
import type { GlobalValue } from '../../ir/globals.ts';
import type { Metadata } from '../../ir/metadata.ts';
import { UserError } from '../../ir/source.ts';
import { type RecordWriter, GAP_LIMIT } from './record-writer.ts';

/** A number is a position in the function's own metadata, and undefined is the function's first value. */
export type Target = GlobalValue | Metadata | number | undefined;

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

export class Links {
  readonly targets: Target[] = [];
  /** The addend and the kind of link, in one. */
  private readonly details: number[] = [];

  constructor(private readonly out: RecordWriter) {}

  add(link: Link, target: Target, addend: number): void {
    this.out.addGap(link === Link.wrappingRelative);
    this.targets.push(target);
    this.details.push(addend * 4 + link);
  }

  fill(from: number, to: number, idOf: (target: Target) => number): void {
    const firstValue = idOf(undefined);
    for (let gap = from; gap < to; gap++) {
      const link: Link = this.details[gap] & 3;
      const addend = this.details[gap] >> 2;
      const id = idOf(this.targets[gap]);
      const value =
        link === Link.absolute ? id + addend : (firstValue + addend - id) << Number(link === Link.signedRelative);
      if (value >= GAP_LIMIT)
        throw new UserError(`bitcode with more than ${GAP_LIMIT / 2} values or metadata nodes is not supported`);
      this.out.fill(gap, value);
    }
  }
}
