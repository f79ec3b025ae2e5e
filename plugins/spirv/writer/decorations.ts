/** Decorations: those that metadata spells out, and those that stand for flags, attributes and linkage. */
import {
  type AttributeSet,
  ConstantFloat,
  FAST_MATH,
  type Func,
  type GlobalValue,
  type Instruction,
  type MDNode,
} from 'passmill';
import { childNodes } from '../../../passes/spirv/dialect.ts';
import { Decoration, FPFastMathMode, FunctionControl, LinkageType, Op } from '../../../passes/spirv/enums.generated.ts';
import { enumerants, type OperandSpec } from '../../../passes/spirv/grammar.ts';
import {
  FAST_MATH_MODES,
  FUNCTION_CONTROLS,
  PARAMETER_ATTRIBUTES,
  PARAMETER_SIZES,
  WRAP_DECORATIONS,
} from '../attributes.ts';
import { encodeString, type Id, SpirvError, type SpirvInst } from '../module.ts';
import { followGrammar, isIdKind } from '../operands.ts';
import { Shape } from '../signatures/shape.ts';
import type { ExpressionWriter } from './expressions.ts';
import type { ModuleWriter } from './module-writer.ts';

/** The items of a node from `start` on, as operands of the given kinds. */
export function nodeOperands(
  writer: ExpressionWriter,
  node: MDNode,
  start: number,
  specs: readonly OperandSpec[],
): { words: number[]; hasIds: boolean } {
  const result = { words: [] as number[], hasIds: false };
  let at = start;
  const next = (kind: string): number => {
    const [text, value] = [node.string(at), node.value(at)];
    const number = value instanceof ConstantFloat ? Number(value.bits) : node.number(at);
    at++;
    result.hasIds ||= isIdKind(kind);
    if (kind === 'LiteralString' && text !== undefined) result.words.push(...encodeString(text));
    else if (isIdKind(kind) && value) result.words.push(writer.id(value));
    else if (kind !== 'LiteralString' && number !== undefined) result.words.push(number);
    else throw new SpirvError(`item ${at} of the metadata is not a ${kind}`);
    return result.words.at(-1)!;
  };
  followGrammar(specs, { atEnd: () => at >= node.items.length, next });
  return result;
}

const isVariable = ({ op }: SpirvInst): boolean => op === Op.Variable || op === Op.UntypedVariableKHR;

/** The decorations that suit only some targets. Those of types suit none, since metadata stands on values. */
const TARGETS: readonly (readonly [RegExp, string, (target: SpirvInst, shape: Shape) => boolean])[] = [
  [/^(Constant|Invariant|BuiltIn|Location|Index|Binding|DescriptorSet)$/, 'a variable', isVariable],
  [
    /^(Restrict|Aliased|Volatile|Coherent|Non(Writ|Read)able)$/,
    'a variable or a pointer parameter',
    (target, shape) => isVariable(target) || (target.op === Op.FunctionParameter && shape.storage !== undefined),
  ],
  [/^No(Uns|S)ignedWrap$/, 'integer arithmetic', ({ op }) => WRAPPING.includes(op)],
  [/^SpecId$/, 'a specialization constant', ({ op }) => op >= Op.SpecConstantTrue && op <= Op.SpecConstant],
  [/Block$|Major$|Stride$|^(CPacked|GLSL\w+)$/, 'a type', () => false],
];
const WRAPPING = [Op.IAdd, Op.ISub, Op.IMul, Op.ShiftLeftLogical, Op.SNegate, Op.ExtInst];

function checkTarget({ builder }: ModuleWriter, id: Id, decoration: Decoration): void {
  const { name } = enumerants('Decoration')!.get(decoration)!;
  const [, wanted, suits] = TARGETS.find(([names]) => names.test(name)) ?? [];
  if (suits && !suits(builder.definition(id), Shape.ofValue(builder.definitions, id)))
    throw new SpirvError(`only ${wanted} can have the decoration ${name}`);
}

