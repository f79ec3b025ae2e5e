/**
 * Makes `printf` append to a buffer of words that the host formats afterwards. The first word counts those that are
 * taken. A record is the number of its format, then its arguments; a string is its number too.
 *
 *   call @printf(@"x is %d", i32 %x)   ->   %at = atomic add of 2; if it fits, store 0 and %x
 */
import {
  arrayType,
  Builder,
  type CallInst,
  errorAt,
  type Func,
  GlobalVariable,
  I32,
  insertIfThen,
  type Instruction,
  int,
  intType,
  memberCount,
  type Module,
  type ModulePass,
  option,
  options,
  type OptionsOf,
  pass,
  splitOffset,
  stringOf,
  structType,
  type Value,
  vectorType,
  zero,
} from 'passmill';
import { rewriteCalls, spirvCall } from '../spirv/dialect.ts';
import { MemorySemantics, Scope } from '../spirv/enums.generated.ts';
import { addResource, Space } from '../vulkan/interface.ts';
import { reflect, takeOwnBinding } from './reflection.ts';

export const PrintfOptions = options({
  isEnabled: option.switch('enable-printf', 'Let kernels print, through a buffer that the host binds'),
  bufferSize: option.int('printf-buffer-size', 1 << 20, 'The bytes of that buffer'),
});

const CONVERSION = /%[-+ #\d.vhl]*(.)/gs;
const BUFFER = structType([arrayType(I32, 0)]);

/** A function that prints has been inlined into its kernels. */
export const mayPrint = (kernel: Func): boolean =>
  kernel.module.getFunction('printf')?.callers.some((call) => call.func === kernel) ?? false;

function textAt(pointer: Value, module: Module): string | undefined {
  const { base, offset } = splitOffset(pointer, module.dataLayout);
  const bytes = base instanceof GlobalVariable ? base.constantValue : undefined;
  return bytes?.isZero ? '' : stringOf(bytes)?.slice(offset).split('\0', 1)[0];
}

/** A vector of three is stored as one of four, and what is smaller than a word is extended with zeros. */
function wordsOf(b: Builder, value: Value): Value[] {
  const padded = memberCount(value.type) === 3 ? b.shuffle(value, zero(value.type), [0, 1, 2, 3]) : value;
  const { bits } = padded.type;
  if (bits <= 32) return [b.resize(b.reinterpret(padded, intType(bits)), I32)];
  const words = b.reinterpret(padded, vectorType(I32, bits / 32));
  return Array.from({ length: bits / 32 }, (_, lane) => b.extractElement(words, lane));
}

class Printer {
  private readonly buffer: GlobalVariable;
  private count = 0;

  constructor(
    private readonly module: Module,
    private readonly size: number,
  ) {
    const place = takeOwnBinding(module);
    this.buffer = addResource(module, 'printf.buffer', BUFFER, Space.storageBuffer, place);
    reflect(module, 'PrintfBufferStorageBuffer', place.set, place.binding, size);
  }

  lower(call: CallInst): void {
    const b = Builder.before(call);
    const [pointer, ...args] = call.args;
    const format = textAt(pointer, this.module);
    if (format === undefined) throw errorAt(call, 'the format of printf must be a string literal');
    const id = this.count++;
    const strings: string[] = [];
    const conversions = [...format.matchAll(CONVERSION)].map(([, letter]) => letter).filter((letter) => letter !== '%');
    const stored = args.map((arg, index) => {
      if (arg.type.kind !== 'pointer') return wordsOf(b, arg);
      if (conversions[index] === 's') return [this.stringNumber(call, arg, strings)];
      return wordsOf(b, b.reinterpret(arg, this.module.dataLayout.intPointerType(arg.type)));
    });
    reflect(this.module, 'PrintfInfo', id, format, ...stored.map((words) => 4 * words.length));
    for (const text of strings) reflect(this.module, 'PrintfInfo', this.count++, text);

    const words = [int(I32, id), ...stored.flat()];
    const slot = (at: Builder, index: Value | number): Value => at.gep(BUFFER, this.buffer, [0, 0, index]);
    const taken = spirvCall(b, 'AtomicIAdd', I32, [slot(b, 0), Scope.Device, MemorySemantics.Relaxed, words.length]);
    const fits = b.icmp('ult', taken, Math.max(0, Math.floor(this.size / 4) - words.length));
    const result = b.select(fits, int(I32, 0), int(I32, -1));
    const then = Builder.atEnd(insertIfThen(fits, call).ifTrue);
    for (const index of [...words.keys()].slice(1).concat(0))
      then.store(words[index], slot(then, then.add(taken, index + 1)));
    call.replaceWith(result);
  }

  /** For `%s`: the number of a string literal, or a copy of the choices among literals that yields their numbers. */
  private stringNumber(call: CallInst, pointer: Value, strings: string[]): Value {
    const numbers = new Map<Value, Value>();
    const copies: Instruction[] = [];
    const pointers = new Set([pointer]);
    for (const value of pointers) {
      if (value.is('phi', 'select')) {
        const copy = value.clone().insertBefore(value);
        copy.mutateType(I32);
        copies.push(copy);
        numbers.set(value, copy);
        for (const choice of value.operands) if (choice.type === pointer.type) pointers.add(choice);
        continue;
      }
      const text = textAt(value, this.module);
      if (text === undefined) throw errorAt(call, 'printf can print only string literals with %s');
      numbers.set(value, int(I32, this.count + strings.push(text) - 1));
    }
    for (const copy of copies) copy.setOperands(copy.operands.map((value) => numbers.get(value) ?? value));
    return numbers.get(pointer)!;
  }
}

@pass({
  name: 'clspv-printf',
  summary: 'Make printf write to a buffer',
  inject: [PrintfOptions],
  role: 'lowering',
  after: ['clspv-bind-arguments'],
})
export class LowerPrintf implements ModulePass {
  constructor(private readonly options: OptionsOf<typeof PrintfOptions>) {}

  runOnModule(module: Module): void {
    const printf = module.getFunction('printf');
    if (!printf?.isDeclaration || !printf.callers.length) return;
    if (!this.options.isEnabled)
      throw errorAt(printf.callers[0], 'printf needs -enable-printf, and a host that binds its buffer');
    const printer = new Printer(module, this.options.bufferSize);
    rewriteCalls(printf, (call) => printer.lower(call));
  }
}
