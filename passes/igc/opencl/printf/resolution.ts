/**
 * Lowers `printf` to a record in the runtime's buffer, which the host formats later. String literals stay on the host.
 *   printf("%d", %x)  ->  %at = atomic_add(buffer, 16)
 *                         if the record fits: store the format's address, the code for int, and %x; yield 0
 *                         else: store -1 if that fits; yield -1
 */
import {
  Builder,
  type CallInst,
  errorAt,
  type Func,
  type GlobalVariable,
  I32,
  I8,
  type Instruction,
  int,
  type Module,
  type ModulePass,
  pass,
  splitBlock,
  type Value,
} from 'passmill';
import { callGenIsa, IgcMetadata, Platform } from '../../services/index.ts';
import { addBlockBefore, fork, splitAhead } from '../support/branches.ts';
import { callsTo } from '../support/calls.ts';
import { type Field, formatField, globalBytes, literalField, recordSize, RecordWriter, valueField } from './record.ts';
import { countConversions, literalsOf, PRINTF, PRINTF_TO_BUFFER } from './strings.ts';

/** As agreed with the runtime. */
const BUFFER_BYTES = 4 << 20;

interface PrintBuffer {
  readonly start: Value;
  /** The address of the count of bytes that are taken. */
  readonly level: Value;
  readonly size: Value;
}

interface InlineFormat {
  readonly length: Value;
  readonly room: Value;
}

/** Inserts, ahead of `branch`, a loop that counts the bytes of a string with its terminating zero. */
function measure(text: Value, branch: Instruction): InlineFormat {
  const head = branch.block;
  const bytes = Builder.before(branch).pointerTo(I8, text, 'fmt_i8ptr');
  const done = splitBlock(branch, 'strlen.done');
  const loop = addBlockBefore(done, 'strlen.loop', branch);
  head.terminator!.setOperand(0, loop);
  const builder = Builder.atEnd(loop);
  const index = builder.phi(I32, [[int(I32, 0), head]], 'strlen_idx');
  const byte = builder.load(I8, builder.gep(I8, bytes, [index], 'strlen_ptr'), 'strlen_ch');
  const length = builder.add(index, 1, 'strlen_idx_next');
  index.addIncoming(length, loop);
  loop.terminator!.setOperands([builder.icmp('eq', byte, 0, 'strlen_is_null'), done, loop]);
  const after = Builder.before(branch);
  return { length, room: after.and(after.add(length, 3), ~3, 'fmt_aligned_len') };
}

/** Replaces the call, which is the first instruction of the block to which `branch` leads. */
function emitRecord(
  call: CallInst,
  branch: Instruction,
  buffer: PrintBuffer,
  fields: Field[],
  inline?: InlineFormat,
): void {
  const isNontemporal = call.callee.name === PRINTF_TO_BUFFER;
  const builder = Builder.before(branch);
  const addressType = call.module.dataLayout.intPointerType(globalBytes(builder));
  const fixedSize = int(I32, recordSize(fields));
  const size = inline ? builder.add(fixedSize, inline.room, 'data_size') : fixedSize;
  const level = builder.pointerTo(I32, buffer.level, 'ptrBC');
  const offset = builder.callNamed('__builtin_IB_atomic_add_global_i32', I32, [level, size], 'write_offset');
  const end = builder.add(offset, size, 'end_offset');
  const wideOffset = builder.resize(offset, addressType, 'zext', 'write_offset');
  const address = builder.add(builder.reinterpret(buffer.start, addressType, 'buffer_ptr'), wideOffset, 'write_offset');
  const fits = builder.icmp('ule', end, buffer.size);
  call.block.name = 'bblockJoin';
  const [hasRoom, isFull] = fork(branch, fits, 'write_offset_true', 'write_offset_false');

  const writer = new RecordWriter(Builder.atEnd(hasRoom).unfolded(), address, isNontemporal);
  if (inline) writer.writeInlineFormat(fields[0].value, inline.length, inline.room);
  for (const field of fields.slice(inline ? 1 : 0)) writer.write(field);

  const overflow = Builder.atEnd(isFull);
  const markFits = overflow.icmp('ule', overflow.add(offset, 4, 'end_offset'), buffer.size);
  const [mark, join] = fork(isFull.terminator!, markFits, 'write_error_string', 'bblockFalseJoin');
  mark.terminator!.setOperand(0, join);
  new RecordWriter(Builder.atEnd(mark), address, isNontemporal).put(int(I32, -1));
  call.replaceWith(Builder.before(call).select(fits, int(I32, 0), int(I32, -1), 'printf_ret_val'));
}

@pass({
  name: 'igc-opencl-printf-resolution',
  summary: "Lower printf to stores into the runtime's buffer",
  role: 'lowering',
  inject: [IgcMetadata, Platform],
})
export class PrintfResolution implements ModulePass {
  private readonly runtimeBuffers = new Map<Func, PrintBuffer>();

  constructor(
    private readonly metadata: IgcMetadata,
    private readonly platform: Platform,
  ) {}

  runOnModule(module: Module): void {
    const calls = callsTo(module, new RegExp(`^(${PRINTF}|${PRINTF_TO_BUFFER})$`));
    // Ahead of any change, since the stores that lowering adds would hide that a variable is only printed.
    const literals = new Map<Value, GlobalVariable[] | undefined>();
    for (const argument of calls.flatMap((call) => call.args))
      if (argument.type.kind === 'pointer' && !literals.has(argument)) literals.set(argument, literalsOf(argument));
    splitAhead(calls).forEach((branch, index) => this.lower(calls[index], branch, literals));
  }

  private lower(call: CallInst, branch: Instruction, literals: ReadonlyMap<Value, GlobalVariable[] | undefined>): void {
    const isToBuffer = call.callee.name === PRINTF_TO_BUFFER;
    const [format, ...values] = call.args.slice(isToBuffer ? 3 : 0);
    if (format?.type.kind !== 'pointer' || call.type !== I32)
      throw errorAt(call, 'printf must take a format string and return an i32');
    const formats = literals.get(format);
    // The runtime would misread the next record if this one held more than its format prints.
    const printed = formats?.length === 1 ? values.slice(0, countConversions(formats[0])) : values;
    for (const literal of [format, ...printed].flatMap((value) => literals.get(value) ?? []))
      this.metadata.module.stringConstants.add(literal);
    const fields = printed.map((value) => {
      const field = literals.get(value)
        ? literalField(value)
        : valueField(Builder.before(branch), value, this.platform.hasFp64);
      if (!field) throw errorAt(call, `printf cannot print a value of type ${value.type}`);
      return field;
    });
    const inline = formats ? undefined : measure(format, branch);
    const [start, level, size] = call.args;
    const buffer = isToBuffer ? { start, level, size } : this.runtimeBuffer(call.func!);
    emitRecord(call, branch, buffer, [formatField(format), ...fields], inline);
  }

  private runtimeBuffer(fn: Func): PrintBuffer {
    if (!this.runtimeBuffers.has(fn)) {
      const builder = Builder.atStart(fn.entry);
      const start = callGenIsa(builder, 'getPrintfBuffer', globalBytes(builder), [], 'printfBufferPtr');
      this.runtimeBuffers.set(fn, { start, level: start, size: int(I32, BUFFER_BYTES) });
      this.metadata.of(fn).hasPrintfCalls = true;
    }
    return this.runtimeBuffers.get(fn)!;
  }
}
