/** The variables behind the `llvm.spv.resource.*handlefrom*binding` calls. */
import {
  arrayType,
  type CallInst,
  errorAt,
  GlobalVariable,
  type Module,
  numberOf,
  stringOf,
  stripPointerCasts,
  type Type,
  type Value,
} from 'passmill';
import { decorate } from '../../spirv/dialect.ts';
import { Decoration, StorageClass } from '../../spirv/enums.generated.ts';
import { addResource, Space } from '../interface.ts';

export const MAKES_HANDLE = /^llvm\.spv\.resource\.(counter)?handlefrom(implicit)?binding(?:\.|$)/;

const BUFFER_SPACES: Readonly<Record<number, number>> = {
  [StorageClass.StorageBuffer]: Space.storageBuffer,
  [StorageClass.Uniform]: Space.uniform,
};
const UNBOUNDED = 0xffffffff;

/** What a `target("spirv.VulkanBuffer", T, storage class, is writable)` holds. */
export const bufferContents = (handle: Type): Type | undefined =>
  handle.kind === 'target' && handle.name === 'spirv.VulkanBuffer' ? handle.typeParams[0] : undefined;

interface Request {
  readonly set: number;
  /** For an implicit binding, its place in the order of declarations. */
  readonly slot: number;
  readonly isImplicit: boolean;
  /** The call that gives the name, the array's length and the index: for a counter, that of its buffer. */
  readonly owner: CallInst;
}

function constantArgument(call: CallInst, index: number): number {
  const value = numberOf(call.operands[index]);
  if (value === undefined) throw errorAt(call, `argument ${index + 1} of @${call.callee.name} must be a constant`);
  return value;
}

function requestOf(call: CallInst): Request {
  const [, isCounter, implicit] = MAKES_HANDLE.exec(call.callee.name)!;
  if (call.type.kind !== 'target' || call.argCount !== (isCounter ? 3 : 5))
    throw errorAt(call, `@${call.callee.name} has the wrong type`);
  const owner = isCounter ? call.operands[0] : call;
  if (!owner.is('call') || !MAKES_HANDLE.test(owner.callee.name) || owner.argCount !== 5)
    throw errorAt(call, 'a counter must belong to one buffer');
  const [first, second] = (isCounter ? [1, 2] : [0, 1]).map((index) => constantArgument(call, index));
  return { set: implicit ? second : first, slot: implicit ? first : second, isImplicit: Boolean(implicit), owner };
}

export class Bindings {
  private readonly requests: ReadonlyMap<CallInst, Request>;
  private readonly implicit = new Map<string, number>();
  private readonly variables = new Map<string, GlobalVariable>();
  private readonly blocks = new Map<Type, Type>();

  /** As in LLVM, each implicit binding takes the lowest number that is free in its set. */
  constructor(
    private readonly module: Module,
    calls: readonly CallInst[],
  ) {
    this.requests = new Map(calls.map((call) => [call, requestOf(call)]));
    const all = [...this.requests.values()].sort((a, b) => a.slot - b.slot);
    const taken = new Set(all.flatMap(({ set, slot, isImplicit }) => (isImplicit ? [] : [`${set} ${slot}`])));
    const nextFree = new Map<number, number>();
    for (const { set, slot, isImplicit } of all) {
      if (!isImplicit || this.implicit.has(`${set} ${slot}`)) continue;
      let binding = nextFree.get(set) ?? 0;
      while (taken.has(`${set} ${binding}`)) binding++;
      this.implicit.set(`${set} ${slot}`, binding);
      nextFree.set(set, binding + 1);
    }
  }

  /** The variable, and the index if that is an array of descriptors. */
  resourceOf(call: CallInst): { variable: GlobalVariable; index: Value | undefined } {
    const { set, slot, isImplicit, owner } = this.requests.get(call)!;
    const binding = isImplicit ? this.implicit.get(`${set} ${slot}`)! : slot;
    const length = constantArgument(owner, 2);
    const key = `${set} ${binding} ${length} ${call.type.id}`;
    if (!this.variables.has(key)) {
      const label = stripPointerCasts(owner.operands[4]);
      const name = (label instanceof GlobalVariable && stringOf(label.initializer)) || 'resource';
      const [element, space] = this.declarationOf(call);
      const type = length === 1 ? element : arrayType(element, length === UNBOUNDED ? 0 : length);
      const variable = addResource(this.module, owner === call ? name : `${name}.counter`, type, space, {
        set,
        binding,
      });
      variable.sourceOffset = call.sourceOffset;
      if (space === Space.storageBuffer && call.type.kind === 'target' && !call.type.intParams[1])
        decorate(variable, Decoration.NonWritable);
      this.variables.set(key, variable);
    }
    return { variable: this.variables.get(key)!, index: length === 1 ? undefined : owner.operands[3] };
  }

  /** A block is a struct of its own, since it must not also be a member of another. */
  blockFor(contents: Type): Type {
    if (!this.blocks.has(contents)) {
      const [fields, packed] = contents.kind === 'struct' ? [contents.fields, contents.packed] : [[contents], false];
      this.blocks.set(contents, this.module.addStruct('block', fields, packed));
    }
    return this.blocks.get(contents)!;
  }

  private declarationOf(call: CallInst): [type: Type, space: number] {
    const contents = bufferContents(call.type);
    if (!contents) return [call.type, Space.uniformConstant];
    const space = call.type.kind === 'target' ? BUFFER_SPACES[call.type.intParams[0]] : undefined;
    if (space === undefined) throw errorAt(call, `${call.type} is neither a storage buffer nor a uniform buffer`);
    return [this.blockFor(contents), space];
  }
}
