import { type Attribute, AttributeSet } from '../../ir/attributes.ts';
import type { Word } from './words.ts';

/** How an attribute or a group is spelled. */
type Key = Word | string | number;

/** A sequence of attributes, and those that one more leads to. Calls and parameters repeat the same few endlessly. */
export class AttributePath {
  private lastKey: Key = '';
  private last: AttributePath | undefined = undefined;
  private known: AttributeSet | undefined;
  private readonly longer = new Map<Key, AttributePath>();

  constructor(
    private readonly groups: ReadonlyMap<number, AttributeSet>,
    private readonly shorter?: AttributePath,
    /** The last attribute, or the number of a group. */
    private readonly step?: Attribute | number,
  ) {
    this.known = shorter ? undefined : AttributeSet.EMPTY;
  }

  /** Groups stand at the end of a file, so ask only then if the path may hold one. As in LLVM, an undefined group is empty. */
  get set(): AttributeSet {
    return this.known ?? this.collect();
  }

  private collect(): AttributeSet {
    const steps = [this.step!];
    for (let path = this.shorter!; path.shorter; path = path.shorter) steps.push(path.step!);
    const groupOf = (step: number): AttributeSet => this.groups.get(step) ?? AttributeSet.EMPTY;
    if (steps.length === 1 && typeof steps[0] === 'number') return (this.known = groupOf(steps[0]));
    const attributes = steps.reverse().flatMap((step) => (typeof step === 'number' ? groupOf(step).items : step));
    return (this.known = AttributeSet.from(attributes));
  }

  follow(key: Key): AttributePath | undefined {
    if (key === this.lastKey) return this.last;
    const path = this.longer.get(key);
    if (path === undefined) return undefined;
    this.lastKey = key;
    return (this.last = path);
  }

  extend(key: Key, step: Attribute | number): AttributePath {
    const path = new AttributePath(this.groups, this, step);
    this.longer.set(key, path);
    return path;
  }
}
