/** The rules on operand types that a declaration in IR can break without the IR being invalid. */
import { AddressingModel, ExecutionModel, Op } from '../../passes/spirv/enums.generated.ts';
import { instructions } from '../../passes/spirv/grammar.ts';
import { Definitions, faultAt, opName, SpirvError, type SpirvInst, type SpirvModule } from './module.ts';

interface Shape {
  readonly op: Op | undefined;
  readonly bits: number;
  readonly count: number;
}

/** Returns what is wrong, if anything. */
type Check = (result: Shape, input: Shape, addressing: AddressingModel) => string | undefined;

const NUMBERS = {
  float: { op: Op.TypeFloat, bits: 32, text: 'floating-point 32-bit' },
  bfloat: { op: Op.TypeInt, bits: 16, text: 'integer 16-bit' },
};

const converts =
  (from: keyof typeof NUMBERS, to: keyof typeof NUMBERS): Check =>
  (result, input) => {
    for (const [role, shape, wanted] of [
      ['Result', result, NUMBERS[to]],
      ['Input', input, NUMBERS[from]],
    ] as const) {
      if (shape.op !== wanted.op || shape.bits !== wanted.bits)
        return `${role} value must be a scalar or vector of ${wanted.text} type`;
    }
    return result.count === input.count
      ? undefined
      : 'Input type must have the same number of components as result type';
  };

const takesHandle =
  (resultOp: Op): Check =>
  (result, { op, bits, count }, addressing) => {
    const expected = addressing === AddressingModel.Physical32 ? 32 : 64;
    if (result.op !== resultOp)
      return `Incorrect return type of the instruction must be ${instructions.get(resultOp)!.name}`;
    if (op === Op.TypeInt && bits === expected && count === 1) return undefined;
    return (
      'Parameter value must be a 32-bit scalar in case of Physical32 addressing model or a 64-bit scalar in case of ' +
      `Physical64 addressing model\nType size: ${bits}\nAddressing model: Physical${expected}`
    );
  };

const GRAPHICS = ['Derivative', 'Primitive'];

const CHECKS = new Map<Op, Check>([
  [Op.ConvertFToBF16INTEL, converts('float', 'bfloat')],
  [Op.ConvertBF16ToFINTEL, converts('bfloat', 'float')],
  [Op.ConvertHandleToImageINTEL, takesHandle(Op.TypeImage)],
  [Op.ConvertHandleToSamplerINTEL, takesHandle(Op.TypeSampler)],
  [Op.ConvertHandleToSampledImageINTEL, takesHandle(Op.TypeSampledImage)],
]);

function shapeOf(type: SpirvInst | undefined, definitions: Definitions): Shape {
  const scalar = type?.op === Op.TypeVector ? definitions.get(type.operands[0]) : type;
  return { op: scalar?.op, bits: scalar?.operands[0] ?? 0, count: scalar === type ? 1 : type!.operands[1] };
}

export function checkInstruction(
  inst: SpirvInst | undefined,
  definitions: Definitions,
  addressing: AddressingModel,
): void {
  if (!inst || !CHECKS.has(inst.op)) return;
  const fault = CHECKS.get(inst.op)!(
    shapeOf(definitions.get(inst.type), definitions),
    shapeOf(definitions.typeOf(inst.operands[0]), definitions),
    addressing,
  );
  if (fault)
    throw new SpirvError(
      `InvalidInstruction: Can't translate llvm instruction:\n${instructions.get(inst.op)!.name}\n${fault}`,
    );
}

export function checkModule(module: SpirvModule): void {
  const isKernel = module.instructions.some(
    ({ op, operands }) => op === Op.EntryPoint && operands[0] === ExecutionModel.Kernel,
  );
  const graphics = isKernel && module.instructions.find(({ op }) => GRAPHICS.includes(instructions.get(op)!.category));
  if (graphics) {
    throw faultAt(
      module,
      graphics,
      `UnimplementedOpCode: Unimplemented opcode ${graphics.op}: ${opName(graphics.op)} has no meaning in a kernel`,
    );
  }
  if (!module.instructions.some(({ op }) => CHECKS.has(op))) return;
  const definitions = new Definitions();
  const addressing =
    module.instructions.find(({ op }) => op === Op.MemoryModel)?.operands[0] ?? AddressingModel.Logical;
  for (const inst of module.instructions) {
    try {
      checkInstruction(inst, definitions, addressing);
    } catch (error) {
      throw faultAt(module, inst, (error as Error).message);
    }
    definitions.add(inst);
  }
}
