/**
 * Gives images, samplers, events and pipes their `target` types where the IR holds them in a bare `ptr` or an `i32`.
 * A mangled name or a kernel's metadata tells what one value is, and that spreads to every value that it flows to or from.
 *
 *   call @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(ptr addrspace(1) %img, i32 18, ...)
 *     ->   call @...(target("spirv.Image", ...) %img, target("spirv.Sampler") %literal, ...)
 */
import {
  type AllocaInst,
  Argument,
  AttributeSet,
  Builder,
  type CallInst,
  Constant,
  ConstantExpr,
  eraseIfDead,
  errorAt,
  Func,
  functionType,
  GlobalVariable,
  Instruction,
  isPointerCast,
  type Module,
  type ModulePass,
  numberOf,
  pass,
  stripPointerCasts,
  type TargetType,
  type Type,
  Undef,
  undef,
  type Value,
  zero,
} from 'passmill';
import { typeSuffix } from 'passmill/low-level';
import { baseName, spirvCall } from '../spirv/dialect.ts';
import { handleNamed, sampledImageOf, SAMPLER } from '../spirv/handles.ts';
import { unspelledHandles } from './builtins/events.ts';
import { SAMPLER_INITIALIZER, samplerOperands } from './builtins/images.ts';
import { handleOfSource, Site } from './builtins/site.ts';

/** A value that is a handle. A function stands for its result, and an `alloca` for what it holds. */
type Place = Argument | Instruction | Func;

const PASSES_ON = ['phi', 'select', 'freeze', 'bitcast', 'addrspacecast'];

const isOfDeclaration = (place: Place): boolean => (place instanceof Func ? place : place.func!).isDeclaration;

const isUntyped = (type: Type): boolean => type.kind === 'int' || (type.kind === 'pointer' && !type.pointee);

/** The handles that a function's name and metadata tell of: the result at 0, the arguments from 1 on. */
function declaredHandles(fn: Func): (TargetType | undefined)[] {
  const name = baseName(fn.name);
  const params = Site.paramsOf(fn);
  const unspelled = name === SAMPLER_INITIALIZER ? { 0: SAMPLER } : unspelledHandles(name);
  const typeNames = fn.getMetadata('kernel_arg_base_type') ?? fn.getMetadata('kernel_arg_type');
  const qualifiers = fn.getMetadata('kernel_arg_type_qual');
  const fromMetadata = (index: number): TargetType | undefined => {
    const stem = qualifiers?.string(index)?.includes('pipe')
      ? 'pipe'
      : /^(\w+)_t$/.exec(typeNames?.string(index) ?? '')?.[1];
    if (!stem) return undefined;
    const access = fn.getMetadata('kernel_arg_access_qual')?.string(index) ?? '';
    return handleNamed(`opencl.${stem}${{ write_only: '_wo', read_write: '_rw' }[access] ?? ''}`);
  };
  const spelled = (index: number): TargetType | undefined =>
    params?.length === fn.args.length ? handleOfSource(params[index]) : undefined;
  const image = name === '__spirv_SampledImage' ? spelled(0) : undefined;
  return [
    image ? sampledImageOf(image) : unspelled?.[0],
    ...fn.args.map(({ type }, index) =>
      isUntyped(type) ? (unspelled?.[index + 1] ?? spelled(index) ?? fromMetadata(index)) : undefined,
    ),
  ];
}

/** The bits of a sampler that is written as a number, perhaps in a constant variable. */
function literalSampler(value: Value): number | undefined {
  const held = value.is('load') ? stripPointerCasts(value.pointer) : undefined;
  if (held instanceof GlobalVariable) return numberOf(held.constantValue);
  return numberOf(value instanceof ConstantExpr && value.opcode === 'inttoptr' ? value.operands[0] : value);
}

/** The variable that an access is to, if it holds nothing but the accessed value. */
function slotOf(pointer: Value, type: Type): Instruction | undefined {
  const slot = stripPointerCasts(pointer);
  return slot.is('alloca') && slot.allocatedType === type ? slot : undefined;
}

class Retyper {
  private readonly places = new Map<Place, TargetType>();
  /** Operands that take a handle and hold a constant. */
  private readonly literals: { user: Instruction; index: number; handle: TargetType }[] = [];

  /** A kernel's metadata is trusted over a builtin's name, which in SPIR 1.2 has no access qualifier. */
  run(module: Module): void {
    this.addDeclared(module.definitions);
    for (const [place, handle] of this.places) if (!isOfDeclaration(place)) this.spread(place, handle);
    this.addDeclared(module.functions.filter((fn) => fn.isDeclaration && !fn.isIntrinsic));
    for (const [place, handle] of this.places) this.spread(place, handle);
    this.retype();
  }

  private addDeclared(functions: readonly Func[]): void {
    for (const fn of functions) {
      if (!fn.functionType.parts.some(isUntyped)) continue;
      declaredHandles(fn).forEach((handle, at) => {
        if (handle && isUntyped(at ? fn.args[at - 1].type : fn.returnType)) this.add(at ? fn.args[at - 1] : fn, handle);
      });
    }
  }

  private add(place: Place | undefined, handle: TargetType): void {
    if (place && !this.places.has(place)) this.places.set(place, handle);
  }

  private addOperand(user: Instruction, index: number, handle: TargetType): void {
    const value = user.operands[index];
    if (value instanceof Constant || (handle === SAMPLER && literalSampler(value) !== undefined))
      this.literals.push({ user, index, handle });
    else this.add(value as Place, handle);
  }

