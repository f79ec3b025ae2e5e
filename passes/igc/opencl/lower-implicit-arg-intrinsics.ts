/**
 * Lowers the intrinsics that stand for implicit arguments. A kernel has them as parameters. A function that is reached
 * by a stack call reads them from the buffer that the runtime fills.
 *   GenISA.getLocalSize() in a kernel      ->  %localSize
 *   GenISA.getLocalSize() in a stack call  ->  load <3 x i32> at GenISA.GetImplicitBufferPtr() + 4
 */
import {
  AddressSpace,
  Builder,
  type CallInst,
  CFG,
  type Func,
  type FunctionPass,
  I16,
  I32,
  I64,
  int,
  intType,
  pass,
  type Type,
  undef,
  type Value,
  vectorType,
} from 'passmill';
import {
  callGenIsa,
  declareGenIsa,
  genIsaName,
  IgcFunctions,
  IgcMetadata,
  Implicit,
  implicitArgOfIntrinsic,
  ImplicitArgs,
  isUnderStackCall,
  Platform,
} from '../services/index.ts';
import { requiredWorkGroupSize } from './support/work-group.ts';

/** From Xe HP on, the buffer lies at the start of this address space. */
const THREAD_ARGUMENTS = 5;
const LOCAL_ID_TABLE_OFFSET = 72;

/** Reads the runtime's buffer, ahead of one call. */
class BufferReader {
  readonly builder: Builder;
  private readonly space: number;

  constructor(call: CallInst, { hasHardwareLocalIds }: Platform) {
    this.builder = Builder.before(call);
    this.space = hasHardwareLocalIds ? THREAD_ARGUMENTS : AddressSpace.global;
  }

  /** The address, as an integer, that an intrinsic yields. */
  base(intrinsic: string): Value {
    const { module } = this.builder;
    const pointer = callGenIsa(this.builder, intrinsic, module.pointerTo(I32, AddressSpace.global), []);
    return this.builder.reinterpret(pointer, module.dataLayout.intPointerType(pointer.type));
  }

  load(offset: number, element: Type, count = 1): Value {
    const { builder, space } = this;
    const { module } = builder;
    const address =
      space === THREAD_ARGUMENTS
        ? int(intType(module.dataLayout.pointerBits(space)), offset)
        : builder.add(this.base('GetImplicitBufferPtr'), offset);
    const type = vectorType(element, count);
    const pointer = builder.pointerTo(type, builder.reinterpret(address, module.pointerTo(I32, space)));
    const loaded = builder.load(type, pointer, { align: element.bits / 8 });
    return count === 1 ? builder.reinterpret(loaded, element) : loaded;
  }
}

type Field = (reader: BufferReader, type: Type) => Value;

const words =
  (offset: number, count: number): Field =>
  (reader) =>
    reader.load(offset, I32, count);

const pointer =
  (offset: number): Field =>
  (reader, type) =>
    reader.builder.reinterpret(reader.load(offset, I64), type);

/** Three 64-bit numbers, of which the intrinsic yields the lower halves. */
const narrowed =
  (offset: number): Field =>
  (reader, type) => {
    const { builder } = reader;
    const wide = reader.load(offset, I64, 3);
    return [0, 1, 2].reduce<Value>(
      (vector, lane) => builder.insertElement(vector, builder.resize(builder.extractElement(wide, lane), I32), lane),
      undef(type),
    );
  };

/** Where the buffer holds each implicit argument. */
const FIELDS: Readonly<Record<number, Field>> = {
  [Implicit.indirectDataPointer]: pointer(0),
  [Implicit.workDim]: (reader) => reader.builder.and(reader.builder.lshr(reader.load(0, I32), 16), 0xff),
  [Implicit.localSize]: words(4, 3),
  [Implicit.enqueuedLocalSize]: words(4, 3),
  [Implicit.globalSize]: narrowed(16),
  [Implicit.stageInGridSize]: narrowed(16),
  [Implicit.printfBuffer]: pointer(40),
  [Implicit.payloadHeader]: narrowed(48),
  [Implicit.globalOffset]: narrowed(48),
  [Implicit.numGroups]: words(80, 3),
  [Implicit.rtGlobalBuffer]: pointer(96),
  [Implicit.assertBuffer]: pointer(104),
  [Implicit.scratchPointer]: pointer(112),
  [Implicit.regionGroupSize]: words(120, 3),
  [Implicit.regionGroupCount]: words(136, 1),
  [Implicit.regionGroupBarrierBuffer]: pointer(144),
};
const LOCAL_IDS = [Implicit.localIdX, Implicit.localIdY, Implicit.localIdZ];

