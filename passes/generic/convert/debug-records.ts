/** Converts between debug records and calls to `llvm.dbg.*`, and rewrites the kinds of them that the version lacks. */
import {
  Builder,
  debugExpression,
  type DebugInst,
  functionType,
  MDNode,
  METADATA,
  MetadataValue,
  type Module,
  undef,
  I1,
  type Value,
  ValueMetadata,
  VOID,
} from 'passmill';

const RECORDS_SINCE = 19;
const ASSIGN_SINCE = 16;

/** A fragment stays last. */
function dereferenced({ items }: MDNode): MDNode {
  const end = items.at(-3) === 'DW_OP_LLVM_fragment' ? -3 : items.length;
  return debugExpression((items as (string | number)[]).toSpliced(end, 0, 'DW_OP_deref'));
}

/** LLVM drops the calls of versions before 3.7, whose variables are plain tuples. */
const isWellFormed = ({ operands, debugLoc }: DebugInst): boolean =>
  debugLoc !== undefined &&
  operands.some(
    (operand) =>
      operand instanceof MetadataValue &&
      operand.metadata instanceof MDNode &&
      ['DIExpression', 'DILabel'].includes(operand.metadata.kind!),
  );

/** The kind and the operands that the version has for it. */
function describe(inst: DebugInst, version: number): [Exclude<DebugInst['debugKind'], 'dbg_addr'>, Value[]] {
  const { debugKind: kind, variable } = inst;
  // Until LLVM 6 an offset followed the value.
  const operands = inst.operands.filter((operand) => operand instanceof MetadataValue);
  if (kind === 'dbg_label') return [kind, operands];
  const { expression } = inst;
  const asValue = (value: Value, formula: MDNode): ['dbg_value', Value[]] => [
    'dbg_value',
    [value, new MetadataValue(variable), new MetadataValue(formula)],
  ];
  if (version < 19 && expression.items.some((item) => String(item).startsWith('DW_OP_LLVM_extract_bits'))) {
    const fragment = expression.items.at(-3) === 'DW_OP_LLVM_fragment' ? expression.items.slice(-3) : [];
    return asValue(new MetadataValue(new ValueMetadata(undef(I1))), debugExpression(fragment as (string | number)[]));
  }
  if (kind === 'dbg_addr') return asValue(operands[0], dereferenced(expression));
  const isLacking = (kind === 'dbg_assign' && version < ASSIGN_SINCE) || (kind === 'dbg_declare_value' && version < 22);
  return isLacking ? asValue(operands[0], expression) : [kind, operands];
}

export function convertDebugRecords(module: Module, version: number): void {
  const intrinsics = module.functions.filter(({ name }) => name.startsWith('llvm.dbg.'));
  const old = module.definitions.flatMap((fn) => fn.instructions).filter((inst) => inst.isDebug());
  const described = old.filter(isWellFormed).map((inst) => [inst, ...describe(inst, version)] as const);
  // A new declaration may have the name of an old one, but not its type.
  for (const fn of intrinsics) fn.name = '';
  for (const [inst, kind, operands] of described) {
    const b = Builder.before(inst);
    const name = `llvm.${kind.replace('_', '.')}`;
    const attributes = ['nofree', 'nosync', 'nounwind', 'readnone', 'speculatable', 'willreturn'];
    if (version < RECORDS_SINCE)
      b.call(
        module.declare(
          name,
          functionType(
            VOID,
            operands.map(() => METADATA),
          ),
          { attributes },
        ),
        operands,
      );
    else b.create(kind, VOID, operands);
  }
  for (const inst of old) inst.erase();
  for (const fn of intrinsics) fn.erase();
}
