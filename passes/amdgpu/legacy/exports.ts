/** `llvm.SI.export` and `llvm.SI.packf16`. */
import { bool, FLOAT, HALF, I32, int, type Value, vectorType, VOID } from 'passmill';
import type { LegacyCall } from './call.ts';

const FIRST_VALUE = 5;

/** `(enable, validMask, done, target, compressed, x, y, z, w)` */
export function upgradeExport(call: LegacyCall): Value {
  call.expect(FIRST_VALUE + 4, 0);
  // A compressed export takes four halves from its first two values.
  const [name, type, positions] = call.flag(4, 'compr')
    ? ['exp.compr', vectorType(HALF, 2), [0, 1]]
    : ['exp', FLOAT, [0, 1, 2, 3]];
  const args = [
    int(I32, call.immediate(3, 'target')),
    int(I32, call.immediate(0, 'enable mask')),
    ...positions.map((position) => call.argument(FIRST_VALUE + position, type, 'value')),
    bool(call.flag(2, 'done')),
    bool(call.flag(1, 'vm')),
  ];
  return call.emit(name, [type], VOID, args, []);
}

export function upgradePack(call: LegacyCall): Value {
  call.expect(2, 1);
  const args = [0, 1].map((index) => call.argument(index, FLOAT, 'value'));
  return call.emit('cvt.pkrtz', [], vectorType(HALF, 2), args, ['readnone']);
}
