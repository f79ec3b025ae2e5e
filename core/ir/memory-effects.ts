/** What a function may do to memory, from `memory(...)` or from the attributes that it replaced in LLVM 16. */
import type { AttributeSet } from './attributes.ts';

export const Access = { none: 0, read: 1, write: 2, readwrite: 3 } as const;

/** `Access` bits for each kind of memory. */
export interface MemoryEffects {
  readonly argument: number;
  readonly inaccessible: number;
  readonly other: number;
  /** The three together. */
  readonly any: number;
}

const known = new WeakMap<AttributeSet, MemoryEffects>();

function fromMemoryAttribute(text: string): Omit<MemoryEffects, 'any'> {
  const byLocation = new Map<string, number>();
  for (const entry of text.split(', ')) {
    const [access, location = 'default'] = entry.split(': ').reverse();
    byLocation.set(location, Access[access as keyof typeof Access]);
  }
  const at = (location: string): number => byLocation.get(location) ?? byLocation.get('default') ?? Access.none;
  return {
    argument: at('argmem'),
    inaccessible: at('inaccessiblemem') | at('target_mem0') | at('target_mem1'),
    other: at('default') | at('errnomem'),
  };
}

function fromOldAttributes(set: AttributeSet): Omit<MemoryEffects, 'any'> {
  const reads = set.has('readnone') || set.has('writeonly') ? Access.none : Access.read;
  const writes = set.has('readnone') || set.has('readonly') ? Access.none : Access.write;
  const unless = (...limits: string[]): number =>
    limits.some((limit) => set.has(limit)) ? Access.none : reads | writes;
  return {
    argument: unless('inaccessiblememonly'),
    inaccessible: unless('argmemonly'),
    other: unless('argmemonly', 'inaccessiblememonly', 'inaccessiblemem_or_argmemonly'),
  };
}

export function memoryEffects(functionAttributes: AttributeSet): MemoryEffects {
  let effects = known.get(functionAttributes);
  if (!effects) {
    const memory = functionAttributes.get('memory');
    const parts =
      memory?.form === 'words' ? fromMemoryAttribute(memory.value as string) : fromOldAttributes(functionAttributes);
    effects = { ...parts, any: parts.argument | parts.inaccessible | parts.other };
    known.set(functionAttributes, effects);
  }
  return effects;
}
