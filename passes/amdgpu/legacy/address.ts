/**
 * A legacy address is one vector of words, padded to a power of two, in the order in which the hardware reads them:
 * offset, bias, depth to compare, gradients, coordinates, then level or clamp. Today's arguments have the same order.
 *
 * The old instructions had no dimension: the image's descriptor told how many words to read. So any dimension is right
 * that has the same `da` bit and keeps every word that could be read.
 */
import { FLOAT, I32, type LaneSource, traceLane, type Type, Undef, undef, type Value } from 'passmill';
import { laneCount } from 'passmill/low-level';
import { type Dimension, DIMENSIONS } from '../images.ts';
import { type LegacyCall, Obstacle } from './call.ts';

export interface Operation {
  readonly kind: 'sample' | 'gather4' | 'getlod' | 'load' | 'getresinfo';
  /** As in the name: `c`, `d`, `cl`, `o`, `mip` and so on. */
  readonly modifiers: readonly string[];
}

export const usesSampler = ({ kind }: Operation): boolean => kind !== 'load' && kind !== 'getresinfo';

export const hasModifier = ({ modifiers }: Operation, ...wanted: readonly string[]): boolean =>
  wanted.some((modifier) => modifiers.includes(modifier));

/** The type of each word of the address. */
function layout(operation: Operation, dimension: Dimension): Type[] {
  if (operation.kind === 'getresinfo') return [I32];
  const { coordinates, gradients } = DIMENSIONS[dimension];
  const count = (...modifiers: string[]): number => Number(hasModifier(operation, ...modifiers));
  const rest = count('b') + count('c') + count('d', 'cd') * gradients + coordinates + count('l', 'cl', 'mip');
  return [...Array<Type>(count('o')).fill(I32), ...Array<Type>(rest).fill(usesSampler(operation) ? FLOAT : I32)];
}

/** The dimensions that an operation has, shortest address first. */
function dimensionsOf(operation: Operation, isArray: boolean): Dimension[] {
  if (operation.kind === 'gather4' || operation.kind === 'getresinfo') return [isArray ? '2darray' : '2d'];
  if (!isArray) return ['1d', '2d', '3d'];
  const hasFragments = operation.kind === 'load' && !hasModifier(operation, 'mip');
  return hasFragments ? ['1darray', '2darray', '2darraymsaa'] : ['1darray', '2darray'];
}

const isPadding = (word: LaneSource): boolean => 'scalar' in word && word.scalar instanceof Undef;

export class Address {
  private readonly words: readonly LaneSource[];

  constructor(
    private readonly call: LegacyCall,
    private readonly operation: Operation,
  ) {
    const [packed] = call.args;
    if (packed.type.scalar.bits !== 32 || !packed.type.bits) throw new Obstacle('its address must be of 32-bit words');
    const length = laneCount(packed.type);
    const vector = packed.is('bitcast') && laneCount(packed.source.type) === length ? packed.source : packed;
    this.words = length ? Array.from({ length }, (_, lane) => traceLane(vector, lane)) : [{ scalar: packed }];
  }

  /** The smallest dimension that loses no word. */
  dimension(isArray: boolean): Dimension {
    const { operation, words } = this;
    const size = (dimension: Dimension): number => layout(operation, dimension).length;
    const choices = dimensionsOf(operation, isArray);
    // Cube maps were addressed without `da`.
    const possible = [...choices, 'cube' as const].map(size).filter((count) => count <= words.length);
    const filled = words.findLastIndex((word) => !isPadding(word)) + 1 || words.length;
    const needed = Math.min(filled, Math.max(0, ...possible));
    const fitting = choices.find((dimension) => size(dimension) >= needed);
    if (fitting) return fitting;
    // Only gather4 is left, which has no `3d` to stand in for a cube.
    const last = words[needed - 1];
    if ('scalar' in last) return isPadding(last) ? '2d' : 'cube';
    this.call.warn('cannot see whether its address has a cube face, and takes the image to be 2D');
    return '2d';
  }

  /** The arguments for this dimension. Words that the address lacks are undefined, as they were to the hardware. */
  unpack(dimension: Dimension): Value[] {
    const { call } = this;
    return layout(this.operation, dimension).map((type, index) => {
      const word = this.words.at(index) ?? { scalar: undef(type) };
      return call.bitcast('scalar' in word ? word.scalar : call.builder.extractElement(word.vector, word.lane), type);
    });
  }
}
