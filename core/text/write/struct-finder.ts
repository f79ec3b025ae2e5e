/** Finds the named structs that a module uses, in the order in which LLVM lists them. */
import type { AttributeList } from '../../ir/attributes.ts';
import { Constant, ConstantExpr } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import { GlobalValue } from '../../ir/globals.ts';
import { type DebugField, MDNode, MetadataValue, ValueMetadata } from '../../ir/metadata.ts';
import type { StructType, Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';

export class StructFinder {
  readonly structs: StructType[] = [];
  private readonly seen = new Set<Type | Constant | MDNode>();

  type(root: Type | undefined): void {
    if (!root?.mentionsNamedStruct || this.seen.has(root)) return;
    this.seen.add(root);
    const pending = [root];
    for (let type = pending.pop(); type; type = pending.pop()) {
      if (type.kind === 'struct' && type.name !== undefined) this.structs.push(type);
      for (const part of type.parts.toReversed()) {
        if (!part.mentionsNamedStruct || this.seen.has(part)) continue;
        this.seen.add(part);
        pending.push(part);
      }
    }
  }

  value(value: Value): void {
    if (value instanceof MetadataValue) return this.metadata(value.metadata);
    if (!(value instanceof Constant) || value instanceof GlobalValue) return;
    this.type(value.type);
    if (value.operands.length === 0 || this.seen.has(value)) return;
    this.seen.add(value);
    if (value instanceof ConstantExpr) this.type(value.details.sourceType);
    for (const operand of value.operands)
      if (operand.operands.length || operand.type.mentionsNamedStruct) this.value(operand);
  }

  /** Debug-info nodes are left to `wrappedValues`: they are many, and hardly ever hold a value. */
  metadata(root: DebugField): void {
    const pending = [root];
    while (pending.length) {
      const field = pending.pop();
      if (field instanceof ValueMetadata) this.value(field.value);
      if (!(field instanceof MDNode) || field.schema || this.seen.has(field)) continue;
      this.seen.add(field);
      for (let index = field.values.length - 1; index >= 0; index--) pending.push(field.values[index]);
    }
  }

  wrappedValues({ values }: MDNode): void {
    for (const field of values) if (field instanceof ValueMetadata) this.value(field.value);
  }

  private attributes({ fn, result, params }: AttributeList): void {
    for (const { items } of [fn, result, ...params])
      for (const { form, value } of items) if (form === 'type') this.type(value as Type | undefined);
  }

  global(global: GlobalValue): void {
    this.type(global.valueType);
    global.operands.forEach((operand) => this.value(operand));
  }

  func(fn: Func): void {
    this.type(fn.functionType);
    this.attributes(fn.attributes);
    this.global(fn);
    for (const instruction of fn.instructions) {
      this.type(instruction.type);
      for (const operand of instruction.operands) this.value(operand);
      this.type(instruction.auxType);
      if (instruction.isCall()) this.attributes(instruction.attributes);
      for (const { node } of instruction.attachments) this.metadata(node);
    }
  }
}
