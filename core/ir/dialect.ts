/** Which LLVM a module is written for. Readers infer it from what they meet, and writers follow it. */
export class Dialect {
  pointers: 'typed' | 'opaque' = 'opaque';
  /** Until LLVM 8, unnamed blocks and arguments were written without their numbers, and could not be read with them. */
  omitsNumbers = false;
  private oldest = 14;
  private pinned: number | undefined = undefined;

  /** The oldest LLVM from 14 on that reads all that was met so far, unless a version was pinned. */
  get version(): number {
    return this.pinned ?? Math.max(this.oldest, this.pointers === 'opaque' ? 15 : 14);
  }

  /** Notes a construct that first appeared in `version`. */
  require(version: number): void {
    if (version > this.oldest) this.oldest = version;
  }

  /** Fixes the version, and with it how writers spell things. It converts nothing. */
  pin(version: number): void {
    this.pinned = version;
    this.omitsNumbers = false;
  }
}
