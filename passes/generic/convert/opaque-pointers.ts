/**
 * Drops the pointee types, and with them the casts that change nothing else.
 *
 *   %q = bitcast float* %p to i32*
 *   %n = load i32, i32* %q           ->  %n = load i32, ptr %p
 */
import {
  type AnyCall,
  attribute,
  type AttributeSet,
  Constant,
  ConstantExpr,
  type Func,
  InlineAsm,
  mapTypes,
  type Module,
  type ModulePass,
  pass,
  pointerType,
  type Type,
  Undef,
} from 'passmill';
import { handleType } from '../../spirv/handles.ts';
import { openclPointeeHint } from './opencl-pointees.ts';

const isSpir = ({ triple }: Module): boolean => triple.startsWith('spir');
const callsIn = (module: Module): AnyCall[] =>
  module.definitions.flatMap((fn) => fn.instructions.filter((inst) => inst.isCall()));
const paramTypes = (holder: Func | AnyCall): Type[] => holder.args.map(({ type }) => type);

/** Whether images or the like are plain `ptr`, as clang 15 and 16 write them. */
export function hasBareHandles(module: Module): boolean {
  if (module.dialect.pointers === 'typed' || !isSpir(module)) return false;
  return module.functions.some((fn) =>
    openclPointeeHint(fn)?.params.some(
      (hinted, index) => hinted && handleType(hinted) && fn.args[index]?.type.kind === 'pointer',
    ),
  );
}

/** The types that something treats as pointers, which no target type is. */
function typesUsedAsPointers(module: Module): Set<Type> {
  const types = new Set<Type>();
  const constants = new Set<Constant>(module.variables.flatMap(({ initializer }) => initializer ?? []));
  for (const fn of module.definitions) {
    for (const user of fn.instructions) {
      if (user.isCast() || user.is('icmp', 'getelementptr')) types.add(user.type).add(user.operands[0].type);
      for (const operand of user.operands) if (operand instanceof Constant) constants.add(operand);
    }
  }
  for (const constant of constants) {
    // Of the handles, only images and samplers have no zero.
    const needsPointer = constant.isZero
      ? /Image|Sampler/.test(handleType(constant.type)?.name ?? '')
      : !(constant instanceof Undef);
    if (needsPointer || constant instanceof ConstantExpr) types.add(constant.type);
    constant.operands.forEach((operand) => constants.add(operand));
  }
  return types;
}

/** From LLVM 17 on, SPIR's tools know an image by its target type. Run this while the pointers are still typed. */
export function handlesToTargetTypes(module: Module): void {
  if (module.dialect.pointers === 'opaque' || !isSpir(module)) return;
  const kept = typesUsedAsPointers(module);
  mapTypes(module, (type) => (kept.has(type) ? undefined : handleType(type)));
  const fitting = (set: AttributeSet, type: Type): AttributeSet =>
    type.kind === 'target'
      ? set.without(...set.items.flatMap(({ name, form }) => (form === 'string' || name === 'noundef' ? [] : name)))
      : set;
  for (const holder of [...module.functions, ...callsIn(module)]) {
    let list = holder.attributes.withResult(fitting(holder.attributes.result, holder.functionType.result));
    paramTypes(holder).forEach((type, index) => (list = list.withParam(index, fitting(list.param(index), type))));
    holder.attributes = list;
  }
}

/** Old IR leaves the types out of `byval` and the like, and those of the memory operands of inline assembly. */
export function spellOutPointees(module: Module): void {
  for (const holder of [...module.functions, ...callsIn(module)]) {
    const asm = 'callee' in holder && holder.callee instanceof InlineAsm ? holder.callee : undefined;
    const constraints = asm?.constraints.split(',').filter((constraint) => !/^(=[^*]|~)/.test(constraint));
    paramTypes(holder).forEach((type, index) => {
      if (type.kind !== 'pointer' || !type.pointee) return;
      const set = holder.attributes.param(index);
      const names = set.items.flatMap(({ name, form, value }) => (form === 'type' && !value ? name : []));
      if (constraints?.[index]?.includes('*') && !set.has('elementtype')) names.push('elementtype');
      holder.attributes = holder.attributes.withParam(
        index,
        set.with(...names.map((name) => attribute(name, type.pointee))),
      );
    });
  }
}

@pass({ name: 'convert-opaque-pointers', summary: 'Turn typed pointers into opaque ones', role: 'lowering' })
export class ConvertToOpaquePointers implements ModulePass {
  runOnModule(module: Module): void {
    if (module.dialect.pointers === 'opaque') return;
    spellOutPointees(module);
    module.dialect.pointers = 'opaque';
    mapTypes(module, (type) => (type.kind === 'pointer' ? pointerType(type.addressSpace) : undefined));
    for (const fn of module.definitions)
      for (const cast of fn.all('bitcast'))
        if (cast.source.type === cast.type && cast.source !== cast) cast.replaceWith(cast.source);
    module.noteEdit();
  }
}
