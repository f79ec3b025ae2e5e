/**
 * Reaches a kernel's buffers through surfaces and 32-bit offsets instead of full addresses.
 *   load (gep i32, %buffer, %i)  ->  load (inttoptr (%bufferOffset + 4 * %i)), in the address space of a new UAV
 * With -target-addressing-mode=bindless the surface is the buffer's implicit bindless offset. Without implicit buffer
 * offsets, an access is promoted only if its buffer is aligned and its offset cannot be negative. Buffers must be under
 * 4 GB.
 */
import {
  AddressSpace,
  Argument,
  Builder,
  CFG,
  type Func,
  type GepInst,
  I32,
  type Instruction,
  int,
  isNonNegative,
  isSized,
  type Module,
  type ModulePass,
  option,
  options,
  type OptionsOf,
  pass,
  pointerType,
  type PointerType,
  stripPointerCasts,
  tuple,
  type Value,
} from 'passmill';
import {
  ARG_ALLOCATION,
  BufferType,
  genIsaName,
  IgcFunctions,
  IgcMetadata,
  Implicit,
  ImplicitArgs,
  isStateless,
  Regkeys,
  resourceSpace,
  ResourceType,
  retypeGenIsaArgument,
} from '../services/index.ts';
import { bufferOperand, hasRawForm, offsetTerms, replaceByRawAccess, UNTYPED_ATOMIC } from './addresses.ts';
import { hoistLoadsOverPhis } from './hoist-loads.ts';

const MAX_SURFACES = 32;
const SURFACE_ALIGN = 4;
const PROMOTED_INTRINSIC = /^(simdBlock(Read|Write)|HDCuncompressedwrite|LSC(Load|Store)Cmask)$/;
/** The runtime makes no surfaces for these. */
const ALWAYS_STATELESS = [
  Implicit.syncBuffer,
  Implicit.rtGlobalBuffer,
  Implicit.indirectDataPointer,
  Implicit.scratchPointer,
  Implicit.assertBuffer,
];

const StatefulOptions = options({
  mode: option.choice(
    'target-addressing-mode',
    ['bindful', 'bindless'],
    'bindful',
    'The kind of surface that buffers become',
  ),
});

interface Path {
  readonly base: Argument;
  /** In the order in which they run. */
  readonly geps: readonly GepInst[];
}

function pathTo(pointer: Value): Path | undefined {
  const geps: GepInst[] = [];
  let base = stripPointerCasts(pointer);
  for (; base.is('getelementptr') && !geps.includes(base); base = stripPointerCasts(base.pointer)) geps.unshift(base);
  const isInSpace =
    base.type.kind === 'pointer' && base.type.addressSpace === (pointer.type as PointerType).addressSpace;
  return base instanceof Argument && isInSpace && geps.length ? { base, geps } : undefined;
}

/** Where pointers are typed, how a parameter is used also tells its alignment. */
function isAligned(arg: Argument): boolean {
  const { func, index, users, type } = arg;
  const layout = func.module.dataLayout;
  const impliedBy = (user: Value): number =>
    user.is('getelementptr') && isSized(user.sourceType)
      ? layout.abiAlign(user.sourceType)
      : user.is('load', 'store') && user.pointer === arg
        ? user.align
        : 1;
  const implied = (type as PointerType).pointee ? users.map(impliedBy) : [];
  return [func.attributes.param(index).get('align')?.value as number, ...implied].some(
    (align) => align >= SURFACE_ALIGN,
  );
}

function useShortPointers(module: Module, space: number): void {
  if (module.dataLayout.pointerBits(space) === 32 || module.dataLayoutText.includes(`p${space}:`)) return;
  module.dataLayoutText = [module.dataLayoutText, `p${space}:32:32:32`].filter(Boolean).join('-');
  module.noteEdit();
}

