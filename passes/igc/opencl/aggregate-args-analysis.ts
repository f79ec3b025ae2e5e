/**
 * Lists an implicit argument for each scalar in a struct that a kernel takes, since the runtime passes only scalars.
 * Padding is passed byte by byte, for it may hold another member of a union.
 *   @k(ptr byval({ i32, float }) %s)  ->  const_reg_dword at offset 0 of %s, const_reg_fp32 at offset 4
 */
import {
  type DataLayout,
  Diagnostics,
  FLOAT,
  memberCount,
  memberType,
  type Module,
  type ModulePass,
  pass,
  type Type,
} from 'passmill';
import { IgcFunctions, Implicit, ImplicitArgs, Regkeys } from '../services/index.ts';
import { copiedType, passedStruct } from './support/struct-args.ts';

const PIECES_BY_SIZE = new Map([
  [1, Implicit.structByte],
  [2, Implicit.structWord],
  [4, Implicit.structDword],
  [8, Implicit.structQword],
]);

/** Far more than any platform passes to a kernel. */
const MAX_STRUCT_BYTES = 1 << 14;

/** Each piece is an implicit argument's id, and its offset. */
function* piecesOf(type: Type, start: number, layout: DataLayout, withPadding: boolean): Generator<[number, number]> {
  function* bytes(from: number, to: number): Generator<[number, number]> {
    for (let offset = from; offset < to; offset++) yield [Implicit.structByte, start + offset];
  }
  if (type.kind !== 'struct' && type.kind !== 'array' && type.kind !== 'vector') {
    const size = layout.storeSize(type);
    const id = type === FLOAT ? Implicit.structFloat : PIECES_BY_SIZE.get(size);
    yield* id === undefined ? bytes(0, size) : [[id, start] as [number, number]];
    return;
  }
  const pads = withPadding && type.kind === 'struct';
  let end = 0;
  for (let index = 0; index < memberCount(type); index++) {
    const [member, offset] = [memberType(type, index)!, layout.memberOffset(type, index)];
    if (pads) yield* bytes(end, offset);
    yield* piecesOf(member, start + offset, layout, withPadding);
    end = offset + layout.storeSize(member);
  }
  if (pads) yield* bytes(end, layout.storeSize(type));
}

@pass({
  name: 'igc-agg-arg-analysis',
  summary: "List an implicit argument for each scalar of a kernel's struct arguments",
  role: 'lowering',
  inject: [IgcFunctions, ImplicitArgs, Regkeys, Diagnostics],
})
export class AggregateArgsAnalysis implements ModulePass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly implicitArgs: ImplicitArgs,
    private readonly regkeys: Regkeys,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule({ dataLayout }: Module): void {
    const withPadding = this.regkeys.get('PreservePaddingInAggregateArgumentsPass');
    for (const arg of this.functions.kernels.flatMap((kernel) => kernel.args)) {
      if ((copiedType(arg) ?? arg.type).kind === 'array')
        this.diagnostics.error('Array type is not allowed as a kernel argument', arg);
      const struct = passedStruct(arg);
      if (!struct) continue;
      if (dataLayout.allocSize(struct) > MAX_STRUCT_BYTES) {
        this.diagnostics.error(`a struct that is passed to a kernel may have at most ${MAX_STRUCT_BYTES} bytes`, arg);
        continue;
      }
      for (const [id, offset] of piecesOf(struct, 0, dataLayout, withPadding))
        this.implicitArgs.add(arg.func, id, arg.index, offset);
    }
  }
}