/** Writes a `!spirv.Decorations` list. Linkage is left to the global's own. */
export function writeDecorations(writer: ExpressionWriter, id: Id, list: MDNode | undefined): void {
  if (!list) return;
  for (const node of childNodes(list)) {
    const { words, hasIds } = nodeOperands(writer, node, 0, [{ kind: 'Decoration', optional: false, repeated: false }]);
    checkTarget(writer.parent, id, words[0]);
    if (words[0] !== Decoration.LinkageAttributes)
      writer.parent.builder.annotate(hasIds ? Op.DecorateId : Op.Decorate, [id, ...words]);
  }
}

/** LLVM's largest alignment does not fit in a word. */
export const alignmentWord = (align: number): number => Math.min(align, 2 ** 31);

const DECORATED_FLAGS = [...WRAP_DECORATIONS, ...FAST_MATH_MODES].reduce((all, [flag]) => all | flag, 0);

const allows = ({ builder }: ModuleWriter, kind: string, value: number): boolean =>
  builder.requirements.allows(enumerants(kind)!.get(value)!);

export function writeLinkage(writer: ModuleWriter, id: Id, global: GlobalValue): void {
  if (global.hasLocalLinkage || !global.name) return;
  let linkage = global.isDeclaration ? LinkageType.Import : LinkageType.Export;
  if (global.linkage === 'linkonce_odr' && allows(writer, 'LinkageType', LinkageType.LinkOnceODR))
    linkage = LinkageType.LinkOnceODR;
  writer.builder.decorate(id, Decoration.LinkageAttributes, ...encodeString(global.name), linkage);
}

/** Wrap and fast-math flags. They only allow things, so they are dropped where the target lacks them. */
export function writeFlags(writer: ModuleWriter, source: Instruction, { id, op }: SpirvInst): void {
  const { builder, environment } = writer;
  if (!(source.flags & DECORATED_FLAGS)) return;
  if (source.info.domain === 'int') {
    for (let index = 0; index < WRAP_DECORATIONS.length; index++) {
      const { 0: flag, 1: decoration } = WRAP_DECORATIONS[index];
      if (source.flags & flag && allows(writer, 'Decoration', decoration))
        builder.annotate(Op.Decorate, [id, decoration]);
    }
    return;
  }
  const mode = source.hasFlag(FAST_MATH)
    ? FPFastMathMode.Fast
    : FAST_MATH_MODES.reduce((mask, [flag, bit]) => (source.hasFlag(flag) ? mask | bit : mask), 0);
  if (!mode || !(source.info.domain === 'float' || op === Op.ExtInst)) return;
  if (!source.isBinary()) {
    if (environment.maxVersion < 0x10600) return;
    builder.requirements.needVersion(0x10600, 'fast-math flags');
  }
  builder.decorate(id, Decoration.FPFastMathMode, mode);
}

const WRITTEN_ATTRIBUTES = new Set([
  'captures',
  ...[...PARAMETER_ATTRIBUTES, ...PARAMETER_SIZES].map(([name]) => name),
]);
const isWritten = ({ name }: { name: string }): boolean => WRITTEN_ATTRIBUTES.has(name);

/** The attributes of a parameter, or of a function's result. */
export function writeAttributes(writer: ModuleWriter, id: Id, attributes: AttributeSet, isParameter: boolean): void {
  if (!attributes.items.some(isWritten)) return;
  for (let index = 0; index < PARAMETER_ATTRIBUTES.length; index++) {
    const { 0: name, 1: value } = PARAMETER_ATTRIBUTES[index];
    const isSet = attributes.has(name) || (name === 'nocapture' && attributes.get('captures')?.value === 'none');
    if (isSet && (isParameter || name.endsWith('ext')))
      writer.builder.annotate(Op.Decorate, [id, Decoration.FuncParamAttr, value]);
  }
  for (const [name, decoration] of isParameter ? PARAMETER_SIZES : []) {
    const size = attributes.get(name)?.value;
    if (typeof size === 'number' && size < 2 ** 32 && allows(writer, 'Decoration', decoration))
      writer.builder.annotate(Op.Decorate, [id, decoration, size]);
  }
}

export function functionControl(writer: ModuleWriter, fn: Func): FunctionControl {
  return FUNCTION_CONTROLS.reduce(
    (mask, [name, control]) =>
      fn.hasAttribute(name) && allows(writer, 'FunctionControl', control) ? mask | control : mask,
    FunctionControl.None,
  );
}
