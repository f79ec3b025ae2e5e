/** Small things that JavaScript lacks. */

export const gcd = (a: number, b: number): number => (b ? gcd(b, a % b) : Math.abs(a));

/** `range(3)` is `[0, 1, 2]`, and `range(2, 5)` is `[5, 6]`. */
export function range(length: number, first = 0): number[] {
  const numbers = Array<number>(length);
  for (let index = 0; index < length; index++) numbers[index] = first + index;
  return numbers;
}

/** Makes the value when it is first asked for. For tables that most runs never need. */
export function once<T extends object>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

export function sameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
