/** How attributes are numbered, and how those with a value pack it into one integer. */
import type { AttributeValue } from '../ir/attributes.ts';
import { Access } from '../ir/memory-effects.ts';

/** How an attribute is stored in a group. */
export const enum Stored {
  flag = 0,
  int = 1,
  key = 3,
  keyAndValue = 4,
  absentType = 5,
  type = 6,
  range = 7,
  ranges = 8,
}

/** By number, from 1. */
export const ATTRIBUTE_NAMES: readonly (string | undefined)[] = [
  undefined,
  ...`align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin nocapture noduplicate
  noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned returns_twice
  signext alignstack ssp sspreq sspstrong sret sanitize_address sanitize_thread sanitize_memory uwtable zeroext builtin
  cold optnone inalloca nonnull jumptable dereferenceable dereferenceable_or_null convergent safestack argmemonly
  swiftself swifterror norecurse inaccessiblememonly inaccessiblemem_or_argmemonly allocsize writeonly speculatable
  strictfp sanitize_hwaddress nocf_check optforfuzzing shadowcallstack speculative_load_hardening immarg willreturn
  nofree nosync sanitize_memtag preallocated nomerge null_pointer_is_valid noundef byref mustprogress nocallback hot
  noprofile vscale_range swiftasync nosanitize_coverage elementtype disable_sanitizer_instrumentation nosanitize_bounds
  allocalign allocptr allockind presplitcoroutine fn_ret_thunk_extern skipprofile memory nofpclass optdebug writable
  coro_only_destroy_when_complete dead_on_unwind range sanitize_numerical_stability initializes hybrid_patchable
  sanitize_realtime sanitize_realtime_blocking coro_elide_safe noext nodivergencesource sanitize_type captures
  dead_on_return sanitize_alloc_token nocreateundeforpoison`.split(/\s+/),
];

interface Packing {
  pack(value: never): bigint;
  /** `version` is that of the LLVM that wrote it. */
  unpack(bits: bigint, version: number): AttributeValue | undefined;
}

type Masks = Readonly<Record<string, number>>;

/** The names that make up `bits`. A name that covers several bits stands ahead of its parts. */
function namesOfBits(masks: Masks, bits: number): string[] {
  const names: string[] = [];
  for (const [name, mask] of Object.entries(masks)) {
    if (!mask || (bits & mask) !== mask) continue;
    names.push(name);
    bits &= ~mask;
  }
  return names;
}

/** A number stands for itself. */
const bitsOfNames = (masks: Masks, names: readonly string[]): number =>
  names.reduce((bits, name) => bits | (masks[name.trim()] ?? Number(name)), 0);

const nameSet = (masks: Masks, separator: string): Packing => ({
  pack: (text: string) => BigInt(bitsOfNames(masks, text.split(separator))),
  unpack: (bits) => namesOfBits(masks, Number(bits & 0xffffn)).join(separator),
});

const LOW_HALF = 0xffffffffn;

const pair = (absent: (first: number) => number, isSecondOptional: boolean): Packing => ({
  pack: ([first, second = absent(first)]: readonly number[]) => (BigInt(first) << 32n) | BigInt(second),
  unpack(bits): number[] {
    const [first, second] = [Number(bits >> 32n), Number(bits & LOW_HALF)];
    return isSecondOptional && second === absent(first) ? [first] : [first, second];
  },
});

const ACCESSES = Object.keys(Access);
/** Two bits each. Layout 0, until LLVM 20, has the default third and nothing behind it. */
const LOCATIONS = ['argmem', 'inaccessiblemem', 'errnomem', 'default', 'target_mem0', 'target_mem1'];
const LAYOUT_SHIFT = 56n;

const memory: Packing = {
  // LLVM 16 to 20 take the bits of `errnomem` for the default, which they equal in IR that is meant for them.
  pack(text: string): bigint {
    const given = new Map<string, string>();
    for (const entry of text.split(',')) {
      const [access, location = 'default'] = entry.split(':').reverse();
      given.set(location.trim(), access.trim());
    }
    const accesses = LOCATIONS.map((location) => given.get(location) ?? given.get('default') ?? 'none');
    const bits = accesses.reduce((sum, access, index) => sum | (ACCESSES.indexOf(access) << (2 * index)), 0);
    return (1n << LAYOUT_SHIFT) | BigInt(bits);
  },
  unpack(bits, version): string {
    const locations =
      bits >> LAYOUT_SHIFT ? LOCATIONS.slice(0, version >= 22 ? 6 : 4) : ['argmem', 'inaccessiblemem', 'default'];
    const accesses = locations.map((_, index) => ACCESSES[Number((bits >> BigInt(2 * index)) & 3n)]);
    const usual = accesses[locations.indexOf('default')];
    const others = locations.flatMap((name, index) => (accesses[index] === usual ? [] : `${name}: ${accesses[index]}`));
    return (usual === 'none' && others.length ? others : [usual, ...others]).join(', ');
  },
};

const CAPTURED: Masks = { none: 0, address: 3, address_is_null: 1, provenance: 12, read_provenance: 4 };

const captures: Packing = {
  pack(text: string): bigint {
    const [other, returned = other] = text.split('ret:').map((part) => bitsOfNames(CAPTURED, part.split(',')));
    return BigInt((other << 4) | returned);
  },
  unpack(bits): string {
    const [other, returned] = [bits >> 4n, bits].map(
      (part) => namesOfBits(CAPTURED, Number(part & 15n)).join(', ') || 'none',
    );
    if (other === returned) return other;
    return other === 'none' ? `ret: ${returned}` : `${other}, ret: ${returned}`;
  },
};

// oxfmt-ignore
const FLOAT_CLASSES: Masks = {
  all: 1023, nan: 3, snan: 1, qnan: 2, inf: 516, ninf: 4, pinf: 512, zero: 96, nzero: 32, pzero: 64,
  sub: 144, nsub: 16, psub: 128, norm: 264, nnorm: 8, pnorm: 256,
};

const PLAIN: Packing = { pack: (value: number) => BigInt(value), unpack: (bits) => Number(bits) };

const PACKINGS: Readonly<Record<string, Packing>> = {
  allocsize: pair(() => Number(LOW_HALF), true),
  vscale_range: pair((minimum) => minimum, false),
  allockind: nameSet({ alloc: 1, realloc: 2, free: 4, uninitialized: 8, zeroed: 16, aligned: 32 }, ','),
  nofpclass: nameSet(FLOAT_CLASSES, ' '),
  uwtable: {
    pack: (kind: string) => (kind === 'sync' ? 1n : 2n),
    unpack: (bits) => (bits === 1n ? 'sync' : undefined),
  },
  memory,
  captures,
};

export const packingOf = (name: string): Packing => PACKINGS[name] ?? PLAIN;
