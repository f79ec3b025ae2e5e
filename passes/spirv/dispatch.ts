/** Makes an instruction once for each thing that its operand may be, where SPIR-V cannot choose that at run time. */
import { Builder, type Instruction, splitBlock, type Value, VOID } from 'passmill';
import { replaceNamed } from './dialect.ts';

export interface Case {
  /** The constant that selects it. */
  readonly number: Value;
  /** What stands for the operand. It may be built there. */
  readonly operand: (b: Builder) => Value;
}

/** Replaces `user` by a copy for each case, among which `which` selects, and returns the copies. */
export function dispatch(user: Instruction, chosen: Value, which: Value, cases: readonly Case[]): Instruction[] {
  const operandsIn = (b: Builder, { operand }: Case): Value[] =>
    user.operands.map((old) => (old === chosen ? operand(b) : old));
  if (cases.length === 1) {
    user.setOperands(operandsIn(Builder.before(user), cases[0]));
    return [user];
  }
  const head = user.block;
  const tail = splitBlock(user, 'chosen');
  const copies = cases.map((each) => {
    const b = Builder.atEnd(head.parent!.addBlock('choice', tail));
    const copy = b.insert(user.clone(operandsIn(b, each)));
    b.br(tail);
    return copy;
  });
  const [first, ...others] = copies.map(({ block }) => block);
  const b = Builder.before(head.last!);
  if (others.length === 1) b.condBr(b.icmp('eq', which, cases[0].number), first, others[0]);
  else b.create('switch', VOID, [which, first, ...others.flatMap((to, at) => [cases[at + 1].number, to])]);
  head.last!.erase();
  const incoming = copies.map((copy) => [copy, copy.block] as const);
  if (user.isUsed) replaceNamed(user, Builder.before(user).phi(user.type, incoming));
  else user.erase();
  return copies;
}
