/** Passes with bugs in them, for the tests and the benchmark. */
import { definePlugin, type Func, int, I64, option, options, type OptionsOf, pass } from 'passmill';

const Opcodes = options({ inner: option.string('faulty-operand', 'fmul', 'The opcode that faulty-throw trips over') });

/** Throws at an fdiv whose operand has a certain opcode. */
@pass({ name: 'faulty-throw', inject: [Opcodes] })
class Throws {
  constructor(private readonly opcodes: OptionsOf<typeof Opcodes>) {}

  run(fn: Func) {
    for (const { operands } of fn.all('fdiv'))
      if (operands.some((operand) => operand.is(this.opcodes.inner as 'fmul'))) throw new Error('cannot divide that');
  }
}

/** Gives a 32-bit shift a 64-bit amount. */
@pass({ name: 'faulty-break' })
class Breaks {
  run(fn: Func) {
    for (const shift of fn.all('shl')) if (shift.type.bits === 32) shift.right = int(I64, 2);
  }
}

export default definePlugin({ name: 'faulty', apiVersion: 1, passes: [Throws, Breaks] });