/** Without a `start`, the offset is just the sum of the terms. */
function emitOffset({ geps }: Path, start: Value | undefined): Value {
  let offset = start;
  for (const gep of geps) {
    const builder = Builder.before(gep).unfolded();
    for (const { bytes, index } of offsetTerms(gep, gep.module.dataLayout)) {
      const narrow = index && builder.resize(index, I32, 'sext');
      const term = !narrow ? int(I32, bytes) : bytes === 1 ? narrow : builder.mul(narrow, bytes);
      offset = offset ? builder.add(offset, term) : term;
    }
  }
  return offset ?? int(I32, 0);
}

function makeBindful(access: Instruction, space: number, offset: Value): void {
  const old = bufferOperand(access)!.type as PointerType;
  const pointer = Builder.before(access).unfolded().reinterpret(offset, pointerType(space, old.pointee));
  access.name = '';
  if (access.is('load') && old.addressSpace === AddressSpace.constant) access.setMetadata('invariant.load', tuple([]));
  if (!access.is('call')) return access.setOperand(access.is('store') ? 1 : 0, pointer);
  const name = genIsaName(access)!;
  if (UNTYPED_ATOMIC.test(name)) access.setOperand(1, name.endsWith('A64') ? pointer : offset);
  retypeGenIsaArgument(access, 0, pointer);
}

@pass({
  name: 'igc-stateless-to-stateful-resolution',
  summary: "Reach a kernel's buffers through surfaces and 32-bit offsets",
  inject: [StatefulOptions, IgcMetadata, IgcFunctions, ImplicitArgs, Regkeys],
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-add-implicit-args', 'igc-resource-allocator'],
})
export class StatelessToStateful implements ModulePass {
  private readonly isBindless: boolean;

  constructor(
    { mode }: OptionsOf<typeof StatefulOptions>,
    private readonly metadata: IgcMetadata,
    private readonly functions: IgcFunctions,
    private readonly implicitArgs: ImplicitArgs,
    private readonly regkeys: Regkeys,
  ) {
    this.isBindless = mode === 'bindless';
  }

  runOnModule(module: Module): void {
    const metadata = this.metadata.module;
    // One module cannot have both kinds of surface.
    if (metadata.compOpt.OptDisable || (metadata.ModuleUsesBindless && !this.isBindless)) return;
    const surfaces = module.definitions
      .filter((fn) => this.functions.isKernel(fn))
      .map((kernel) => this.promote(kernel));
    if (!this.isBindless || !surfaces.some(Boolean)) return;
    metadata.ModuleUsesBindless = true;
    this.metadata.serialize();
  }

  /** Returns how many buffers became surfaces. */
  private promote(kernel: Func): number {
    const aligned = new Set(kernel.args.filter((arg) => isStateless(arg.type) && isAligned(arg)));
    // An access past the end of a surface reads zero.
    hoistLoadsOverPhis(kernel, (pointer) => this.promotablePath(pointer, aligned) !== undefined);
    if (this.regkeys.get('DumpHasNonKernelArgLdSt')) this.noteOtherAccesses(kernel);
    const byBuffer = new Map<Argument, { access: Instruction; path: Path }[]>();
    for (const access of kernel.instructions) {
      const path = this.canPromote(access) ? this.promotablePath(bufferOperand(access)!, aligned) : undefined;
      if (path && !byBuffer.has(path.base) && byBuffer.size < MAX_SURFACES) byBuffer.set(path.base, []);
      if (path) byBuffer.get(path.base)?.push({ access, path });
    }
    for (const [buffer, accesses] of [...byBuffer].sort(([a], [b]) => a.index - b.index)) {
      const start = this.startOf(buffer, aligned.has(buffer) && accesses.every(({ path }) => isForward(path)));
      const space = this.allocate(buffer);
      useShortPointers(kernel.module, space);
      for (const { access, path } of accesses) {
        const offset = emitOffset(path, start);
        if (this.isBindless) this.makeBindless(access, buffer, space, offset);
        else makeBindful(access, space, offset);
      }
    }
    return byBuffer.size;
  }

