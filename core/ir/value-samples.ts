/**
 * V8 compiles a loop for the classes of operand that it has met so far, and throws the code away at each new one.
 * Showing it all the common classes at the start of a long run spares it that.
 */
import { AnyInstruction } from './any-instruction.ts';
import { AttributeSet } from './attributes.ts';
import { Block } from './block.ts';
import { constantExpr, float, int, undef, vector, zero } from './constants.ts';
import { Func } from './function.ts';
import { GlobalVariable } from './globals.ts';
import { MetadataValue, tuple } from './metadata.ts';
import { OPCODES } from './opcodes.ts';
import { FLOAT, functionType, I32, PTR, VOID } from './types.ts';
import { isTracked, kindOf, slotOf, typeOf, type Value } from './value.ts';

/** V8 takes no notes on the first few calls of a function. */
const ROUNDS = 24;

/** V8 also takes a field for constant, and throws away the code that reads it when it first changes. */
function changeFields(sample: object): void {
  for (const [name, value] of Object.entries(sample)) {
    if (value instanceof Object) continue;
    Reflect.set(sample, name, typeof value === 'number' ? value + 1 : !value);
    Reflect.set(sample, name, value);
  }
}

export function showClassesOfValue(): void {
  const fn = new Func('', PTR, functionType(VOID, [I32]));
  const variable = new GlobalVariable('', PTR, I32);
  const samples: Value[] = [
    new AnyInstruction(OPCODES.freeze, I32, []),
    int(I32, 1),
    // With a whole number V8 would lay the class out again later.
    float(FLOAT, 0.5),
    vector([int(I32, 0), int(I32, 1)]),
    new Block(),
    fn,
    fn.args[0],
    variable,
    undef(I32),
    zero(PTR),
    constantExpr('ptrtoint', I32, [variable]),
    new MetadataValue(''),
  ];
  for (const sample of [...samples, fn.type, tuple([]), AttributeSet.EMPTY]) changeFields(sample);
  for (let round = 0; round < ROUNDS; round++)
    for (const read of [typeOf, kindOf, slotOf, isTracked]) samples.forEach(read);
}
