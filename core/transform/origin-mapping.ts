/**
 * Computes something about a handle from the origins that it may have, such as an image's width from the widths of two
 * kernel arguments. Beside each select, phi, stack slot, parameter and result that the handle passes through, it builds
 * one for the derived value.
 */
import type { Origin, Origins } from '../analysis/origins/origins.ts';
import { inputsFirst, type Trail } from '../analysis/origins/trail.ts';
import type { AttributeList } from '../ir/attributes.ts';
import { Builder } from '../ir/builder.ts';
import { Constant, Undef, undef } from '../ir/constants.ts';
import type { Func } from '../ir/function.ts';
import { Instruction } from '../ir/instruction.ts';
import type { Argument } from '../ir/local-value.ts';
import { Flag } from '../ir/opcodes.ts';
import { I1, type Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { CallInst } from '../ir/views.ts';
import { insertParameter } from './insert-parameter.ts';

export interface MappingRules {
  readonly type: Type;
  /** For the values and parameters that are made. */
  readonly name: string;
  /** The derived value for one origin. The builder stands where the origin's value is available. */
  derive(origin: Origin, builder: Builder): Value;
  /** Where a function takes a new parameter; last by default. */
  parameterPosition?(fn: Func): number;
}

const MEMORY_ATTRIBUTES = ['memory', 'readnone', 'readonly', 'inaccessiblememonly', 'speculatable'];
const mayWrite = (list: AttributeList): AttributeList => list.withFn(list.fn.without(...MEMORY_ATTRIBUTES));

export class OriginMapping {
  /** The trail whose value each trail shares: an origin, or one at which different values meet. */
  private readonly leaders = new Map<Trail, Trail>();
  private readonly values = new Map<Trail, Value>();

  constructor(
    private readonly origins: Origins,
    private readonly rules: MappingRules,
  ) {}

  /** The derived value for a handle that is used where the builder stands. Check its origins first. */
  valueFor(handle: Value, builder: Builder): Value {
    const func = builder.block.func!;
    const root = this.origins.trailOf(handle, func, 0);
    const { step } = root.source;
    if (step.kind === 'origin') return this.rules.derive({ value: step.value, func, isLost: false }, builder);
    const trails = inputsFirst(root, (trail) => this.leaders.has(trail));
    for (const trail of trails) this.deriveAtEnd(trail);
    this.findLeaders(trails);
    const merges = trails.filter((trail) => this.leaders.get(trail) === trail && !this.values.has(trail));
    // A call's result needs its callee's new parameter, and operands need everything.
    const ordered = merges.toSorted((a, b) => Number(a.step.kind === 'result') - Number(b.step.kind === 'result'));
    for (const connect of ordered.map((trail) => this.merge(trail))) connect();
    return this.valueOf(root);
  }

  private valueOf(trail: Trail): Value {
    const leader = this.leaders.get(trail);
    return (leader && this.values.get(leader)) ?? undef(this.rules.type);
  }

  private deriveAtEnd(trail: Trail): void {
    const { step, func } = trail;
    if (step.kind === 'lost') throw new Error('cannot derive a value for a handle whose trail is lost');
    if (step.kind !== 'origin' && step.kind !== 'undefined') return;
    this.leaders.set(trail, trail);
    if (step.kind !== 'origin') return void this.values.set(trail, undef(this.rules.type));
    const builder = step.value instanceof Instruction ? Builder.after(step.value) : Builder.atStart(func.entry);
    this.values.set(trail, this.rules.derive({ value: step.value, func, isLost: false }, builder));
  }

  /** Starts from the hope that no trail needs a value of its own, and gives it up where inputs disagree. */
  private findLeaders(trails: readonly Trail[]): void {
    const users = new Map<Trail, Trail[]>(trails.map((trail) => [trail, []]));
    for (const trail of trails) for (const input of trail.inputs) users.get(input)?.push(trail);
    const pending = new Set(trails);
    for (const trail of pending) {
      pending.delete(trail);
      const old = this.leaders.get(trail);
      const leader = old === trail ? old : this.sharedLeader(trail);
      if (!leader || leader === old) continue;
      this.leaders.set(trail, leader);
      for (const user of users.get(trail)!) pending.add(user);
    }
  }

  private sharedLeader(trail: Trail): Trail | undefined {
    const all = trail.inputs.flatMap((input) => this.leaders.get(input) ?? []);
    const defined = all.filter((leader) => !(this.values.get(leader) instanceof Undef));
    if (!defined.length || trail.step.kind === 'copy') return all[0];
    const [first] = defined;
    const value = this.values.get(first);
    if (defined.some((other) => other !== first && (!value || this.values.get(other) !== value))) return trail;
    if (value instanceof Constant) return first;
    const staysLocal = trail.step.kind === 'phi' || trail.step.kind === 'choice';
    // Where the handle may be undefined, its origin need not have been reached.
    const isAvailable =
      defined.length === all.length || (first.step.kind === 'origin' && !(first.step.value instanceof Instruction));
    return staysLocal && isAvailable ? first : trail;
  }

  /** Makes the trail's own value, and returns what fills in its operands. */
  private merge(trail: Trail): () => void {
    const { step, func, inputs } = trail;
    const { type, name } = this.rules;
    const input = (index: number): Value => this.valueOf(inputs[index]);
    switch (step.kind) {
      case 'phi': {
        const phi = Builder.atStart(step.block).phi(type, [], name);
        this.values.set(trail, phi);
        return () => step.from.forEach((block, index) => phi.addIncoming(input(index), block));
      }
      case 'choice': {
        const builder = Builder.before(step.at);
        const selects: Instruction[] = [];
        for (const value of step.cases) {
          const { selector } = step;
          const condition = selector.type === I1 && value === 1 ? selector : builder.icmp('eq', selector, value);
          selects.push(builder.create('select', type, [condition, undef(type), selects.at(-1) ?? undef(type)], name));
        }
        this.values.set(trail, selects.at(-1)!);
        return () => {
          selects.forEach((select, index) => select.setOperand(1, input(index)));
          selects[0].setOperand(2, input(selects.length));
        };
      }
      case 'parameter': {
        const parameter = this.addParameter(func, type);
        this.values.set(trail, parameter);
        return () => step.calls.forEach((call, index) => call.setOperand(parameter.index, input(index)));
      }
      case 'returns': {
        const pointer = this.addResultParameter(func);
        this.values.set(trail, pointer);
        return () => step.returns.forEach((exit, index) => Builder.before(exit).store(input(index), pointer));
      }
      default: {
        const { call } = step as { call: CallInst };
        this.values.set(trail, Builder.after(call).load(type, call.args[(input(0) as Argument).index], name));
        return () => undefined;
      }
    }
  }

  private addParameter(fn: Func, type: Type): Argument {
    return insertParameter(fn, this.rules.parameterPosition?.(fn) ?? fn.args.length, type, this.rules.name);
  }

  /** A pointer through which the function hands back a value. Each call gets a stack slot for it. */
  private addResultParameter(fn: Func): Argument {
    const { type, name } = this.rules;
    const pointer = this.addParameter(fn, fn.module.pointerTo(type, fn.module.dataLayout.allocaAddressSpace));
    fn.attributes = mayWrite(fn.attributes);
    for (const call of fn.callers) {
      call.setOperand(pointer.index, Builder.atStart(call.func!.entry).alloca(type, `${name}.slot`));
      call.attributes = mayWrite(call.attributes);
      call.flags &= ~(Flag.tail | Flag.musttail);
    }
    return pointer;
  }
}