  private canPromote(access: Instruction): boolean {
    if (this.isBindless) return hasRawForm(access);
    if (!access.is('call')) return access.is('load', 'store');
    const name = genIsaName(access) ?? '';
    if (!UNTYPED_ATOMIC.test(name)) return PROMOTED_INTRINSIC.test(name);
    const hasOneAddress = !name.endsWith('A64') || access.args[0] === access.args[1];
    // 64-bit integer atomics need full addresses.
    return (
      this.regkeys.get('EnableStatefulAtomic') &&
      hasOneAddress &&
      !(access.type.kind === 'int' && access.type.bits === 64)
    );
  }

  private get hasBufferOffsets(): boolean {
    return this.regkeys.get('EnableSupportBufferOffset') || this.metadata.module.compOpt.HasBufferOffsetArg;
  }

  private get offsetsArePositive(): boolean {
    return this.regkeys.get('SToSProducesPositivePointer') || this.metadata.module.compOpt.HasPositivePointerOffset;
  }

  private promotablePath(pointer: Value, aligned: ReadonlySet<Argument>): Path | undefined {
    const path = isStateless(pointer.type) ? pathTo(pointer) : undefined;
    if (!path || (this.isBindless && !this.bindlessOffset(path.base))) return undefined;
    const implicit = this.implicitArgs.infoOf(path.base);
    if (implicit) return ALWAYS_STATELESS.includes(implicit.argId) ? undefined : path;
    if (this.offsetsArePositive) return this.hasBufferOffsets || aligned.has(path.base) ? path : undefined;
    return this.bufferOffset(path.base) || (aligned.has(path.base) && isForward(path)) ? path : undefined;
  }

  private bufferOffset({ func, index }: Argument): Argument | undefined {
    return this.hasBufferOffsets ? this.implicitArgs.find(func, Implicit.bufferOffset, index) : undefined;
  }

  private bindlessOffset({ func, index }: Argument): Argument | undefined {
    return this.implicitArgs.find(func, Implicit.bindlessOffset, index);
  }

  /** How far into its surface the buffer starts. The runtime binds the buffer itself if the offset goes unused. */
  private startOf(buffer: Argument, canBeSurface: boolean): Value | undefined {
    const { compOpt } = this.metadata.module;
    const isOptional =
      this.hasBufferOffsets && (this.regkeys.get('EnableOptionalBufferOffset') || compOpt.BufferOffsetArgOptional);
    const isNeeded = !this.offsetsArePositive && !this.implicitArgs.infoOf(buffer) && !(isOptional && canBeSurface);
    return (isNeeded ? this.bufferOffset(buffer) : undefined) ?? (isOptional ? undefined : int(I32, 0));
  }

  /** Returns the surface's address space. */
  private allocate({ func, index }: Argument): number {
    const resources = this.metadata.of(func).resAllocMD;
    const indexType = resources.uavsNumType++;
    if (this.isBindless) return resourceSpace(BufferType.bindless);
    const list = resources.argAllocMDList;
    while (list.length <= index) list.push({ ...ARG_ALLOCATION.read(), type: ResourceType.other });
    Object.assign(list[index], { type: ResourceType.uav, indexType });
    return resourceSpace(BufferType.uav, indexType);
  }

  private makeBindless(access: Instruction, buffer: Argument, space: number, offset: Value): void {
    const builder = Builder.before(access);
    const { pointee } = bufferOperand(access)!.type as PointerType;
    replaceByRawAccess(
      access,
      builder,
      builder.reinterpret(this.bindlessOffset(buffer)!, pointerType(space, pointee)),
      offset,
    );
  }

  private noteOtherAccesses(kernel: Func): void {
    for (const access of kernel.instructions) {
      const pointer = bufferOperand(access);
      if (!pointer || pathTo(pointer)) continue;
      const name = genIsaName(access) ?? access.opcode;
      const kind = /atomic|cmpxchg/i.test(name) ? 'Atomic' : /store|write/i.test(name) ? 'Store' : 'Load';
      this.metadata.of(kernel)[`hasNonKernelArg${kind}`] = true;
    }
  }
}

function isForward({ geps }: Path): boolean {
  return geps.every((gep) => gep.indices.every(isNonNegative));
}
