/**
 * Under `-cl-fp32-correctly-rounded-divide-sqrt`, makes division and square root exact.
 *   fdiv float %a, %b  ->  call @__builtin_spirv_divide_cr_f32_f32(%a, %b), lane by lane for a vector
 *   sqrt(%a)           ->  sqrt_cr(%a)
 */
import { Builder, builtinName, FLOAT, type Module, type ModulePass, pass, undef, type Value } from 'passmill';
import { IgcMetadata } from '../services/index.ts';
import { functionsNamed, renameBuiltin, withBuiltinName } from './support/calls.ts';

function divide(builder: Builder, left: Value, right: Value): Value {
  const { type } = left;
  if (type.kind !== 'vector') return builder.callNamed('__builtin_spirv_divide_cr_f32_f32', FLOAT, [left, right]);
  let result: Value = undef(type);
  for (let lane = 0; lane < type.length; lane++) {
    const quotient = divide(builder, builder.extractElement(left, lane), builder.extractElement(right, lane));
    result = builder.insertElement(result, quotient, lane);
  }
  return result;
}

@pass({
  name: 'igc-correctly-rounded-div-sqrt',
  summary: 'Make float division and square root correctly rounded',
  role: 'lowering',
  inject: [IgcMetadata],
})
export class CorrectlyRoundedDivSqrt implements ModulePass {
  constructor(private readonly metadata: IgcMetadata) {}

  runOnModule(module: Module): void {
    if (!this.metadata.module.compOpt.CorrectlyRoundedDivSqrt) return;
    for (const fn of functionsNamed(module, /^_Z(4sqrt|16__spirv_ocl_sqrt)/))
      if (fn.isDeclaration) renameBuiltin(fn, withBuiltinName(fn.name, `${builtinName(fn.name)}_cr`));
    for (const division of module.definitions.flatMap((fn) => fn.all('fdiv'))) {
      if (division.type.scalar === FLOAT)
        division.replaceWith(divide(Builder.before(division), division.left, division.right));
    }
  }
}
