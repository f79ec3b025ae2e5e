/** Chooses the type of a variable: the one that it was declared with if all its accesses fit, or else plain words. */
import {
  Argument,
  arrayType,
  type DataLayout,
  errorAt,
  GlobalVariable,
  I32,
  type Instruction,
  intType,
  isHandleType,
  type Module,
  type Type,
  vectorType,
} from 'passmill';
import { gcd, isPadding } from 'passmill/low-level';
import { Scope } from '../../spirv/enums.generated.ts';
import { hasExplicitLayout, Space, SPEC_LENGTH, WHOLE_WORDS } from '../interface.ts';
import { type Accessor, AccessPlanner } from './accessors.ts';
import { endsInRuntimeArray, type LayoutRules, obeysLayout, reshape } from './layout.ts';
import { Locator, type Place } from './locate.ts';
import type { Offset } from './offset.ts';
import type { Variable } from './variables.ts';

export interface Access {
  readonly user: Instruction;
  /** The position of the pointer among the user's operands. */
  readonly index: number;
  /** `member` needs a pointer to exactly this type, as an atomic does. `count` asks for the size of a buffer. */
  readonly kind: 'load' | 'store' | 'member' | 'count';
  readonly type: Type;
  readonly offset: Offset;
}

export interface Fit {
  readonly type: Type;
  /** One for each access. */
  readonly plans: readonly (Accessor | Place)[];
}

/** Most devices bind no larger uniform buffer. It stands in for a length that is not known. */
const MAX_UNIFORM_BYTES = 65536;

const SHARED_SCOPES: Readonly<Record<number, Scope>> = {
  [Space.workgroup]: Scope.Workgroup,
  [Space.storageBuffer]: Scope.Device,
};

/** Nothing bounds what a parameter points to, so an access may also be to the objects that follow it. */
const mayLieIn = (type: Type, { constant, terms }: Offset, size: number, layout: DataLayout): boolean =>
  constant >= 0 &&
  constant + size <= layout.allocSize(type) &&
  terms.every(({ scale }) => scale < layout.allocSize(type));

export class Fitter {
  private readonly blocks = new Map<Type, Type>();

  constructor(
    private readonly module: Module,
    private readonly rulesFor: (space: number) => LayoutRules,
  ) {}

  fit(variable: Variable, accesses: readonly Access[]): Fit {
    const { module } = this;
    const { type: declared, space, value } = variable;
    const isExplicit = hasExplicitLayout(space);
    const isFixed = variable.isFixed || isHandleType(declared);
    for (const loosen of isFixed ? [] : [false, true]) {
      const type = reshape(declared, module, { isExplicit, loosen });
      const fit = type && this.isAllowed(variable, type) && this.attempt(variable, type, accesses, false);
      if (fit) return fit;
    }
    const type = isFixed ? declared : this.words(variable, accesses);
    const fit = this.attempt(variable, type, accesses, true);
    if (fit) return fit;
    const { user } = accesses.find((access) => !this.attempt(variable, type, [access], true))!;
    throw errorAt(user, `this access does not fit the ${declared} that ${value.name ? `'${value.name}'` : 'it'} holds`);
  }

  private isAllowed({ space, value }: Variable, type: Type): boolean {
    if (endsInRuntimeArray(type) && space !== Space.storageBuffer)
      return value instanceof GlobalVariable && value.getMetadata(SPEC_LENGTH) !== undefined;
    return !hasExplicitLayout(space) || obeysLayout(type, this.rulesFor(space), this.module.dataLayout);
  }

