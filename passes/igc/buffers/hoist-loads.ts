import { Builder, type Func, type Instruction, mayWriteMemory, type PhiInst, type Value } from 'passmill';
import { isStateless } from '../services/index.ts';

function phiUnder(pointer: Value): PhiInst | undefined {
  const source = pointer.is('bitcast') && pointer.useCount === 1 ? pointer.source : pointer;
  return source.is('phi') && source.useCount === 1 ? source : undefined;
}

/**
 * Turns a load from a phi of pointers into a phi of loads, each of which has one base. A load is put on a path that
 * did not have it only if `cannotFault` holds for its pointer.
 */
export function hoistLoadsOverPhis(fn: Func, cannotFault: (pointer: Value) => boolean): void {
  for (const block of fn.blocks) {
    for (let load: Instruction | undefined = block.firstNonPhi, next; load && !mayWriteMemory(load); load = next) {
      next = load.next;
      if (load.is('call') && !load.isDebug()) break;
      if (!load.is('load') || !load.isSimple || !isStateless(load.pointer.type)) continue;
      const { pointer, type, align, name } = load;
      const phi = phiUnder(pointer);
      const edges = phi?.incomingBlocks.map((from, index) => ({ from, address: phi.operands[index] })) ?? [];
      const isSafe = edges.every(({ from, address }) => from.successors.length === 1 || cannotFault(address));
      if (phi?.block !== block || !isSafe || new Set(phi.incomingBlocks).size < edges.length) continue;
      const loads = edges.map(({ from, address }) => {
        const builder = Builder.atEnd(from);
        return [
          builder.load(type, builder.cast('bitcast', address, pointer.type), { align, name: `hoisted_${name}` }),
          from,
        ] as const;
      });
      load.replaceWith(Builder.before(phi).phi(type, loads, 'new_phi'));
      if (pointer.is('bitcast')) pointer.erase();
      phi.erase();
    }
  }
}
