/** Doubly linked lists whose nodes hold the links: instructions in a block, blocks in a function, globals in a module. */
export interface Link<T> {
  prev: T | undefined;
  next: T | undefined;
}

export interface Chain<T> {
  first: T | undefined;
  last: T | undefined;
}

/** Inserts `node` ahead of `before`, or at the end. */
export function link<T extends Link<T>>(chain: Chain<T>, node: T, before: T | undefined): void {
  const prev = before ? before.prev : chain.last;
  node.prev = prev;
  node.next = before;
  if (prev) prev.next = node;
  else chain.first = node;
  if (before) before.prev = node;
  else chain.last = node;
}

export function unlink<T extends Link<T>>(chain: Chain<T>, node: T): void {
  const { prev, next } = node;
  if (prev) prev.next = next;
  else chain.first = next;
  if (next) next.prev = prev;
  else chain.last = prev;
  node.prev = node.next = undefined;
}

export function chainToArray<T extends Link<T>>(chain: Chain<T>): T[] {
  const nodes: T[] = [];
  for (let node = chain.first; node !== undefined; node = node.next) nodes.push(node);
  return nodes;
}

/** Walks a snapshot and passes over what has been erased since, which makes any edit safe while iterating. */
export class Survivors<T extends { readonly erased: boolean }> implements IterableIterator<T> {
  private position = 0;

  constructor(private readonly snapshot: readonly T[]) {}

  next(): IteratorResult<T> {
    const { snapshot } = this;
    while (this.position < snapshot.length) {
      const value = snapshot[this.position++];
      if (!value.erased) return { value, done: false };
    }
    return { value: undefined, done: true };
  }

  [Symbol.iterator](): this {
    return this;
  }
}