type AtEntry = (intrinsic: string, type: Type) => Value;

/** Gives one call at the function's start for each intrinsic, reusing one that is there already. */
function entryCalls(fn: Func): AtEntry {
  const calls = new Map<string, CallInst>();
  return (intrinsic, type) => {
    if (!calls.has(intrinsic)) {
      const known = fn.all('call').find((call) => call.type === type && genIsaName(call) === intrinsic);
      const declare = (): Func => declareGenIsa(fn.module, intrinsic, type, [], type.kind === 'int' ? type : undefined);
      calls.set(intrinsic, known?.insertBefore(fn.entry.first!) ?? Builder.atStart(fn.entry).call(declare(), []));
    }
    return calls.get(intrinsic)!;
  };
}

/** The thread has a table of its own, with x, y and z for each lane. */
function idAddressByLane(reader: BufferReader, axis: number, atEntry: AtEntry): Value {
  const { builder } = reader;
  const lane = atEntry('simdLaneId', I16);
  const table = reader.base('GetLocalIdBufferPtr');
  const row = builder.mul(lane, 6);
  return builder.add(builder.resize(axis ? builder.add(row, 2 * axis) : row, table.type), table);
}

/** The work-group has one table: for each thread the x of all lanes, at least 16, then their y, then their z. */
function idAddressByAxis(reader: BufferReader, axis: number, atEntry: AtEntry): Value {
  const { builder } = reader;
  const [lane, simd, r0] = [atEntry('simdLaneId', I16), atEntry('simdSize', I32), atEntry('getR0', vectorType(I32, 8))];
  const width = builder.select(builder.icmp('sgt', simd, 16), simd, int(I32, 16));
  const table = reader.load(LOCAL_ID_TABLE_OFFSET, I64);
  const thread = builder.and(builder.extractElement(r0, int(I32, 2)), 0xff);
  const threadIds = builder.add(builder.resize(builder.mul(builder.mul(width, 6), thread), I64), table);
  const [axisOffset, laneOffset] = [builder.mul(width, 2 * axis), builder.mul(lane, 2)];
  return builder.add(builder.add(builder.resize(axisOffset, I64), builder.resize(laneOffset, I64)), threadIds);
}

@pass({
  name: 'igc-lower-implicit-arg-intrinsic',
  summary: 'Lower the intrinsics that stand for implicit arguments',
  role: 'lowering',
  inject: [IgcFunctions, IgcMetadata, ImplicitArgs, Platform],
  preserves: [CFG],
  after: ['igc-add-implicit-args'],
})
export class LowerImplicitArgIntrinsics implements FunctionPass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly metadata: IgcMetadata,
    private readonly implicitArgs: ImplicitArgs,
    private readonly platform: Platform,
  ) {}

  run(fn: Func): void {
    const calls = fn.all('call').filter((call) => implicitArgOfIntrinsic(genIsaName(call)) !== undefined);
    const readsBuffer = calls.length > 0 && !this.functions.isKernel(fn) && isUnderStackCall(fn);
    const atEntry = entryCalls(fn);
    for (const call of calls) {
      const id = implicitArgOfIntrinsic(genIsaName(call))!;
      if (!call.isUsed) {
        call.erase();
        continue;
      }
      const value = readsBuffer ? this.fromBuffer(call, id, atEntry) : this.implicitArgs.find(fn, id);
      if (value) call.replaceWith(Builder.before(call).reinterpret(value, call.type));
    }
    const size = requiredWorkGroupSize(this.metadata.find(fn));
    if (size) this.implicitArgs.find(fn, Implicit.enqueuedLocalSize)?.replaceAllUsesWith(size);
  }

  private fromBuffer(call: CallInst, id: number, atEntry: AtEntry): Value | undefined {
    const reader = new BufferReader(call, this.platform);
    if (!LOCAL_IDS.includes(id)) return FIELDS[id]?.(reader, call.type);
    const { builder } = reader;
    const addressOf = this.platform.hasHardwareLocalIds ? idAddressByAxis : idAddressByLane;
    const address = addressOf(reader, LOCAL_IDS.indexOf(id), atEntry);
    const slot = builder.reinterpret(address, call.module.pointerTo(I16, AddressSpace.global));
    return builder.resize(builder.load(I16, slot), call.type);
  }
}
