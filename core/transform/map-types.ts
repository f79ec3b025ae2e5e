/** Rewriting the types of a whole module. */
import type { AnyInstruction } from '../ir/any-instruction.ts';
import type { AttributeList, AttributeSet } from '../ir/attributes.ts';
import {
  BlockAddress,
  type Constant,
  ConstantExpr,
  constantExpr,
  ConstantInt,
  ConstantZero,
  InlineAsm,
  int,
  poison,
  Undef,
  undef,
  zero,
} from '../ir/constants.ts';
import { Func } from '../ir/function.ts';
import { GlobalValue } from '../ir/globals.ts';
import { typeSuffix } from '../ir/intrinsics.ts';
import type { Module } from '../ir/module.ts';
import { renameIntrinsic } from '../ir/remangle.ts';
import { gepType } from '../ir/result-types.ts';
import {
  addressSpaceOf,
  type FunctionType,
  memberType,
  pointerType,
  type PointerType,
  setStructBody,
  type StructType,
  type Type,
  withParts,
  withScalar,
} from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { AnyCall } from '../ir/views.ts';
import { mapConstants } from './map-constants.ts';

/** The type that stands for `type`, or undefined to keep its kind and map its parts. What it returns is final. */
export type TypeRule = (type: Type) => Type | undefined;

/** Gives values other types than they have, ahead of the rule. `PointeeTypeInfo` is one. */
export interface Refinement {
  typeOf(value: Value): Type;
  signatureOf(call: AnyCall): FunctionType;
}

/**
 * Changes every type in the module by the rule: those of values, in signatures, attributes, constants and named structs,
 * and in the names of intrinsics. Instructions get no casts, so the rule must leave them valid, or the caller mend them.
 * If it changes the kind of pointer, set `module.dialect.pointers` first.
 */
export function mapTypes(module: Module, rule: TypeRule, refinement?: Refinement): void {
  module.loadAll();
  new TypeMapper(module, rule).run(refinement);
}

/** A pointer constant as another type of pointer in its address space. */
export function castPointerConstant(constant: Constant, type: Type): Constant {
  if (constant instanceof ConstantZero) return zero(type);
  if (constant instanceof Undef) return constant.isPoison ? poison(type) : undef(type);
  if (constant instanceof ConstantExpr && ['bitcast', 'inttoptr'].includes(constant.opcode))
    return constantExpr(constant.opcode, type, constant.operands);
  return constantExpr('bitcast', type, [constant]);
}

class TypeMapper {
  private readonly types = new Map<Type, Type>();
  private readonly constants = new Map<Constant, Constant>();
  private readonly lists = new Map<AttributeList, AttributeList>();
  /** What the rule alone makes of each global's type. */
  private readonly plainTypes = new Map<Constant, Type>();

  constructor(
    private readonly module: Module,
    private readonly rule: TypeRule,
  ) {}

  run(refinement: Refinement | undefined): void {
    const { module } = this;
    this.replaceStructs();
    const newType = (value: Value): Type => this.type(refinement?.typeOf(value) ?? value.type);
    // A refinement looks at the module as it was, so all questions come before any change.
    const globals = module.globals.map((global) => ({
      global,
      type: newType(global) as PointerType,
      old: global.valueType,
    }));
    const instructions = module.functions
      .flatMap((fn) => fn.instructions as AnyInstruction[])
      .map((inst) => ({
        inst,
        type: newType(inst),
        aux: refinement && inst.isCall() ? refinement.signatureOf(inst) : inst.auxType,
      }));
    for (const { global, type, old } of globals) {
      this.plainTypes.set(global, this.type(global.type));
      const valueType = type.pointee ?? this.type(old);
      if (type !== global.type || valueType !== old) global.mutateType(type, valueType);
      if (global instanceof Func) global.attributes = this.attributes(global.attributes);
    }
    for (const { inst, type, aux } of instructions) this.changeInstruction(inst, type, aux && this.type(aux));
    mapConstants(module, (constant) => this.constant(constant));
    for (const { global, old } of globals) if (global instanceof Func && global.isIntrinsic) remangle(global, old);
  }

  private changeInstruction(inst: AnyInstruction, type: Type, aux: Type | undefined): void {
    const auxType = (inst.opcode === 'alloca' && (type as PointerType).pointee) || aux;
    if (type !== inst.type || auxType !== inst.auxType) {
      inst.mutateType(type);
      inst.auxType = auxType;
    }
    if (inst.isCall()) inst.attributes = this.attributes(inst.attributes);
  }

