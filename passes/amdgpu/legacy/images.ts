/** The legacy image intrinsics: those that spell out the instruction's bits, and the older ones that name a texture target. */
import { bool, FLOAT, I32, int, structType, type Value, vectorType } from 'passmill';
import { laneCount } from 'passmill/low-level';
import { channelsOf, type Dimension, DIMENSIONS } from '../images.ts';
import { Address, hasModifier, type Operation, usesSampler } from './address.ts';
import { type LegacyCall, Obstacle } from './call.ts';

interface Bits {
  readonly dmask: number;
  readonly unorm: boolean;
  readonly da: boolean;
  /** `tfe` and `lwe` */
  readonly failControl: number;
  /** `glc` and `slc` */
  readonly cachePolicy: number;
}

function traitsOf(operation: Operation): string[] {
  const memory = operation.kind === 'getlod' || operation.kind === 'getresinfo' ? 'readnone' : 'readonly';
  const readsNeighbours = usesSampler(operation) && !hasModifier(operation, 'l', 'lz', 'd', 'cd');
  return readsNeighbours ? [memory, 'convergent'] : [memory];
}

/** All these intrinsics start with the address, the image and any sampler. */
function emitImage(call: LegacyCall, operation: Operation, bits: Bits, known?: Dimension): Value {
  const { builder } = call;
  const address = new Address(call, operation);
  const dimension = known ?? address.dimension(bits.da);
  const words = address.unpack(dimension);
  const args = [
    int(I32, bits.dmask),
    ...words,
    call.argument(1, vectorType(I32, 8), 'image descriptor'),
    ...(usesSampler(operation) ? [call.argument(2, vectorType(I32, 4), 'sampler'), bool(bits.unorm)] : []),
    int(I32, bits.failControl),
    int(I32, bits.cachePolicy),
  ];
  const texel = vectorType(FLOAT, 4);
  const result = bits.failControl ? structType([texel, I32]) : texel;
  const overloads = [result, ...(hasModifier(operation, 'b', 'd', 'cd') ? [FLOAT] : []), words.at(-1)!.type];
  const name = ['image', operation.kind, ...operation.modifiers, dimension].join('.');
  const fetched = call.emit(name, overloads, result, args, traitsOf(operation));
  if (!bits.failControl) return fetched;
  // The status word came in the register behind the last channel.
  const data = builder.extractValue(fetched, 0);
  const lane = operation.kind === 'gather4' ? 4 : channelsOf(bits.dmask).length;
  return lane < 4 ? builder.insertElement(data, call.bitcast(builder.extractValue(fetched, 1), FLOAT), lane) : data;
}

/** `(address, image, [sampler,] dmask, unorm, r128, da, glc, slc, tfe, lwe)` */
export function upgradeWithBits(call: LegacyCall, operation: Operation): Value {
  const first = usesSampler(operation) ? 3 : 2;
  call.expect(first + 8, 4);
  const [unorm, r128, da, glc, slc, tfe, lwe] = ['unorm', 'r128', 'da', 'glc', 'slc', 'tfe', 'lwe'].map((name, index) =>
    call.flag(first + 1 + index, name),
  );
  if (r128) throw new Obstacle('128-bit image descriptors (r128) are not supported');
  return emitImage(call, operation, {
    dmask: call.immediate(first, 'dmask') % 16,
    unorm,
    da,
    failControl: Number(tfe) + 2 * Number(lwe),
    cachePolicy: Number(glc) + 2 * Number(slc),
  });
}

/** Mesa's texture targets, by number. A cube map that is no array has no `da`, and so the address of a volume. */
const TARGETS: readonly (Dimension | undefined)[] = [
  undefined,
  '1d',
  '2d',
  '3d',
  '3d',
  '2d',
  '1d',
  '2d',
  '2d',
  '1darray',
  '2darray',
  '1darray',
  '2darray',
  '3d',
  '2dmsaa',
  '2darraymsaa',
  'cube',
  'cube',
];
const RECTANGLE = 5;
const SHADOWS = [6, 7, 8, 11, 12, 13, 17];
const ARRAYS = [9, 10, 16];
const SHADOW_ARRAYS = [11, 12, 17];
const MULTISAMPLED = [14, 15];
const MULTISAMPLED_ARRAY = 15;

function emitForTarget(call: LegacyCall, operation: Operation, target: number, da: boolean, unorm = false): Value {
  const named = TARGETS.at(target);
  // Where the old instruction did not fit the target, it is the instruction that is kept.
  const fits = named && DIMENSIONS[named].isArray === da && !(usesSampler(operation) && MULTISAMPLED.includes(target));
  return emitImage(call, operation, { dmask: 15, unorm, da, failControl: 0, cachePolicy: 0 }, fits ? named : undefined);
}

/** `(address, image, sampler, target)`; `level` is `b`, `d`, `l` or empty. */
export function upgradeTargetSample(call: LegacyCall, level: string): Value {
  call.expect(4, 4);
  const given = call.immediate(3, 'texture target');
  // A lone coordinate always made a plain sample.
  const target = !level && laneCount(call.args[0].type) <= 1 ? 0 : given;
  const modifiers = [SHADOWS.includes(target) ? 'c' : '', level].filter(Boolean);
  const da = ARRAYS.includes(target) || SHADOW_ARRAYS.includes(target);
  return emitForTarget(call, { kind: 'sample', modifiers }, target, da, !level && target === RECTANGLE);
}

/** `(address, image, target)` */
export function upgradeTargetRead(call: LegacyCall, kind: 'load' | 'getresinfo'): Value {
  call.expect(3, 4);
  const target = call.immediate(2, 'texture target');
  const modifiers = kind === 'load' && !MULTISAMPLED.includes(target) ? ['mip'] : [];
  return emitForTarget(call, { kind, modifiers }, target, ARRAYS.includes(target) || target === MULTISAMPLED_ARRAY);
}
