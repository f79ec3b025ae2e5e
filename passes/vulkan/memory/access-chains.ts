/**
 * Logical addressing: makes every access go through one access chain from its variable, to a member of its own type.
 * An access of another type is cut up or cast. A variable whose accesses cannot all be fitted to its members, or whose
 * layout Vulkan forbids, becomes an array of words that holds the same bytes.
 *
 *   %p = getelementptr i8, ptr @s, i64 8    ->   %p = getelementptr { i32, [2 x float] }, ptr @s, i32 0, i32 1, i32 1
 *   %v = load i32, ptr %p                        %f = load float, ptr %p
 *                                                %v = bitcast float %f to i32
 */
import {
  Builder,
  type CallInst,
  CFG,
  Constant,
  numberOf,
  eraseIfDead,
  errorAt,
  Flag,
  type Func,
  GlobalVariable,
  I32,
  Instruction,
  isHandleType,
  memberCount,
  memberType,
  type Module,
  type ModulePass,
  option,
  options,
  type OptionsOf,
  pass,
  poison,
  type Type,
  Undef,
  type Value,
} from 'passmill';
import { eraseUnusedGlobals } from '../../generic/globaldce.ts';
import { baseName, decorate, replaceNamed, spirvCall, spirvFunction } from '../../spirv/dialect.ts';
import { Decoration } from '../../spirv/enums.generated.ts';
import { FIRST_VERSION } from '../../spirv/grammar.ts';
import { pointeesOf } from '../../spirv/pointees.ts';
import { isDescriptorCall, isElementCount, isReadOnly, Space } from '../interface.ts';
import { VulkanTarget } from '../target.ts';
import type { Memory } from './accessors.ts';
import { Addresses, isDerived, variableOf } from './address.ts';
import { type Access, Fitter } from './fitting.ts';
import { endsInRuntimeArray } from './layout.ts';
import type { Place } from './locate.ts';
import { quotientOf } from './offset.ts';
import { requireIndexing } from './descriptor-indexing.ts';
import { isNull } from './pointer-web.ts';
import { isAtomic, removePrivateAtomics } from './private-atomics.ts';
import { describe, retype, type Variable } from './variables.ts';

export const LayoutOptions = options({
  layout: option.choice(
    'vulkan-block-layout',
    ['standard', 'std430', 'scalar'],
    'standard',
    'The layouts of buffers that the device accepts',
  ),
});

interface Site extends Access {
  /** The call that picks the resource from an array of descriptors. */
  readonly descriptor: CallInst | undefined;
}

/** The accesses of a module, by variable. */
class Survey {
  readonly variables = new Map<Value, { variable: Variable; sites: Site[] }>();
  /** Loads and stores through null or undefined pointers, which can never run. */
  readonly pointless: Instruction[] = [];
  readonly derived: Instruction[] = [];
  private readonly addresses: Addresses;

  constructor(private readonly module: Module) {
    this.addresses = new Addresses(module.dataLayout);
    for (const global of module.variables) if (!global.name.startsWith('llvm.')) this.entryFor(global);
    for (const fn of module.definitions) this.scan(fn);
  }

  private entryFor(value: Value, user?: Instruction): { variable: Variable; sites: Site[] } {
    if (!this.variables.has(value)) this.variables.set(value, { variable: describe(value, user), sites: [] });
    return this.variables.get(value)!;
  }

  private scan(fn: Func): void {
    for (const user of fn.instructions) {
      if (user.is('alloca')) this.entryFor(user);
      if (user.type.kind === 'pointer' && (isDerived(user) || isDescriptorCall(user))) this.derived.push(user);
      else {
        const count = user.isCall() ? user.argCount : user.operands.length;
        for (let index = 0; index < count; index++)
          if (user.operands[index].type.kind === 'pointer') this.note(user, index);
      }
    }
  }

  private note(user: Instruction, index: number): void {
    const { base, offset } = this.addresses.of(user.operands[index]);
    if (user.is('load', 'store') && (base instanceof Undef || isNull(base))) return void this.pointless.push(user);
    // A pointer that a SPIR-V instruction makes, such as one to a texel, is used as it is.
    if (base.is('call') && spirvFunction(base.callee) && base === user.operands[index]) return;
    const { variable, sites } = this.entryFor(variableOf(base), user);
    const descriptor = isDescriptorCall(base) ? base : undefined;
    const { kind, type } = this.classify(user, index, variable);
    if ((kind === 'store' || (user.is('call') && isAtomic(user))) && isReadOnly(variable.value))
      throw errorAt(user, `@${variable.value.name} cannot be written`);
    if (user.is('call') && isAtomic(user) && type.bits < 32 && type.kind === 'int')
      throw errorAt(user, `Vulkan has no atomics on ${type}`);
    const size = this.module.dataLayout.storeSize(type.scalar);
    const align = Math.min(size & -size || 1, (user.is('load', 'store') && user.align) || Infinity, 8);
    sites.push({ user, index, kind, type, descriptor, offset: isHandleType(type) ? offset : offset.alignedTo(align) });
  }

  private classify(user: Instruction, index: number, variable: Variable): Pick<Access, 'kind' | 'type'> {
    if (user.is('load', 'store') && user.atomic) throw errorAt(user, 'run spirv-lower-atomics first');
    if (user.is('load')) return { kind: 'load', type: user.type };
    if (user.is('store') && index === 1) return { kind: 'store', type: user.value.type };
    if (!user.is('call')) throw errorAt(user, `a shader cannot use a pointer in '${user.opcode}'`);
    if (isElementCount(user)) return { kind: 'count', type: variable.type };
    const pointees = pointeesOf(spirvFunction(user.callee)?.entry.name ?? '', user.type, user.functionType.params);
    return { kind: 'member', type: pointees?.[index] ?? variable.type };
  }
}

