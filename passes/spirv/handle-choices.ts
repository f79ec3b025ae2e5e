/**
 * Removes phis and selects of images and samplers, which SPIR-V forbids and optimizers make. Where only one handle
 * can arrive, it is used directly. Where several can, the choice is made on a number, and the user runs in a branch for each.
 *
 *   %img = select i1 %c, %a, %b      ->   %which = select i1 %c, i32 0, i32 1
 *   %v = read(%img)                       by %which: read(%a), read(%b); %v = phi
 */
import {
  Argument,
  arrayType,
  Builder,
  Constant,
  eraseIfDead,
  type Func,
  type FunctionPass,
  GlobalVariable,
  I32,
  type Instruction,
  int,
  pass,
  type PhiInst,
  type SelectInst,
  Undef,
  undef,
  type Value,
} from 'passmill';
import { baseName, instructionsWhere } from './dialect.ts';
import { dispatch } from './dispatch.ts';
import { handleType } from './handles.ts';

type Choice = PhiInst | SelectInst;

const MAKES_HANDLE = /^(__translate_sampler_initializer|__spirv_(ConstantSampler|SampledImage))$/;

const isChoice = (value: Value): value is Choice =>
  !value.type.bits && value.is('phi', 'select') && /Image|Sampler/.test(handleType(value.type)?.name ?? '');
const choicesIn = (fn: Func): Choice[] => instructionsWhere(fn, isChoice);
const alternatives = (choice: Choice): readonly Value[] =>
  choice.is('phi') ? choice.operands : choice.operands.slice(1);

/** Whether the handle is at hand everywhere in the function, or can be made again anywhere. */
function isAtHand(value: Value): boolean {
  if (value instanceof Argument || value instanceof Constant) return true;
  // A shader loads its handles from variables that never change.
  if (value.is('load')) return value.pointer instanceof GlobalVariable && value.pointer.isDeclaration;
  return value.is('call') && MAKES_HANDLE.test(baseName(value.callee.name)) && value.args.every(isAtHand);
}

function isSameHandle(a: Value, b: Value): boolean {
  return (
    a === b ||
    (a.is('call', 'load') &&
      b.is(a.opcode) &&
      a.operands.every((operand, index) => isSameHandle(operand, b.operands[index])))
  );
}

const remake = (b: Builder, value: Value): Value =>
  value.is('call', 'load') ? b.insert(value.clone(value.operands.map((operand) => remake(b, operand)))) : value;

/** The choices that `root` is made of, and the distinct handles that they choose among. */
function webOf(root: Choice): { choices: Set<Choice>; handles: Value[] } {
  const choices = new Set([root]);
  const handles: Value[] = [];
  for (const choice of choices) {
    for (const value of alternatives(choice)) {
      if (isChoice(value)) choices.add(value);
      else if (!(value instanceof Undef) && !handles.some((known) => isSameHandle(known, value))) handles.push(value);
    }
  }
  return { choices, handles };
}

/** A copy of the choices that yields the position of the chosen handle. */
function chosenIndex(root: Choice, choices: ReadonlySet<Choice>, handles: readonly Value[]): Value {
  const copies = new Map<Value, Instruction>();
  for (const choice of choices) {
    const copy = choice.clone();
    copy.mutateType(I32);
    copies.set(choice, copy.insertBefore(choice));
  }
  for (const copy of copies.values()) {
    copy.setOperands(
      copy.operands.map((value) =>
        value.type === root.type
          ? (copies.get(value) ??
            int(
              I32,
              Math.max(
                0,
                handles.findIndex((known) => isSameHandle(known, value)),
              ),
            ))
          : value,
      ),
    );
  }
  return copies.get(root)!;
}

/** The way out for handles that come from memory or from calls: the choice goes through a variable. */
function spill(choice: Choice): void {
  const { type } = choice;
  const entry = Builder.atStart(choice.func!.entry);
  if (choice.is('phi')) {
    const slot = entry.alloca(type);
    choice.incomingBlocks.forEach((block, index) => Builder.atEnd(block).store(choice.operands[index], slot));
    return choice.replaceWith(Builder.after(choice).load(type, slot));
  }
  const pair = entry.alloca(arrayType(type, 2));
  const b = Builder.before(choice);
  const slot = (index: Value | number): Value => b.inboundsGep(pair.allocatedType, pair, [0, index]);
  alternatives(choice).forEach((value, index) => b.store(value, slot(index)));
  choice.replaceWith(b.load(type, slot(b.select(choice.condition, int(I32, 0), int(I32, 1)))));
}

@pass({
  name: 'spirv-resolve-handle-choices',
  summary: 'Remove phis and selects of images and samplers',
  role: 'lowering',
})
export class ResolveHandleChoices implements FunctionPass {
  run(fn: Func): void {
    // Resolving the choice of an image may leave a choice of sampled images.
    for (let choices = choicesIn(fn); choices.length; choices = choicesIn(fn)) {
      for (const choice of choices) this.resolve(choice);
      // Copies of a user may hold a choice that was resolved before them.
      const left = choicesIn(fn);
      if (left.some((choice) => !choice.users.every(isChoice))) continue;
      const handles = left.flatMap(alternatives);
      for (const choice of left) choice.replaceWith(undef(choice.type));
      eraseIfDead(handles);
    }
  }

  private resolve(root: Choice): void {
    if (root.erased) return;
    const { choices, handles } = webOf(root);
    const users = root.users.filter((user) => !isChoice(user));
    if (!handles.every(isAtHand) || users.some((user) => user.isTerminator)) return choices.forEach(spill);
    if (!users.length) return;
    const index = handles.length > 1 ? chosenIndex(root, choices, handles) : int(I32, 0);
    const cases = (handles.length ? handles : [undef(root.type)]).map((handle, at) => ({
      number: int(I32, at),
      operand: (b: Builder) => remake(b, handle),
    }));
    for (const user of users) dispatch(user, root, index, cases);
  }
}
