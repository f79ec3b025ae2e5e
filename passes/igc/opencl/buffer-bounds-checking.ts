/**
 * A debugging aid: guards each load and store that a kernel makes through a buffer argument. The size comes as an
 * implicit argument, for which a placeholder stands until `igc-buffer-bounds-checking-patcher`. A size of 0 is unknown.
 *   load %p  ->  if %p lies in its buffer: load %p; else: __bufferoutofbounds_assert(...) and yield 0
 */
import {
  AddressSpace,
  Argument,
  Builder,
  type Func,
  type GlobalVariable,
  I32,
  I64,
  type Instruction,
  int,
  type LoadInst,
  type Module,
  type ModulePass,
  pass,
  type StoreInst,
  underlyingObject,
  type Value,
  VOID,
  zero,
} from 'passmill';
import { IgcFunctions, Implicit, ImplicitArgs } from '../services/index.ts';
import { fork, splitAhead } from './support/branches.ts';
import { reachable } from './support/calls.ts';
import { addString } from './support/strings.ts';
import { onlyStoredValue } from './support/uses.ts';

/** Takes the position of the buffer among the kernel's parameters. */
export const SIZE_PLACEHOLDER = '__bufferboundschecking.bufferSizePlaceholder';

type Access = LoadInst | StoreInst;

const isBuffer = ({ type }: Value): boolean =>
  type.kind === 'pointer' && (type.addressSpace === AddressSpace.global || type.addressSpace === AddressSpace.constant);

function bufferOf(pointer: Value): Argument | undefined {
  const steps = reachable([pointer], (value) => [onlyStoredValue(value) ?? underlyingObject(value)]);
  const base = [...steps].at(-1);
  return base instanceof Argument && isBuffer(base) && isBuffer(pointer) ? base : undefined;
}

/** The local id and the work-group's id, in three dimensions each. */
function workItemIds(kernel: Func): Value[] {
  const builder = Builder.atStart(kernel.entry);
  return [
    ...[...'xyz'].map((axis, at) => builder.callNamed(`__builtin_IB_get_local_id_${axis}`, I32, [], `localId${at}`)),
    ...[0, 1, 2].map((at) => builder.callNamed('__builtin_IB_get_group_id', I32, [int(I32, at)], `globalId${at}`)),
  ];
}

@pass({
  name: 'igc-buffer-bounds-checking',
  summary: 'Check the accesses to buffer arguments against their sizes',
  role: 'lowering',
  inject: [IgcFunctions, ImplicitArgs],
})
export class BufferBoundsChecking implements ModulePass {
  private readonly strings = new Map<string, GlobalVariable>();

  constructor(
    private readonly functions: IgcFunctions,
    private readonly implicitArgs: ImplicitArgs,
  ) {}

  runOnModule(module: Module): void {
    const file = module.namedMetadata.get('llvm.dbg.cu')?.[0]?.node('file')?.string('filename');
    for (const kernel of this.functions.kernels) {
      for (const buffer of kernel.args.filter(isBuffer))
        this.implicitArgs.add(kernel, Implicit.bufferSize, buffer.index);
      const accesses = kernel.instructions.filter((access) => access.is('load', 'store'));
      const guarded = accesses.filter(({ pointer }) => bufferOf(pointer));
      if (!guarded.length) continue;
      const [ids, buffers] = [workItemIds(kernel), guarded.map(({ pointer }) => bufferOf(pointer)!)];
      splitAhead(guarded).forEach((branch, index) => this.guard(guarded[index], branch, buffers[index], ids, file));
    }
  }

  private guard(access: Access, branch: Instruction, buffer: Argument, ids: Value[], file: string | undefined): void {
    const builder = Builder.before(branch);
    const start = builder.reinterpret(buffer, I64);
    const offset = builder.sub(builder.reinterpret(access.pointer, I64), start);
    const size = builder.callNamed(SIZE_PLACEHOLDER, I64, [int(I64, buffer.index)]);
    const bytes = access.module.dataLayout.storeSize(access.is('store') ? access.value.type : access.type);
    const isUnknown = builder.icmp('eq', size, 0);
    const isInside = builder.and(builder.icmp('sge', offset, 0), builder.icmp('slt', offset, builder.sub(size, bytes)));
    const end = access.block;
    end.name = 'bufferboundschecking.end';
    const names = ['bufferboundschecking.valid', 'bufferboundschecking.invalid'] as const;
    const [valid, invalid] = fork(branch, builder.or(isUnknown, isInside), ...names);
    access.insertBefore(valid.terminator!);

    const report = Builder.atEnd(invalid).unfolded();
    const position = (field: string): Value => int(I32, access.debugLoc?.number(field) ?? 0);
    const place = file
      ? [this.text(report, file), position('line'), position('column'), this.text(report, buffer.name)]
      : [start];
    const handler = `__bufferoutofbounds_assert${file ? '' : '_nodebug'}`;
    report.callNamed(handler, VOID, [...place, offset, size, ...ids]).callingConv = 'spir_func';
    if (access.is('store')) {
      // A fault, so that a debugger stops here.
      report.store(access.value, zero(access.pointer.type));
      return;
    }
    const result = Builder.atStart(end).phi(access.type);
    access.replaceAllUsesWith(result);
    result.addIncoming(access, valid);
    result.addIncoming(zero(access.type), invalid);
  }

  private text(builder: Builder, text: string): Value {
    if (!this.strings.has(text)) this.strings.set(text, addString(builder.module, text, AddressSpace.constant));
    const variable = this.strings.get(text)!;
    return builder.inboundsGep(variable.valueType, variable, [0, 0]);
  }
}
