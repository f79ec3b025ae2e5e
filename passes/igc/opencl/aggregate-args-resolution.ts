/**
 * Rebuilds each struct argument of a kernel in private memory, from the scalars that the runtime passes.
 *   @k(ptr byval({ i32 }) %s, i32 %const_reg_dword)  ->  %s_alloca = alloca { i32 }
 *                                                        store i32 %const_reg_dword, ptr %s_alloca
 */
import {
  type AllocaInst,
  type Argument,
  Builder,
  CFG,
  errorAt,
  type Func,
  type FunctionPass,
  I8,
  type Instruction,
  isAggregate,
  type LocalValue,
  memberCount,
  memberType,
  pass,
  poison,
  splitOffset,
  type Type,
  type Use,
  type Value,
} from 'passmill';
import { IgcFunctions, IgcMode, ImplicitArgs, isStructPiece } from '../services/index.ts';
import { passedStruct } from './support/struct-args.ts';

const alignAt = (slot: AllocaInst, offset: number): number =>
  offset ? Math.min(slot.align, offset & -offset) : slot.align;

function loadMember(builder: Builder, slot: AllocaInst, path: readonly number[], type: Type): LocalValue {
  const pointer = builder.inboundsGep(slot.allocatedType, slot, [0, ...path]);
  return builder.load(type, pointer, { align: alignAt(slot, splitOffset(pointer, slot.module.dataLayout).offset) });
}

/** The path and the type of each member that is no struct or array. */
function leavesOf(type: Type, path: readonly number[] = []): [readonly number[], Type][] {
  if (!isAggregate(type)) return [[path, type]];
  return Array.from({ length: memberCount(type) }, (_, index) =>
    leavesOf(memberType(type, index)!, [...path, index]),
  ).flat();
}

/**
 * Makes the users of a struct value, which lies at `path` in the slot, read its members from there one by one. Returns
 * the `extractvalue`s that this leaves unused, inner ones first.
 */
function readFromSlot(value: LocalValue, path: readonly number[], slot: AllocaInst, entry: Builder): Instruction[] {
  const isWhole = ({ user }: Use): boolean => !user.is('extractvalue');
  if (value.uses.some(isWhole)) {
    let whole: Value = poison(value.type);
    for (const [leaf, type] of leavesOf(value.type))
      whole = entry.insertValue(whole, loadMember(entry, slot, [...path, ...leaf], type), leaf);
    value.replaceUsesWith(whole, isWhole);
  }
  return value.users.flatMap((user) => {
    if (!user.is('extractvalue')) return [];
    const inner = [...path, ...user.path];
    if (isAggregate(user.type)) return [...readFromSlot(user, inner, slot, entry), user];
    const member = loadMember(Builder.before(user), slot, inner, user.type);
    member.takeName(user);
    user.replaceAllUsesWith(member);
    return [user];
  });
}

@pass({
  name: 'igc-agg-arg',
  summary: "Rebuild a kernel's struct arguments from their scalars",
  role: 'lowering',
  inject: [IgcFunctions, ImplicitArgs, IgcMode],
  preserves: [CFG],
  after: ['igc-agg-arg-analysis', 'igc-add-implicit-args'],
})
export class AggregateArgsResolution implements FunctionPass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly implicitArgs: ImplicitArgs,
    private readonly mode: IgcMode,
  ) {}

  run(fn: Func): void {
    const structs = this.functions.isKernel(fn) ? fn.args.filter(passedStruct) : [];
    if (!structs.length) return;
    const builder = Builder.atStart(fn.entry);
    const replaced: Instruction[] = [];
    for (const arg of structs) {
      const slot = this.rebuild(arg, builder);
      if (arg.type.kind === 'pointer') arg.replaceAllUsesWith(builder.reinterpret(slot, arg.type));
      else replaced.push(...readFromSlot(arg, [], slot, builder));
    }
    // Only now, since the builder may stand at one of them.
    for (const extraction of replaced) extraction.erase();
  }

  private rebuild(arg: Argument, builder: Builder): AllocaInst {
    const { func } = arg;
    const struct = passedStruct(arg)!;
    const slot = builder.alloca(struct, `${arg.name}_alloca`);
    slot.align = (func.attributes.param(arg.index).get('align')?.value as number | undefined) ?? slot.align;
    const bytes = builder.pointerTo(I8, slot);
    const pieces = func.args.filter((piece) => {
      const info = this.implicitArgs.infoOf(piece);
      return info?.explicitArgNum === arg.index && isStructPiece(info.argId);
    });
    if (!pieces.length && func.module.dataLayout.storeSize(struct) && !this.mode.isIgcOpt)
      throw errorAt(
        func,
        `@${func.name} lacks the scalars of a struct argument; run igc-agg-arg-analysis and igc-add-implicit-args first`,
      );
    for (const piece of pieces) {
      const offset = this.implicitArgs.infoOf(piece)!.structArgOffset;
      const store = builder.store(piece, builder.pointerTo(piece.type, builder.gep(I8, bytes, [offset])));
      store.align = Math.min(store.align, alignAt(slot, offset));
    }
    return slot;
  }
}
