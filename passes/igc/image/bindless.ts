/** A bindless image's handle points at its surface state. Its properties follow that, and then its sampler. */
import { type Builder, byteArray, I32, I64, int, textToBytes, type Value } from 'passmill';
import { callGenIsa, type Regkeys } from '../services/index.ts';

const SURFACE_STATE_BYTES = 64;
const SIZE_SYMBOL = '__INTEL_SURFACE_STATE_SIZE';

/** The bytes in `count` surface states, as an i64. The driver may be left to patch the size in. */
export function surfaceStates(count: 1 | 2, builder: Builder, regkeys: Regkeys): Value {
  if (!regkeys.get('ForceEnableSurfaceStateSizeReloc')) return int(I64, count * SURFACE_STATE_BYTES);
  const patched = callGenIsa(
    builder,
    'staticConstantPatchValue',
    I32,
    [byteArray(textToBytes(SIZE_SYMBOL))],
    'surfaceStateSize',
  );
  const size = builder.resize(patched, I64);
  return count === 1 ? size : builder.shl(size, 1);
}
