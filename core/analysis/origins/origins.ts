/**
 * Where a handle, such as an image or a sampler, comes from. Tracing sees through casts, selects, phis, aggregates,
 * vectors, stack slots, constant globals, and the parameters and results of defined functions. It never guesses:
 * where it cannot go on, it says so.
 */
import { memberAt } from '../../fold/memory.ts';
import { Constant, ConstantExpr, ConstantInt, Undef } from '../../ir/constants.ts';
import type { DataLayout } from '../../ir/data-layout.ts';
import type { Func } from '../../ir/function.ts';
import { Instruction } from '../../ir/instruction.ts';
import { Argument } from '../../ir/local-value.ts';
import type { Module } from '../../ir/module.ts';
import { memberCount, memberType, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { CallInst, ExtractValueInst, InstructionOf } from '../../ir/views.ts';
import { isOnlyCalled } from '../../transform/insert-parameter.ts';
import { MemoryTrails, type ValueTrails } from './memory.ts';
import { copyOf, HANDLE_BYTES, inputsFirst, type Link, lostAt, type Trail, TrailTable, UNDEFINED } from './trail.ts';

export interface TracingRules {
  /** Whether tracing ends at this value although it could go on. */
  isOrigin?(value: Value): boolean;
  /** Another value that stands for the same handle, such as the operand of an `or` that sets a tag bit. */
  seeThrough?(value: Value): Value | undefined;
  /** Whether the runtime calls the function. By default its calling convention tells. */
  isEntry?(fn: Func): boolean;
  /** A constant in a called function is an origin in each of the entries that lead there. */
  readonly liftsConstants?: boolean;
}

export interface Origin {
  readonly value: Value;
  /** The function in which the value is met. It matters for a constant. */
  readonly func: Func;
  /** The value is only where the trail ends: the handle is made or changed there in a way that cannot be followed. */
  readonly isLost: boolean;
}

const TRANSPARENT = new Set('bitcast addrspacecast ptrtoint inttoptr trunc zext sext freeze'.split(' '));

/** A scalar that is wide enough to be a handle. */
const isWhole = ({ kind, bits }: Type): boolean =>
  kind === 'pointer' || kind === 'target' || (kind !== 'vector' && bits >= HANDLE_BYTES * 8);

/** Make one for each run of a pass. It remembers what it traced, and stays right while code is only added. */
export class Origins implements ValueTrails {
  private readonly layout: DataLayout;
  private readonly memory: MemoryTrails;
  private readonly table = new TrailTable();
  private readonly calls = new Map<Func, readonly CallInst[] | undefined>();
  private readonly found = new Map<Trail, readonly Origin[]>();

  constructor(
    module: Module,
    private readonly rules: TracingRules = {},
  ) {
    this.layout = module.dataLayout;
    this.memory = new MemoryTrails(this.layout, this);
  }

  /** What the value, which is used in `func`, may be. Paths on which it is undefined add nothing. */
  of(value: Value, func: Func): readonly Origin[] {
    const root = this.trailOf(value, func, 0).source;
    // The walk stops at what earlier questions found, so that many uses along one trail take linear time.
    const lists = new Set<readonly Origin[]>();
    inputsFirst(root, (trail) => {
      const known = this.knownOrigins(trail);
      if (known) lists.add(known);
      return known !== undefined;
    });
    const origins = lists.size === 1 ? [...lists][0] : [...new Set([...lists].flat())];
    this.found.set(root, origins);
    return origins;
  }

  private knownOrigins(trail: Trail): readonly Origin[] | undefined {
    const { step, func } = trail;
    if ('value' in step && !this.found.has(trail))
      this.found.set(trail, [{ value: step.value, func, isLost: step.kind === 'lost' }]);
    return this.found.get(trail);
  }

  /** The one value that this may be, if that is known. */
  only(value: Value, func: Func): Value | undefined {
    const [first, ...others] = this.of(value, func);
    return first && !first.isLost && others.every((other) => other.value === first.value && !other.isLost)
      ? first.value
      : undefined;
  }

  /** For the handle that lies `offset` bytes into the value. */
  trailOf(value: Value, func: Func, offset: number): Trail {
    return this.table.get(func, value, offset, func, () => this.follow(value, func, offset) ?? this.end(value, offset));
  }

  /** All the calls to the function. Undefined if there may be others. */
  callsTo(fn: Func): readonly CallInst[] | undefined {
    if (!this.calls.has(fn)) {
      const isOpen = (this.rules.isEntry?.(fn) ?? fn.isKernel) || fn.functionType.variadic || !fn.isUsed;
      this.calls.set(fn, isOpen || !isOnlyCalled(fn) ? undefined : fn.callers);
    }
    return this.calls.get(fn);
  }

  private end(value: Value, offset: number): Link {
    return offset === 0 && isWhole(value.type) ? { kind: 'origin', value } : lostAt(value);
  }

  private follow(value: Value, func: Func, offset: number): Link | undefined {
    if (value instanceof Undef) return UNDEFINED;
    if (offset === 0 && this.rules.isOrigin?.(value)) return { kind: 'origin', value };
    const same = this.rules.seeThrough?.(value) ?? this.castSource(value);
    if (same) return copyOf(this.trailOf(same, func, offset));
    if (value instanceof Instruction) return this.followInstruction(value, func, offset);
    if (value instanceof Constant && memberCount(value.type)) {
      const index = memberAt(value.type, offset, this.layout);
      const member = value.member(index);
      return member && copyOf(this.trailOf(member, func, offset - this.layout.memberOffset(value.type, index)));
    }
    const calls = value instanceof Argument || this.rules.liftsConstants ? this.callsTo(func) : undefined;
    const passedBy = (call: CallInst): Trail =>
      this.trailOf(value instanceof Argument ? call.args[value.index] : value, call.func!, offset);
    return calls && { kind: 'parameter', calls, inputs: calls.map(passedBy) };
  }

  /** The operand of a cast that leaves the handle's bytes where they are. */
  private castSource(value: Value): Value | undefined {
    if (!(value instanceof Instruction || value instanceof ConstantExpr) || !TRANSPARENT.has(value.opcode))
      return undefined;
    const [source] = value.operands;
    const keepsSize = this.layout.sizeInBits(source.type) === this.layout.sizeInBits(value.type);
    return keepsSize || (isWhole(source.type) && isWhole(value.type)) ? source : undefined;
  }

  private followInstruction(at: Instruction, func: Func, offset: number): Link | undefined {
    const trail = (value: Value, inside = offset): Trail => this.trailOf(value, func, inside);
    if (at.is('load')) return this.memory.read(at.pointer, offset, at);
    if (at.is('call')) return this.followCall(at, offset);
    if (at.is('phi'))
      return {
        kind: 'phi',
        block: at.block,
        from: [...at.incomingBlocks],
        inputs: at.operands.map((value) => trail(value)),
      };
    if (at.is('select') && at.condition.type.kind === 'int')
      return { kind: 'choice', at, selector: at.condition, cases: [1], inputs: [trail(at.ifTrue), trail(at.ifFalse)] };
    if (at.is('extractvalue')) return copyOf(trail(at.aggregate, offset + this.offsetOfMember(at)));
    if (at.is('insertvalue')) {
      const inside = offset - this.offsetOfMember(at);
      const isInserted = inside > -HANDLE_BYTES && inside < this.layout.storeSize(at.value.type);
      return copyOf(isInserted ? trail(at.value, inside) : trail(at.aggregate));
    }
    return at.is('extractelement', 'insertelement', 'shufflevector') ? this.followLane(at, func, offset) : undefined;
  }

  private offsetOfMember({ aggregate, path }: ExtractValueInst<'extractvalue' | 'insertvalue'>): number {
    let [type, offset] = [aggregate.type, 0];
    for (const index of path) {
      offset += this.layout.memberOffset(type, index);
      type = memberType(type, index)!;
    }
    return offset;
  }

  private followLane(
    at: InstructionOf<'extractelement' | 'insertelement' | 'shufflevector'>,
    func: Func,
    offset: number,
  ): Link | undefined {
    if (!isWhole(at.type.scalar)) return undefined;
    const [vector] = at.operands;
    const [size, length] = [this.layout.storeSize(at.type.scalar), memberCount(vector.type)];
    const [lane, inside] = [Math.floor(offset / size), offset % size];
    const laneOf = (source: Value, index: number): Trail => this.trailOf(source, func, index * size + inside);
    if (at.is('shufflevector')) {
      const picked = at.mask[lane];
      return picked >= 0 ? copyOf(laneOf(at.operands[Math.floor(picked / length)], picked % length)) : UNDEFINED;
    }
    const selector = at.index;
    if (at.is('insertelement')) {
      const inputs = [laneOf(at.value, 0), laneOf(vector, lane)];
      if (selector instanceof ConstantInt) return copyOf(inputs[selector.number === lane ? 0 : 1]);
      return { kind: 'choice', at, selector, cases: [lane], inputs };
    }
    if (selector instanceof ConstantInt) return copyOf(laneOf(vector, selector.number));
    const lanes = Array.from({ length }, (_, index) => index);
    return {
      kind: 'choice',
      at,
      selector,
      cases: lanes.slice(0, -1),
      inputs: lanes.map((index) => laneOf(vector, index)),
    };
  }

  private followCall(call: CallInst, offset: number): Link | undefined {
    const callee = call.calledFunction;
    if (!callee || callee.isDeclaration || !this.callsTo(callee)) return undefined;
    const returned = this.table.get(callee, callee.returnType, offset, callee, () => {
      const returns = callee.all('ret');
      return { kind: 'returns', returns, inputs: returns.map(({ value }) => this.trailOf(value!, callee, offset)) };
    });
    return { kind: 'result', call, inputs: [returned] };
  }
}
