/** A long list of integers. An array would take twice the memory, and be copied far more often as it grows. */
export class IntList {
  /** It may be longer than the list. */
  items = new Int32Array(1);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) this.grow();
    this.items[this.length++] = value;
  }

  private grow(): void {
    const larger = new Int32Array(8 * this.length);
    larger.set(this.items);
    this.items = larger;
  }
}
