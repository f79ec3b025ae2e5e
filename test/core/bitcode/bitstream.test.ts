import fc from 'fast-check';
import { expect, it } from 'vitest';
import { BlockId, Encoding, Entry } from '../../../core/bitcode/codes.ts';
import { BitReader, Step } from '../../../core/bitcode/read/bit-reader.ts';
import { BitWriter } from '../../../core/bitcode/write/bit-writer.ts';
import { framed } from '../../../core/bitcode/write/frame.ts';
import { RecordWriter } from '../../../core/bitcode/write/record-writer.ts';
import { defineAbbreviation, STYLES } from '../../../core/bitcode/write/styles.ts';

const seeded = { seed: 1, numRuns: 300 };
const upTo = (bits: number) => fc.nat(bits).chain((width) => fc.noBias(fc.bigInt(0n, 2n ** BigInt(width) - 1n)));

/** The records of the first block with this id, each with its code first. */
function recordsIn(bytes: Uint8Array, id: BlockId, start: number) {
  const r = new BitReader(bytes, 'in.bc');
  r.position = start;
  for (;;) {
    if (r.next() !== Step.subBlock) continue;
    if (r.blockId === id) break;
    if (r.blockId === BlockId.blockInfo) r.readBlockInfo();
    else r.enter();
  }
  r.enter();
  const records: bigint[][] = [];
  for (let code: number; (code = r.next()) !== Step.endBlock;)
    records.push([BigInt(code), ...Array.from({ length: r.count }, () => r.takeBig())]);
  return records;
}

it('reads back records of any length, with gaps among their operands', () => {
  const operand = fc.oneof(
    fc.record({ value: upTo(32), as: fc.constantFrom('plain', 'long gap') }),
    fc.record({ value: upTo(64), as: fc.constant('long') }),
    fc.record({ value: upTo(28), as: fc.constant('gap') }),
  );
  const operands = fc.oneof(fc.array(operand), fc.array(operand, { minLength: 29, maxLength: 34 }));
  const property = fc.property(fc.array(fc.tuple(fc.nat(66), operands)), (records) => {
    const out = new RecordWriter();
    out.enter(STYLES.body);
    for (const [code, list] of records) {
      for (const { value, as } of list) {
        if (as === 'plain') out.add(Number(value));
        else if (as === 'long') out.addLong(value);
        else out.addGap(as === 'long gap');
      }
      out.record(code);
    }
    out.leave();
    const gaps = records.flatMap(([, list]) => list.filter(({ as }) => as.endsWith('gap')));
    gaps.forEach(({ value }, gap) => out.fill(gap, Number(value)));
    const file = Buffer.concat(framed('test', [out.bytes()], new Uint8Array()));
    expect(recordsIn(file, BlockId.function, 32)).toEqual(
      records.map(([code, list]) => [BigInt(code), ...list.map(({ value }) => value)]),
    );
  });
  fc.assert(property, seeded);
});

it('reads fields of every width, up to the last byte of the file', () => {
  const field = fc
    .tuple(fc.constantFrom(Encoding.fixed, Encoding.vbr), fc.noBias(fc.integer({ min: 2, max: 31 })))
    .chain(([encoding, width]) =>
      upTo(encoding === Encoding.fixed ? width : 31).map((value) => ({ encoding, width, value })),
    );
  const property = fc.property(fc.array(field), (fields) => {
    const out = new BitWriter();
    out.enter(BlockId.types, 3);
    defineAbbreviation(out, [
      [Encoding.literal, 7],
      ...fields.map(({ encoding, width }) => [encoding, width] as const),
    ]);
    out.entry(Entry.firstAbbreviation);
    for (const { encoding, width, value } of fields) {
      if (encoding === Encoding.fixed) out.fixed(Number(value), width);
      else out.vbr(Number(value), width);
    }
    out.leave();
    expect(recordsIn(out.bytes, BlockId.types, 0)).toEqual([[7n, ...fields.map(({ value }) => value)]]);
  });
  fc.assert(property, seeded);
});
