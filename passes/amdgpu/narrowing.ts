/** Which lanes a fetch from an image or a buffer can do without, and what that does to its arguments. */
import { Builder, type CallInst, I32, int, numberOf, type Type, type Value } from 'passmill';
import { laneCount, range } from 'passmill/low-level';
import { channelsOf, imageStem } from './images.ts';

export interface Narrowing {
  /** The intrinsic's name without its types. */
  readonly stem: string;
  /** The lanes of the old result that the new one holds, in order. With none, the fetch is not needed. */
  readonly lanes: readonly number[];
  readonly remark: string;
  /** Builds the arguments of the new call. */
  args(): Value[];
}

/** `needed` are the lanes of `data` that are in use. Gives nothing if the call is as narrow as it can be. */
type Narrower = (call: CallInst, data: Type, needed: readonly number[]) => Narrowing | undefined;

/** The dmask of gather4 and msaa.load picks one channel of four texels, and that of a store tells what is written. */
const IMAGE_FETCH = /^llvm\.amdgcn\.image\.(sample|load|getlod|getresinfo)\./;
const BUFFER_LOAD = /^llvm\.amdgcn\.(?:(raw|struct)(?:\.ptr)?|s)\.(t?)buffer\.load(\.format)?(?=$|\.(?!lds))/;

/** Bits of the last argument. The bit for swizzling moved with GFX12. */
const VOLATILE = 2 ** 31;
const SWIZZLED = (1 << 3) | (1 << 6);

const hasStatus = (call: CallInst): boolean => call.type.kind === 'struct';
const mayHavePolicy = (call: CallInst, bits: number): boolean => ((numberOf(call.args.at(-1)) ?? bits) & bits) !== 0;
const narrowImage: Narrower = (call, data, needed) => {
  const stem = imageStem(call.callee.name);
  const dmask = numberOf(call.args[0]) ?? 0;
  const channels = channelsOf(dmask);
  // An empty mask has a meaning of its own, and a status word that is not returned apart has no known place.
  if (!stem || !channels.length || (!hasStatus(call) && numberOf(call.args.at(-2)) !== 0)) return undefined;
  if (data.scalar.bits !== 16 && data.scalar.bits !== 32) return undefined;
  const lanes = needed.filter((lane) => lane < channels.length);
  // The hardware gives a status only along with a channel.
  if (!lanes.length && hasStatus(call)) lanes.push(0);
  if (lanes.length === channels.length && lanes.length === (laneCount(data) || 1)) return undefined;
  const narrowed = lanes.reduce((mask, lane) => mask | (1 << channels[lane]), 0);
  const saved = `${channels.length - lanes.length} of ${channels.length} channels`;
  return {
    stem,
    lanes,
    remark: narrowed === dmask ? '' : `saved ${saved}: dmask 0x${dmask.toString(16)} is now 0x${narrowed.toString(16)}`,
    args: () => call.args.with(0, int(I32, narrowed)),
  };
};

/** The lanes for a load of plain bytes: whole words, in a number that the hardware can load, inside the old range. */
function plainLanes(data: Type, first: number, end: number, isScalarLoad: boolean): number[] {
  const { bits } = data.scalar;
  const perWord = Math.max(1, 32 / bits);
  const aligned = first - (first % perWord);
  const count = end - aligned;
  if (bits === 32 && count === 3 && !isScalarLoad) return range(count, aligned);
  // A scalar load of three words reads four.
  const span = Math.max(perWord, 2 ** Math.ceil(Math.log2(count)));
  const start = Math.min(aligned, laneCount(data) - span);
  if (start < 0 || start % perWord) return range(laneCount(data));
  return range(bits === 32 && span === 4 ? end - start : span, start);
}

const narrowBuffer: Narrower = (call, data, needed) => {
  const [stem, addressing, typed, formatted] = BUFFER_LOAD.exec(call.callee.name)!;
  const converts = Boolean(typed || formatted);
  const length = laneCount(data);
  const offsetAt = addressing === 'struct' ? 2 : 1;
  // LLVM selects scalar loads of whole words only.
  const widths = addressing ? [16, 32, 64] : [32];
  if (!length || !widths.includes(data.scalar.bits) || call.args[offsetAt]?.type !== I32) return undefined;
  // The status of a plain load is about the very bytes that it reads.
  if (hasStatus(call) && !converts) return undefined;
  const end = (needed.at(-1) ?? 0) + 1;
  // A format always starts at its first channel, and the words of a swizzled buffer are not adjacent.
  const first = mayHavePolicy(call, SWIZZLED) ? 0 : needed[0];
  const isDead = !needed.length && !hasStatus(call);
  const lanes = isDead ? [] : converts ? range(end) : plainLanes(data, first, end, !addressing);
  if (lanes.length === length) return undefined;
  const offset = call.args[offsetAt];
  return {
    stem,
    lanes,
    remark: `saved ${length - lanes.length} of ${length} channels of a buffer load`,
    args: () =>
      lanes[0]
        ? call.args.with(offsetAt, Builder.before(call).add(offset, (lanes[0] * data.scalar.bits) / 8))
        : call.args,
  };
};

export const FETCHES = new RegExp(`${IMAGE_FETCH.source}|${BUFFER_LOAD.source}`);

/** For a call to one of `FETCHES`. */
export const narrowingOf: Narrower = (call, data, needed) => {
  if (mayHavePolicy(call, VOLATILE)) return undefined;
  return (IMAGE_FETCH.test(call.callee.name) ? narrowImage : narrowBuffer)(call, data, needed);
};