  /** A struct cannot change its fields, so each that leads to a changed type is replaced by one of the same name. */
  private replaceStructs(): void {
    const { module, rule } = this;
    const holders = new Map<Type, Type[]>(module.structTypes.map((struct) => [struct, []]));
    const changed = new Set<Type>();
    for (const type of holders.keys()) {
      const mapped = rule(type);
      if (mapped) this.types.set(type, mapped);
      if (mapped && mapped !== type) changed.add(type);
      for (const part of mapped ? [] : type.parts) (holders.get(part) ?? holders.set(part, []).get(part)!).push(type);
    }
    for (const type of changed) for (const holder of holders.get(type)!) changed.add(holder);
    const stale = module.structTypes.filter((struct) => changed.has(struct) && !this.types.has(struct));
    for (const struct of stale) {
      module.forgetStruct(struct);
      this.types.set(struct, module.addStruct(struct.name!));
    }
    for (const struct of stale) {
      const fields = struct.fields.map((field) => this.type(field));
      setStructBody(this.types.get(struct) as StructType, fields, struct.packed);
    }
  }

  private type(type: Type): Type {
    let mapped = this.types.get(type);
    if (!mapped) {
      const isNamed = type.kind === 'struct' && type.name !== undefined;
      mapped =
        this.rule(type) ??
        (isNamed
          ? type
          : withParts(
              type,
              type.parts.map((part) => this.type(part)),
            ));
      this.types.set(type, mapped);
    }
    return mapped;
  }

  private attributes(list: AttributeList): AttributeList {
    if (!this.lists.has(list)) {
      const mapSet = (set: AttributeSet): AttributeSet =>
        set.with(
          ...set.items.flatMap((item) =>
            item.form === 'type' && item.value ? { ...item, value: this.type(item.value as Type) } : [],
          ),
        );
      const hasType = list.params.some(({ items }) => items.some(({ form }) => form === 'type'));
      this.lists.set(list, hasType ? list.map(mapSet) : list);
    }
    return this.lists.get(list)!;
  }

  private constant(constant: Constant): Constant {
    if (constant instanceof GlobalValue) return constant;
    let mapped = this.constants.get(constant);
    if (!mapped) this.constants.set(constant, (mapped = this.rebuild(constant, this.type(constant.type))));
    return mapped;
  }

  private rebuild(constant: Constant, type: Type): Constant {
    if (constant instanceof ConstantZero || constant instanceof Undef) return castPointerConstant(constant, type);
    if (constant instanceof ConstantInt) return int(type, constant.value);
    if (constant instanceof InlineAsm) {
      const signature = this.type(constant.functionType) as FunctionType;
      const { text, constraints, markers } = constant;
      return new InlineAsm(this.module.pointerTo(signature), signature, text, constraints, markers);
    }
    if (constant instanceof BlockAddress)
      return (constant.block.takenAddress = constant.withOperands(constant.operands, type) as BlockAddress);
    // A refined global, or an address inside one, has another type than the rule gives the place that it stands in.
    const fitted = (operand: Constant, wanted = this.plainTypes.get(operand) ?? this.type(operand.type)): Constant => {
      const mapped = this.constant(operand);
      return mapped.type === wanted ? mapped : castPointerConstant(mapped, wanted);
    };
    if (!(constant instanceof ConstantExpr))
      return constant.withOperands(
        constant.operands.map((member, index) => fitted(member, memberType(type, index))),
        type,
      );
    const { opcode, operands, details } = constant;
    if (opcode === 'no_cfi' || opcode === 'dso_local_equivalent')
      return constantExpr(opcode, operands[0].type, operands);
    if (opcode !== 'getelementptr')
      return constant.withOperands(
        operands.map((operand) =>
          opcode.endsWith('cast') || opcode === 'ptrtoint' ? this.constant(operand) : fitted(operand),
        ),
        type,
      );
    const sourceType = this.type(details.sourceType!);
    const base = this.constant(operands[0]).type;
    const baseType = withScalar(
      base,
      pointerType(addressSpaceOf(base), (base.scalar as PointerType).pointee && sourceType),
    );
    const all = operands.map((operand, index) => fitted(operand, index ? undefined : baseType));
    return constantExpr(opcode, gepType(sourceType, all)!, all, { ...details, sourceType });
  }
}

/** Replaces the suffixes that spell the types which changed, from left to right. */
function remangle(fn: Func, old: Type): void {
  let [done, rest] = ['', `${fn.name}.`];
  old.parts.forEach((type, index) => {
    const suffix = `.${typeSuffix(type)}.`;
    const at = type === fn.functionType.parts[index] ? -1 : rest.indexOf(suffix);
    if (at < 0) return;
    done += `${rest.slice(0, at)}.${typeSuffix(fn.functionType.parts[index])}`;
    rest = rest.slice(at + suffix.length - 1);
  });
  renameIntrinsic(fn, (done + rest).slice(0, -1));
}
