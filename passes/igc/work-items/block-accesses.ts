/** Reads and writes that a whole sub-group makes together, of a buffer or of an image. */
import {
  type Builder,
  type CallInst,
  I32,
  type Instruction,
  int,
  intType,
  numberOf,
  tuple,
  type Type,
  VOID,
} from 'passmill';
import { callGenIsa } from '../services/index.ts';

const MAX_ROW_BYTES = 32;
const MAX_BLOCK_BYTES = 256;

/** A read whose only use reinterprets it as floats reads those directly. Returns the instruction that is replaced. */
export function readTarget(call: CallInst): Instruction {
  const user = call.onlyUser;
  return user?.is('bitcast') && user.type.scalar.kind === 'float' && user.type.scalar.bits === call.type.scalar.bits
    ? user
    : call;
}

export function bufferBlockAccess(call: CallInst, builder: Builder, type: Type): CallInst {
  const isRead = call.type !== VOID;
  const [pointer, ...rest] = call.args;
  const data = isRead ? [] : rest.splice(0, 1);
  const element = intType((data[0] ?? call).type.scalar.bits);
  const access = callGenIsa(builder, isRead ? 'simdBlockRead' : 'simdBlockWrite', type, [
    builder.pointerTo(element, pointer),
    ...data,
  ]);
  const cacheControl = numberOf(rest[0]);
  if (cacheControl !== undefined) access.setMetadata('lsc.cache.ctrl', tuple([int(I32, cacheControl)]));
  return access;
}

/** What is wrong with a block of `width` by `height` elements, if the hardware cannot move it. */
export function mediaBlockProblem(
  builtin: string,
  data: Type,
  width: number,
  height: number,
  lanes: number,
): string | undefined {
  const elementBytes = data.scalar.bits / 8;
  const rowBytes = width * elementBytes;
  const maxRows = MAX_BLOCK_BYTES / Math.max(4, 2 ** Math.ceil(Math.log2(rowBytes)));
  const capacity = (lanes * data.bits) / 8;
  if (rowBytes > MAX_ROW_BYTES) return `width for ${builtin}*() must be <= ${MAX_ROW_BYTES / elementBytes}`;
  if (height > maxRows) return `height for ${rowBytes} bytes wide ${builtin}*() must be <= ${maxRows}`;
  if (lanes && rowBytes * height > capacity)
    return `${builtin}*() attempt of ${rowBytes * height} bytes.  Must be <= ${capacity} bytes.`;
  if (rowBytes % 4 === 0) return undefined;
  return elementBytes === 1
    ? `${builtin}_uc*() widths must be quad pixel aligned.`
    : `${builtin}_us*() widths must be dual pixel aligned.`;
}
