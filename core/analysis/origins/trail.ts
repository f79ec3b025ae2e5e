/** The graph that tracing builds. A trail is the way by which a handle reaches one place. */
import type { Block } from '../../ir/block.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Value } from '../../ir/value.ts';
import type { CallInst } from '../../ir/views.ts';

/** The low bytes that identify a handle. Front ends cut handles to 32 bits, and tracing follows only those. */
export const HANDLE_BYTES = 4;

export type Step =
  | { readonly kind: 'origin'; readonly value: Value }
  /** The handle is put together, or may be overwritten, in a way that cannot be followed. */
  | { readonly kind: 'lost'; readonly value: Value }
  | { readonly kind: 'undefined' | 'copy' }
  /** The input at the position of the case that the selector equals, or else the last input. */
  | { readonly kind: 'choice'; readonly at: Instruction; readonly selector: Value; readonly cases: readonly number[] }
  /** One input for each of the blocks, calls or returns. */
  | { readonly kind: 'phi'; readonly block: Block; readonly from: readonly Block[] }
  | { readonly kind: 'parameter'; readonly calls: readonly CallInst[] }
  | { readonly kind: 'returns'; readonly returns: readonly Instruction[] }
  /** Its input is the callee's `returns`. */
  | { readonly kind: 'result'; readonly call: CallInst };

export type Link = Step & { readonly inputs?: readonly Trail[] };

export class Trail {
  private known: Link | undefined = undefined;
  private knownSource: Trail | undefined = undefined;

  /** `follow` runs on first demand, so that long and cyclic trails need no recursion. */
  constructor(
    readonly func: Func,
    private readonly follow: () => Link,
  ) {}

  get step(): Link {
    return (this.known ??= this.follow());
  }

  get inputs(): readonly Trail[] {
    return this.step.inputs ?? [];
  }

  /** The nearest trail that is more than a copy, or one on a cycle of copies. */
  get source(): Trail {
    if (this.knownSource) return this.knownSource;
    const chain = new Set<Trail>([this]);
    for (const trail of chain) if (!trail.knownSource && trail.step.kind === 'copy') chain.add(trail.inputs[0]);
    const last = [...chain].at(-1)!;
    const source = last.knownSource ?? last;
    for (const trail of chain) trail.knownSource = source;
    return source;
  }
}

export const copyOf = (trail: Trail): Link => ({ kind: 'copy', inputs: [trail] });
export const lostAt = (value: Value): Link => ({ kind: 'lost', value });
export const UNDEFINED: Link = { kind: 'undefined' };

/** The trails that `root` depends on, each after its inputs except around cycles. `isDone` prunes the walk. */
export function inputsFirst(root: Trail, isDone: (trail: Trail) => boolean = () => false): Trail[] {
  const order: Trail[] = [];
  const seen = new Set([root]);
  const stack = isDone(root) ? [] : [{ trail: root, next: 0 }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const input = top.trail.inputs[top.next++] as Trail | undefined;
    if (!input) order.push(stack.pop()!.trail);
    else if (!seen.has(input) && !isDone(input)) {
      seen.add(input);
      stack.push({ trail: input, next: 0 });
    }
  }
  return order;
}

/** Keeps one trail for each place and byte offset. */
export class TrailTable {
  private readonly trails = new Map<object, Map<object, Map<number, Trail>>>();

  get(owner: object, place: object, offset: number, func: Func, follow: () => Link): Trail {
    const places = this.trails.get(owner) ?? new Map<object, Map<number, Trail>>();
    const offsets = places.get(place) ?? new Map<number, Trail>();
    const trail = offsets.get(offset) ?? new Trail(func, follow);
    this.trails.set(owner, places.set(place, offsets.set(offset, trail)));
    return trail;
  }
}
