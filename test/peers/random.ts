/** Seeded whole numbers: each call of the result gives one below its argument. */
export function random(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
}
