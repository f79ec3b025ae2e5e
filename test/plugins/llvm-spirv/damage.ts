/** Damages a SPIR-V module so that it mostly still fits the grammar, and so gets past the decoder. */
import { instructions } from '../../../passes/spirv/grammar.ts';

const HEADER_WORDS = 5;
const OPCODES = instructions.all().map(({ value }) => value);

export function damage(words: Uint32Array, random: (limit: number) => number): Uint8Array {
  const body: number[][] = [];
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16)
    body.push([...words.subarray(at, at + (words[at] >>> 16))]);
  const anyOf = <T>(list: readonly T[]) => list[random(list.length)];
  // Small numbers are ids and enumerants.
  const anyWord = () => (random(8) ? random(words[3]) : anyOf([0, 1, 64, 0xffff, 2 ** 31, 2 ** 32 - 1]));
  for (let count = 1 + random(2); count > 0; count--) {
    // The preamble is the same in all modules.
    const at = Math.max(random(body.length), random(body.length));
    const inst = body[at];
    const replaceWord = () => (inst[1 + random(inst.length - 1)] = anyWord());
    anyOf([
      replaceWord,
      replaceWord,
      replaceWord,
      replaceWord,
      () => (inst[0] = random(2) ? OPCODES[random(380)] : (inst[0] & 0xffff) + random(9) - 4),
      () => (inst[0] = random(4) ? OPCODES[random(200)] : anyOf(OPCODES)),
      () => (inst.length > 1 && random(2) ? inst.pop() : inst.push(anyWord())),
      () => body.splice(random(2) ? random(body.length) : body.length, 0, ...body.splice(at, 1)),
      () => body.splice(at, 1),
    ])();
  }
  const encoded = body.flatMap(([first, ...rest]) => [((rest.length + 1) << 16) | (first & 0xffff), ...rest]);
  return new Uint8Array(Uint32Array.from([...words.subarray(0, HEADER_WORDS), ...encoded]).buffer);
}
