const TAKEN = 2 ** 30;

/** Finds the positions in a range whose keys are under a limit, each in logarithmic time, with a tree of minima. */
export class RangeSearch {
  private readonly minima: number[] = [];
  private readonly leaves: number;
  private readonly taken: number[] = [];

  constructor(private readonly keys: readonly number[]) {
    const leaves = (this.leaves = 1 << (32 - Math.clz32(keys.length)));
    const { minima } = this;
    for (let at = -leaves; at < leaves; at++) minima.push(at >= 0 && at < keys.length ? keys[at] : TAKEN);
    for (let at = leaves - 1; at > 0; at--) minima[at] = Math.min(minima[2 * at], minima[2 * at + 1]);
  }

  /** Reports those from `low` up to but not including `high`. None is reported again until `restore`. */
  take(low: number, high: number, limit: number, report: (position: number) => void): void {
    for (let left = low + this.leaves, right = high + this.leaves; left < right; left >>= 1, right >>= 1) {
      if (left & 1) this.takeBelow(left++, limit, report);
      if (right & 1) this.takeBelow(--right, limit, report);
    }
  }

  restore(): void {
    while (this.taken.length) {
      const position = this.taken.pop()!;
      this.setKey(position, this.keys[position]);
    }
  }

  private takeBelow(at: number, limit: number, report: (position: number) => void): void {
    while (this.minima[at] < limit) {
      let leaf = at;
      while (leaf < this.leaves) leaf = this.minima[2 * leaf] < limit ? 2 * leaf : 2 * leaf + 1;
      const position = leaf - this.leaves;
      this.setKey(position, TAKEN);
      this.taken.push(position);
      report(position);
    }
  }

  private setKey(position: number, key: number): void {
    const { minima } = this;
    minima[position + this.leaves] = key;
    for (let at = (position + this.leaves) >> 1; at > 0; at >>= 1)
      minima[at] = Math.min(minima[2 * at], minima[2 * at + 1]);
  }
}
