/** Brings the debug info of LLVM 3.7 to 6 into the form that every later LLVM reads. */
import { ConstantInt } from './constants.ts';
import type { DebugKind } from './debug-schema.ts';
import { Func } from './function.ts';
import { GlobalVariable } from './globals.ts';
import { addAttachment, debugExpression, type DebugField, debugNode, MDNode } from './metadata.ts';

/** For each kind, its fields that are gone, and the field that each has become if there is one. */
const RETIRED: Partial<Record<DebugKind, Readonly<Record<string, string | undefined>>>> = {
  DISubprogram: { variables: 'retainedNodes', function: undefined },
  DICompileUnit: { subprograms: undefined, gnuPubnames: undefined },
  DIGlobalVariable: { variable: undefined, expr: undefined },
  DILocalVariable: { tag: undefined },
  DINamespace: { file: undefined, line: undefined },
  DIModule: { isysroot: undefined, sysroot: undefined },
};

const membersOf = (node: MDNode | undefined): MDNode[] => node?.items.filter((item) => item instanceof MDNode) ?? [];

/** `nodes` are all those of a module. */
export function upgradeOldDebugInfo(nodes: readonly MDNode[]): void {
  resolveTypeNames(nodes);
  const expressions = new Map<DebugField, MDNode>();
  for (const node of nodes) if (node.kind === 'DIGlobalVariable') expressions.set(node, upgradeVariable(node));
  for (const node of nodes) {
    if (node.kind === 'DISubprogram') upgradeSubprogram(node);
    else if (node.kind === 'DIExpression') upgradeExpression(node);
    else if (node.kind === 'DICompileUnit') upgradeUnit(node, expressions);
    for (const [field, successor] of Object.entries((node.kind && RETIRED[node.kind]) ?? {})) {
      if (node.get(field) === undefined) continue;
      if (successor) node.set(successor, node.get(field));
      node.set(field, undefined);
    }
  }
}

/** Until LLVM 3.9, a type could be named by its `identifier`. */
function resolveTypeNames(nodes: readonly MDNode[]): void {
  const types = new Map<DebugField, MDNode>();
  for (const node of nodes)
    if (node.kind === 'DICompositeType' && node.get('identifier')) types.set(node.get('identifier'), node);
  if (!types.size) return;
  const resolveMembers = (list: MDNode | undefined): void =>
    list?.items.forEach((item, index) => types.has(item) && list.set(index, types.get(item)));
  for (const node of nodes) {
    for (const { name, type } of node.schema?.fields ?? [])
      if (type === 'metadata' && types.has(node.get(name))) node.set(name, types.get(node.get(name)));
    resolveMembers(node.node('types') ?? node.node('retainedTypes'));
  }
}

/** The variable used to name its global or its value. Now the global names an expression, which names the variable. */
function upgradeVariable(variable: MDNode): MDNode {
  const value = variable.value('variable');
  const constant = value instanceof ConstantInt ? ['DW_OP_constu', value.value, 'DW_OP_stack_value'] : [];
  const expr = variable.node('expr') ?? variable.node('variable') ?? debugExpression(constant);
  const expression = debugNode('DIGlobalVariableExpression', { var: variable, expr });
  if (value instanceof GlobalVariable) value.attachments = addAttachment(value.attachments, 'dbg', expression);
  return expression;
}

/** Fragments had DWARF's operator until LLVM 4, and sums an operand until LLVM 5. */
function upgradeExpression(expression: MDNode): void {
  const { items } = expression;
  const upgraded = items.flatMap((item, at): DebugField[] => {
    const hasOperand = typeof items[at + 1] === 'number';
    if (item === 'DW_OP_bit_piece') return ['DW_OP_LLVM_fragment'];
    if (item === 'DW_OP_plus' && hasOperand) return ['DW_OP_plus_uconst'];
    if (item === 'DW_OP_minus' && hasOperand) return ['DW_OP_constu'];
    return items[at - 1] === 'DW_OP_minus' && typeof item === 'number' ? [item, 'DW_OP_minus'] : [item];
  });
  if (upgraded.some((item, at) => item !== items[at])) expression.setItems(upgraded);
}

function upgradeSubprogram(subprogram: MDNode): void {
  if (subprogram.get('spFlags') === undefined && subprogram.get('isDefinition') !== false) subprogram.distinct = true;
  const fn = subprogram.value('function');
  if (fn instanceof Func && !fn.isDeclaration) fn.setMetadata('dbg', subprogram);
}

function upgradeUnit(unit: MDNode, expressions: ReadonlyMap<DebugField, MDNode>): void {
  unit.distinct = true;
  for (const subprogram of membersOf(unit.node('subprograms')))
    if (subprogram.kind === 'DISubprogram' && subprogram.get('isDefinition') !== false) subprogram.set('unit', unit);
  const globals = unit.node('globals');
  if (globals?.items.some((item) => expressions.has(item)))
    globals.setItems(globals.items.map((item) => expressions.get(item) ?? item));
}