  private spread(place: Place, handle: TargetType): void {
    if (place instanceof Func) {
      for (const call of place.callers) this.add(call, handle);
      for (const ret of place.all('ret')) this.addOperand(ret, 0, handle);
    } else if (place.is('alloca')) this.spreadThroughSlot(place, place.allocatedType, handle);
    else {
      this.spreadToSources(place, handle);
      for (const { user, index } of place.uses) this.spreadToUser(user as Instruction, index, handle);
    }
  }

  private spreadThroughSlot(pointer: Instruction, type: Type, handle: TargetType): void {
    for (const user of pointer.users) {
      if (user.is('load') && user.type === type) this.add(user, handle);
      else if (user.is('store') && user.pointer === pointer && user.value.type === type)
        this.addOperand(user, 0, handle);
      else if (isPointerCast(user)) this.spreadThroughSlot(user as Instruction, type, handle);
    }
  }

  private spreadToSources(value: Argument | Instruction, handle: TargetType): void {
    if (value instanceof Argument) for (const call of value.parent.callers) this.addOperand(call, value.index, handle);
    else if (value.is('call') && value.calledFunction) this.add(value.calledFunction, handle);
    else if (value.is('load')) this.add(slotOf(value.pointer, value.type), handle);
    else if (value.is('phi', 'select', 'freeze') || value.isCast()) {
      for (let index = Number(value.is('select')); index < value.operands.length; index++)
        this.addOperand(value, index, handle);
    } else throw errorAt(value, `a ${handle} cannot be the result of '${value.opcode}'`);
  }

  private spreadToUser(user: Instruction, index: number, handle: TargetType): void {
    if (user.is('call') && user.calledFunction?.args[index] && !user.calledFunction.isIntrinsic)
      this.add(user.calledFunction.args[index], handle);
    else if (user.is('store') && index === 0) this.add(slotOf(user.pointer, user.value.type), handle);
    else if (user.is('ret')) this.add(user.func, handle);
    else if (PASSES_ON.includes(user.opcode)) this.add(user, handle);
    else if (!user.isDebug()) throw errorAt(user, `'${user.opcode}' cannot take a ${handle}`);
  }

  private retype(): void {
    const functions = new Set<Func>();
    const replaced = this.literals.map(({ user, index }) => user.operands[index]);
    for (const { user, index, handle } of this.literals) {
      if (isUntyped(user.operands[index].type)) user.setOperand(index, this.literal(user, index, handle));
    }
    for (const [place, handle] of this.places) {
      if (place instanceof Func || place instanceof Argument)
        functions.add(place instanceof Func ? place : place.parent);
      else if (place.is('alloca')) this.retypeSlot(place, handle);
      else place.mutateType(handle);
    }
    for (const fn of functions) this.retypeFunction(fn);
    for (const fn of functions) this.mendCalls(fn);
    for (const place of this.places.keys()) {
      if (place instanceof Instruction && place.isCast()) place.replaceWith(place.source);
      else if (place instanceof Instruction && place.is('load', 'call')) place.attachments = [];
    }
    eraseIfDead(replaced);
  }

  private literal(user: Instruction, index: number, handle: TargetType): Value {
    const value = user.operands[index];
    const bits = handle === SAMPLER ? literalSampler(value) : undefined;
    if (bits !== undefined)
      return spirvCall(Builder.atStart(user.func!.entry), 'ConstantSampler', SAMPLER, samplerOperands(bits));
    if (value instanceof Undef) return undef(handle);
    if (!(value as Constant).isZero) throw errorAt(user, `a constant cannot be a ${handle}`);
    return /Image|Sampler/.test(handle.name) ? undef(handle) : zero(handle);
  }

  /** With typed pointers the slot's own type changes, and with it that of every access. */
  private retypeSlot(slot: AllocaInst, handle: TargetType): void {
    slot.allocatedType = handle;
    slot.mutateType(slot.module.pointerTo(handle));
  }

  private retypeFunction(fn: Func): void {
    const params = fn.args.map((arg) => this.places.get(arg) ?? arg.type);
    const type = functionType(this.places.get(fn) ?? fn.returnType, params, fn.functionType.variadic);
    // Attributes of pointers and integers do not fit a handle.
    for (const holder of [fn, ...fn.callers] as (Func | CallInst)[]) {
      for (const arg of fn.args)
        if (this.places.has(arg)) holder.attributes = holder.attributes.withParam(arg.index, AttributeSet.EMPTY);
      if (this.places.has(fn)) holder.attributes = holder.attributes.withResult(AttributeSet.EMPTY);
    }
    fn.mutateType(fn.module.pointerTo(type, fn.addressSpace), type);
  }

  /** A declaration whose callers differ in their handles gets a twin for each. */
  private mendCalls(fn: Func): void {
    const { functionType: type } = fn;
    for (const call of fn.callers) {
      const own = functionType(
        call.type,
        call.args.slice(0, type.params.length).map((arg) => arg.type),
        type.variadic,
      );
      if (own === type) call.functionType = type;
      else if (fn.isDeclaration)
        call.callee = fn.module.declare(`${fn.name}.${typeSuffix(own)}`, own, {
          callingConv: fn.callingConv,
          attributes: fn.attributes,
        });
      else throw errorAt(call, `@${fn.name} is called with different kinds of images or other handles`);
    }
  }
}

@pass({ name: 'opencl-handle-types', summary: 'Give images, samplers and events their target types', role: 'lowering' })
export class HandleTypes implements ModulePass {
  runOnModule(module: Module): void {
    new Retyper().run(module);
  }
}