  private attempt(
    { space, value, isFixed }: Variable,
    type: Type,
    accesses: readonly Access[],
    isLast: boolean,
  ): Fit | undefined {
    const layout = this.module.dataLayout;
    const locator = new Locator(type, layout, hasExplicitLayout(space), isFixed);
    const scope = SHARED_SCOPES[space];
    const planner = new AccessPlanner(locator, {
      smallestPiece: isLast ? 1 : 4,
      partialStore: scope === undefined ? 'plain' : isLast ? scope : undefined,
    });
    const plans: (Accessor | Place)[] = [];
    for (const { kind, type: accessed, offset } of accesses) {
      let plan: Accessor | Place | undefined;
      if (kind === 'count') plan = { indices: [], type, rest: offset };
      else if (value instanceof Argument && !mayLieIn(type, offset, layout.storeSize(accessed), layout))
        return undefined;
      else if (kind !== 'member') plan = planner.plan(accessed, offset, kind === 'store');
      else {
        const place = locator.locate(offset, layout.storeSize(accessed), (member) => member === accessed);
        plan = place?.type === accessed && place.rest.isZero ? place : undefined;
      }
      if (!plan) return undefined;
      plans.push(plan);
    }
    return { type, plans };
  }

  /** The largest scalar that no store to shared memory is a part of. An atomic needs its own. */
  private wordFor({ space, type, value }: Variable, accesses: readonly Access[]): Type {
    const layout = this.module.dataLayout;
    const atomic = accesses.find(({ kind }) => kind === 'member');
    const scalars = new Set<Type>();
    let granule = endsInRuntimeArray(type) && space === Space.workgroup ? layout.memberOffset(type, 1) : 0;
    if (atomic && granule % layout.allocSize(atomic.type) === 0) return atomic.type;
    const note = (accessed: Type): void => {
      if (accessed.kind === 'struct') granule = layout.structLayout(accessed).offsets.reduce(gcd, granule);
      if (accessed.parts.length && accessed.kind !== 'target') accessed.parts.forEach(note);
      else if (!isPadding(accessed)) granule = gcd(granule, layout.storeSize(accessed));
      if (accessed.kind === 'int' || accessed.kind === 'float') scalars.add(accessed);
    };
    for (const { type: accessed, offset, kind } of accesses) {
      if (kind === 'count') continue;
      granule = gcd(granule, offset.granule);
      note(accessed);
    }
    const [only] = scalars;
    const size = Math.min(4, granule & -granule || 4);
    if (scalars.size === 1 && [32, 64].includes(only.bits) && granule % (only.bits / 8) === 0) return only;
    const needsWords = value instanceof GlobalVariable && value.getMetadata(WHOLE_WORDS);
    return space in SHARED_SCOPES && !needsWords ? intType(8 * size) : I32;
  }

  private bytesOf({ type, value, space }: Variable, accesses: readonly Access[]): number {
    const layout = this.module.dataLayout;
    if (value instanceof Argument) {
      const open = accesses.find(({ offset }) => offset.terms.length || offset.constant < 0);
      if (open) throw errorAt(open.user, 'a shader cannot step from a parameter to memory of unknown size');
      return accesses.reduce((end, access) => Math.max(end, access.offset.constant + layout.storeSize(access.type)), 1);
    }
    if (!endsInRuntimeArray(type)) return Math.max(1, layout.allocSize(type));
    if (space === Space.uniform) return MAX_UNIFORM_BYTES;
    const isOpen = space === Space.storageBuffer || (value instanceof GlobalVariable && value.getMetadata(SPEC_LENGTH));
    return isOpen ? 0 : Math.max(1, layout.allocSize(type));
  }

  private words(variable: Variable, accesses: readonly Access[]): Type {
    const { space } = variable;
    // Only vectors of 16 bytes lie side by side in a uniform buffer.
    const word = space === Space.uniform ? vectorType(I32, 4) : this.wordFor(variable, accesses);
    const length = Math.ceil(this.bytesOf(variable, accesses) / this.module.dataLayout.allocSize(word));
    const array = arrayType(word, length);
    if (!hasExplicitLayout(space)) return array;
    if (!this.blocks.has(array)) this.blocks.set(array, this.module.addStruct('words', [array]));
    return this.blocks.get(array)!;
  }
}