/** Makes the instructions of one access. */
class Chains implements Memory {
  readonly b: Builder;
  private readonly isNonUniform: boolean;

  constructor(
    private readonly variable: Value,
    private readonly type: Type,
    private readonly site: Site,
  ) {
    this.b = Builder.before(site.user);
    const [, index, isNonUniform] = site.descriptor?.operands ?? [];
    const isDynamic = index !== undefined && !(index instanceof Constant);
    this.isNonUniform = isDynamic && numberOf(isNonUniform) === 1;
    if (isDynamic) requireIndexing(variable as GlobalVariable, this.isNonUniform);
  }

  pointer({ indices }: Place): Value {
    const { b, variable, site } = this;
    const path = indices.map((index) => index.emit(b));
    if (site.descriptor) path.unshift(site.descriptor.operands[1]);
    if (!path.length) return variable;
    const sourceType = variable instanceof GlobalVariable ? variable.valueType : this.type;
    return this.marked(
      Builder.before(site.user)
        .unfolded()
        .gep(sourceType, variable, [0, ...path]) as Instruction,
    );
  }

  load(place: Place): Value {
    const load = this.b.load(place.type, this.pointer(place), { flags: this.site.user.flags & Flag.volatile });
    return isHandleType(place.type) ? this.marked(load) : load;
  }

  store(place: Place, value: Value): void {
    this.b.store(value, this.pointer(place), { flags: this.site.user.flags & Flag.volatile });
  }

  private marked(inst: Instruction): Instruction {
    if (this.isNonUniform) decorate(inst, Decoration.NonUniform);
    return inst;
  }

  /** The number of elements between the pointer and the end of the buffer. */
  count(place: Place): Value {
    const { b, type, site } = this;
    const layout = b.module.dataLayout;
    const stride = numberOf(site.user.operands[1])!;
    const last = memberCount(type) - 1;
    if (!endsInRuntimeArray(type))
      return quotientOf(b, b.sub(b.mul(place.rest.emit(b), -1), -layout.allocSize(type)), stride);
    const length = spirvCall(b, 'ArrayLength', I32, [this.pointer(place), last]);
    const elementSize = layout.memberOffset(memberType(type, last)!, 1);
    const skipped = place.rest.plus(-layout.memberOffset(type, last));
    if (skipped.isZero && elementSize === stride) return length;
    return quotientOf(b, b.sub(b.mul(length, elementSize), skipped.emit(b)), stride);
  }
}

/** A call whose pointer changes its address space needs another declaration. */
function withPointer(call: CallInst, index: number, pointer: Value): void {
  const meaning = spirvFunction(call.callee);
  if (pointer.type === call.operands[index].type) return call.setOperand(index, pointer);
  if (!meaning) throw errorAt(call, `@${call.callee.name} cannot take a pointer into this kind of memory`);
  const twin = spirvCall(
    Builder.before(call),
    baseName(call.callee.name).replace('__spirv_', ''),
    call.type,
    call.args.with(index, pointer),
  );
  call.callee = twin.callee;
  call.setOperand(index, pointer);
  twin.erase();
}

@pass({
  name: 'vulkan-form-access-chains',
  summary: 'Reach all memory through access chains, retyping the variables that need it',
  inject: [VulkanTarget, LayoutOptions],
  preserves: [CFG],
  role: 'lowering',
  after: ['vulkan-resolve-pointer-choices'],
})
export class FormAccessChains implements ModulePass {
  constructor(
    private readonly target: VulkanTarget,
    private readonly options: OptionsOf<typeof LayoutOptions>,
  ) {}

  runOnModule(module: Module): void {
    const { layout } = this.options;
    const fitter = new Fitter(module, (space) => ({
      extended: space === Space.uniform && layout === 'standard',
      relaxed: this.target.maxVersion > FIRST_VERSION,
      scalar: layout === 'scalar',
    }));
    removePrivateAtomics(module);
    eraseUnusedGlobals(module);
    const { variables, pointless, derived } = new Survey(module);
    // A loaded value may be an index in another address, so nothing is replaced until all chains are made.
    const replacements = new Map<Instruction, Value | undefined>(
      pointless.map((user) => [user, user.is('load') ? poison(user.type) : undefined]),
    );
    const retired: Value[] = [];
    for (const { variable, sites } of variables.values()) {
      const { type, plans } = fitter.fit(variable, sites);
      const value = retype(variable, type);
      if (value !== variable.value) retired.push(variable.value);
      sites.forEach((site, at) => {
        const { user, kind, index } = site;
        const [plan, chains] = [plans[at], new Chains(value, type, site)];
        if ('load' in plan)
          replacements.set(user, user.is('store') ? void plan.store(chains, user.value) : plan.load(chains));
        else if (kind === 'count') replacements.set(user, chains.count(plan));
        else withPointer(user as CallInst, index, chains.pointer(plan));
      });
    }
    for (const [user, value] of replacements) {
      if (value) replaceNamed(user, value);
      else user.erase();
    }
    eraseIfDead(derived);
    for (const value of retired) (value as Instruction | GlobalVariable).erase();
  }
}
