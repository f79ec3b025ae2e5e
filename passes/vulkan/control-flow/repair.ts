/** Mends the phis and the uses that rewired control flow has cut off from their values. */
import {
  type AllocaInst,
  type Block,
  Builder,
  DominatorTree,
  errorAt,
  type Func,
  Instruction,
  isHandleType,
  type PhiInst,
  promoteAllocas,
  type Type,
  undef,
  type Use,
} from 'passmill';
import { isSpirvCall } from '../../spirv/dialect.ts';
import type { End } from './flow.ts';

/** A value that is carried past more blocks than this stays in a variable, where it costs no phi at each of them. */
const MAX_SPAN = 256;

const isStorable = (type: Type): boolean => type.kind !== 'pointer' && !isHandleType(type);

function variableFor(value: Instruction): AllocaInst {
  if (!isStorable(value.type)) throw errorAt(value, `a shader cannot choose a ${value.type} at run time`);
  return Builder.atStart(value.func!.entry).alloca(value.type, value.name && `${value.name}.carried`);
}

function relabel(phi: PhiInst, ends: readonly End[]): void {
  const values = new Map(phi.incomingBlocks.map((block, index) => [block, phi.operands[index]]));
  phi.removeIncoming(() => true);
  for (const { block, origin, slots } of ends) slots.forEach(() => phi.addIncoming(values.get(origin!)!, block));
}

function demotePhi(phi: PhiInst): AllocaInst {
  const variable = variableFor(phi);
  for (const [block, value] of new Map(phi.incomingBlocks.map((from, index) => [from, phi.operands[index]])))
    Builder.atEnd(block).store(value, variable);
  phi.replaceWith(Builder.after(phi).load(phi.type, variable));
  return variable;
}

const builderFor = ({ user, index }: Use<Instruction>): Builder =>
  user.is('phi') ? Builder.atEnd(user.incomingBlocks[index]) : Builder.before(user);

/** Pointers and handles cannot be stored, so they are made again where they are needed. A sampled image always is. */
function demoteValues(fn: Func, dominators: DominatorTree): AllocaInst[] {
  const variables = new Map<Instruction, AllocaInst>();
  const users = fn.instructions;
  for (const user of users) {
    const onEdge = user.is('phi') ? new Map<Block, Instruction>() : undefined;
    user.operands.forEach((value, index) => {
      const from = user.is('phi') ? user.incomingBlocks[index] : user.block;
      if (!(value instanceof Instruction)) return;
      if (isSpirvCall(value, 'SampledImage') ? value.block === from : dominators.dominates(value.block, from)) return;
      const b = builderFor({ user, index });
      if (!isStorable(value.type) && !value.is('phi')) {
        users.push(b.insert(value.clone()));
        return user.setOperand(index, users.at(-1)!);
      }
      if (!variables.has(value)) {
        variables.set(value, variableFor(value));
        Builder.after(value).store(value, variables.get(value)!);
      }
      const load = onEdge?.get(from) ?? b.load(value.type, variables.get(value)!);
      onEdge?.set(from, load);
      user.setOperand(index, load);
    });
  }
  return [...variables.values()];
}

/** Marks where a short-lived variable's life begins, so that promoting it looks no further. */
function bound(variable: AllocaInst, dominators: DominatorTree): boolean {
  const blocks = variable.users.map(({ block }) => block).sort((a, b) => a.index - b.index);
  const earliest = blocks.at(-1)!.index - MAX_SPAN - 4 * blocks.length;
  let scope = blocks[0];
  for (const block of blocks)
    while (scope.index >= earliest && !dominators.dominates(scope, block)) scope = dominators.idom(scope)!;
  if (scope.index < earliest) return false;
  const b = scope.prev ? Builder.atStart(scope) : Builder.after(variable);
  b.store(undef(variable.allocatedType), variable);
  return true;
}

/** The blocks must be in their final order. */
export function repairValues(fn: Func, arrivals: ReadonlyMap<Block, readonly End[]>): void {
  const variables: AllocaInst[] = [];
  for (const [block, ends] of arrivals) {
    if (ends.every((end) => end.block === end.origin)) continue;
    const keepsEdges = ends.every((end) => end.origin);
    for (const phi of block.phis) {
      if (keepsEdges) relabel(phi, ends);
      else variables.push(demotePhi(phi));
    }
  }
  const dominators = new DominatorTree(fn);
  const shortLived = [...variables, ...demoteValues(fn, dominators)].filter((variable) => bound(variable, dominators));
  promoteAllocas(shortLived, dominators);
}
