/**
 * Turns HLSL's resource handles into variables with a set and a binding, and the intrinsics on them into pointer
 * arithmetic. A handle becomes a pointer to its variable, so a choice of resources is one of pointers.
 *
 *   %h = call @llvm.spv.resource.handlefrombinding(0, 2, ...)   ->   @out = external addrspace(11) global %block
 *   %p = call @llvm.spv.resource.getpointer(%h, i32 %i)              %p = getelementptr [0 x i32], ptr @out, i32 0, i32 %i
 */
import {
  Builder,
  type CallInst,
  CFG,
  Constant,
  eraseIfDead,
  errorAt,
  type Func,
  type GlobalVariable,
  I32,
  I8,
  type Instruction,
  int,
  memberCount,
  type Module,
  type ModulePass,
  numberOf,
  pass,
  poison,
  PTR,
  type Type,
  Undef,
  type Value,
} from 'passmill';
import { replaceNamed, rewriteCalls } from '../../spirv/dialect.ts';
import { addResource, descriptorAt, elementCount, Space } from '../interface.ts';
import { texelOf } from '../memory/texels.ts';
import { Bindings, bufferContents, MAKES_HANDLE } from './bindings.ts';

const PREFIX = 'llvm.spv.resource.';

function elementOf(call: CallInst): Type {
  const { type } = call.operands[0];
  const contents = bufferContents(type);
  const element = contents ? (contents.kind === 'array' ? contents.element : contents) : texelOf(type);
  if (!element) throw errorAt(call, `@${call.callee.name} needs a buffer, not ${type}`);
  return element;
}

function elementPointer(b: Builder, resource: Value, call: CallInst): Value {
  const [{ type }, index] = call.args;
  const contents = bufferContents(type);
  if (contents?.kind !== 'struct') return b.gep(elementOf(call), resource, [index]);
  if ((numberOf(index) ?? Infinity) >= memberCount(contents)) throw errorAt(call, `${contents} has no such member`);
  return b.gep(contents, resource, [0, index]);
}

type Operation = (b: Builder, resource: Value, call: CallInst) => Value;

/** By name, with the number of arguments. */
const OPERATIONS: Readonly<Record<string, readonly [number, Operation]>> = {
  getpointer: [2, (b, resource, call) => b.reinterpret(elementPointer(b, resource, call), call.type)],
  'load.typedbuffer': [2, (b, resource, call) => b.load(call.type, elementPointer(b, resource, call))],
  'store.typedbuffer': [3, (b, resource, call) => b.store(call.operands[2], elementPointer(b, resource, call))],
  'getdimensions.x': [
    1,
    (b, resource, call) => elementCount(b, resource, int(I32, b.module.dataLayout.allocSize(elementOf(call)))),
  ],
  // An increment yields the old count, and a decrement the new one.
  updatecounter: [
    2,
    (b, counter, call) => {
      const step = b.resize(call.operands[1], I32, 'sext');
      const old = b.atomicRmw(counter, step, { operation: 'add', ordering: 'monotonic', scope: 'device' });
      const isDecrement = b.icmp('slt', step, 0);
      return isDecrement instanceof Constant && isDecrement.isZero ? old : b.select(isDecrement, b.add(old, step), old);
    },
  ],
};

function operationOf(user: Instruction): Operation | undefined {
  if (!user.is('call') || !user.callee.name.startsWith(PREFIX)) return undefined;
  const name = `${user.callee.name.slice(PREFIX.length)}.`;
  const [count, operation] = Object.entries(OPERATIONS).find(([key]) => name.startsWith(`${key}.`))?.[1] ?? [];
  if (operation && user.argCount !== count) throw errorAt(user, `@${user.callee.name} has the wrong type`);
  return operation;
}

/** Gives each handle, and each phi or select that one reaches, a pointer that stands for it. */
function pointersFor(calls: readonly CallInst[], bindings: Bindings, varying: ReadonlySet<Func>): Map<Value, Value> {
  const pointers = new Map<Value, Value>();
  for (const call of calls) {
    const b = Builder.before(call);
    const { variable, index } = bindings.resourceOf(call);
    const resource = index ? descriptorAt(b, variable, b.resize(index, I32), varying.has(call.func!)) : variable;
    pointers.set(call, b.unfolded().reinterpret(resource, PTR));
  }
  const choices: Instruction[] = [];
  for (const handle of pointers.keys()) {
    for (const user of (handle as Instruction).users) {
      if (!user.is('phi', 'select') || user.type !== handle.type || pointers.has(user)) continue;
      const twin = user.clone();
      twin.mutateType(PTR);
      pointers.set(user, twin.insertBefore(user));
      choices.push(twin);
    }
  }
  for (const twin of choices) {
    twin.operands.forEach((operand, index) => {
      if (operand.type.kind !== 'target') return;
      if (!pointers.has(operand) && !(operand instanceof Undef)) throw errorAt(twin, 'this resource has no binding');
      twin.setOperand(index, pointers.get(operand) ?? poison(PTR));
    });
  }
  return pointers;
}

function rewriteUses(pointers: ReadonlyMap<Value, Value>): void {
  for (const [handle, pointer] of pointers) {
    for (const { user, index } of (handle as Instruction).uses) {
      if (pointers.has(user)) continue;
      const b = Builder.before(user).unfolded();
      const operation = operationOf(user);
      if (operation) replaceNamed(user, operation(b, pointer, user as CallInst));
      else if (!bufferContents(handle.type)) user.setOperand(index, b.load(handle.type, pointer));
      else throw errorAt(user, 'a buffer cannot be kept in memory or passed on in a shader');
    }
  }
  const handles = [...pointers.keys()] as Instruction[];
  const inputs = handles.flatMap(({ operands }) => operands);
  for (const handle of handles) handle.replaceWith(poison(handle.type));
  eraseIfDead([...inputs, ...pointers.values()]);
}

function lowerPushConstants(old: GlobalVariable, bindings: Bindings): void {
  const { valueType, module } = old;
  const contents = valueType.kind === 'target' ? (valueType.typeParams[0] ?? I8) : valueType;
  const variable = addResource(module, '', bindings.blockFor(contents), Space.pushConstant);
  variable.takeName(old);
  variable.sourceOffset = old.sourceOffset;
  old.replaceAllUsesWith(variable);
  old.erase();
}

@pass({
  name: 'vulkan-lower-resources',
  summary: "Turn HLSL's resource handles into bound variables",
  preserves: [CFG],
  role: 'lowering',
})
export class LowerResources implements ModulePass {
  runOnModule(module: Module): void {
    const named = (pattern: RegExp): Func[] => module.functions.filter(({ name }) => pattern.test(name));
    const varying = new Set<Func>();
    for (const callee of named(/^llvm\.spv\.(resource\.nonuniformindex|pushconstant\.getpointer)/)) {
      rewriteCalls(callee, (call) => {
        if (call.type === I32) varying.add(call.func!);
        call.replaceWith(Builder.before(call).reinterpret(call.operands[0], call.type));
      });
    }
    const calls = named(MAKES_HANDLE).flatMap((callee) => callee.callers);
    const bindings = new Bindings(module, calls);
    for (const variable of module.variables)
      if (variable.addressSpace === Space.pushConstant) lowerPushConstants(variable, bindings);
    rewriteUses(pointersFor(calls, bindings, varying));
    for (const callee of named(/^llvm\.spv\.resource\./)) {
      rewriteCalls(callee, (call) => {
        if (operationOf(call)) throw errorAt(call, 'this resource cannot be traced to a binding');
      });
    }
  }
}
