/**
 * The ways to make a module smaller. Each lists edits, of which any run of neighbours can be made together. Every edit
 * takes something away for good, so that reducing ends. An edit may throw or leave invalid IR: that try is then dropped.
 */
import {
  AttributeList,
  type AttributeSet,
  type Block,
  branchOnlyTo,
  changeSignature,
  Constant,
  type Func,
  type GlobalValue,
  insertParameter,
  type Instruction,
  isSized,
  MDNode,
  mergeIntoPredecessor,
  type Module,
  poison,
  removeUnreachableBlocks,
  replaceTerminator,
  type Type,
  type Value,
  VOID,
  zero,
} from 'passmill';
import { createInstruction } from 'passmill/low-level';
import { StripDebug } from '../../../passes/generic/strip-debug.ts';

export type Edit = () => unknown;

const blank = (type: Type): Value => (type.kind === 'target' ? poison(type) : zero(type));
const blocksOf = (module: Module): Block[] => module.definitions.flatMap((fn) => fn.blocks);
/** Last first, so that users go ahead of what they use. */
const instructionsOf = (module: Module): Instruction[] => module.definitions.flatMap((fn) => fn.instructions).reverse();
const valuesOf = (module: Module): Instruction[] =>
  instructionsOf(module).filter((each) => !each.isTerminator && each.isUsed && isSized(each.type));

function declare(global: GlobalValue): void {
  global.dropReferences();
  Object.assign(global, { linkage: 'external', comdat: undefined, attachments: [] });
}

function remove(global: GlobalValue): void {
  global.dropReferences();
  if (global.isUsed) global.replaceAllUsesWith(poison(global.type));
  global.erase();
}

function leave(block: Block): void {
  const { returnType } = block.func!;
  replaceTerminator(block, createInstruction('ret', VOID, returnType === VOID ? [] : [blank(returnType)]));
}

/** Keeps one edge of each branch: the first for 0, the last for -1. */
const branches = (module: Module, kept: number): Edit[] =>
  blocksOf(module)
    .filter(({ successors, last }) => successors.length > 1 || last!.is('switch'))
    .map((block) => () => branchOnlyTo(block, block.successors.at(kept)!));

const cases = (module: Module): Edit[] =>
  module.definitions
    .flatMap((fn) => fn.all('switch'))
    .flatMap((choice) =>
      choice.cases.map(({ value, block }) => () => {
        choice.cases = choice.cases.filter((other) => other.value !== value);
        for (const phi of block.phis) phi.removeEdge(choice.block);
      }),
    );

const follows = (block: Block): boolean => {
  const from = block.onlyPredecessor;
  return from !== undefined && from !== block && from.last!.is('br') && from.successors.length === 1;
};

/** Sends the edges into a block that only branches straight on. */
const shortcuts = (module: Module): Edit[] =>
  blocksOf(module)
    .filter((block) => block.isUsed && block.first!.is('br') && block.successors.length === 1)
    .filter((block) => block.successors[0] !== block && !block.successors[0].phis.length)
    .map((block) => () => block.replaceAllUsesWith(block.successors[0]));

const forwardings = (module: Module): Edit[] =>
  valuesOf(module).flatMap((each) => {
    const at = each.operands.findIndex((operand) => operand.type === each.type && !(operand instanceof Constant));
    return at < 0 || each.is('phi') ? [] : () => each.replaceWith(each.operands[at]);
  });

const operands = (module: Module): Edit[] =>
  instructionsOf(module).flatMap((each) =>
    each.operands.flatMap((operand, at) => {
      const isPlain = operand instanceof Constant && !operand.refersToGlobal;
      const isCallee = each.isCall() && at === each.operands.length - 1;
      return isPlain || isCallee || !isSized(operand.type) ? [] : () => each.setOperand(at, blank(operand.type));
    }),
  );

/** A changed signature makes a new function, so each edit finds its own by name. */
function signatures(module: Module): Edit[] {
  const editable = module.functions.filter((fn) => fn.name && !fn.isIntrinsic);
  return editable.flatMap(({ name, args, returnType }) => {
    const current = (): Func => module.getFunction(name)!;
    const dropResult = (): unknown =>
      changeSignature(current(), {
        params: current().args,
        returnType: VOID,
        rewriteBody: (changed) => changed.all('ret').forEach(({ block }) => leave(block)),
      });
    const unused = args.filter((arg) => !arg.isUsed).reverse();
    const drops = unused.map(
      ({ index }) =>
        () =>
          changeSignature(current(), { params: current().args.toSpliced(index, 1) }),
    );
    return returnType === VOID ? drops : [...drops, dropResult];
  });
}

function attributes(module: Module): Edit[] {
  const owners = [...module.functions, ...instructionsOf(module).filter((each) => each.isCall())];
  return owners.flatMap((owner) => {
    const { fn, result, params } = owner.attributes;
    const names = new Set([fn, result, ...params].flatMap(({ items }) => items.map(({ name }) => name)));
    const strip = (name: string): AttributeList => owner.attributes.map((set: AttributeSet) => set.without(name));
    return [...names].map((name) => () => (owner.attributes = strip(name)));
  });
}

/** Debug info is valid only as a whole, so it goes in one edit or not at all. */
function metadata(module: Module): Edit[] {
  const hasDebugInfo = module.namedMetadata.has('llvm.dbg.cu');
  const lists = [...module.namedMetadata.keys()].filter((name) => !hasDebugInfo || !/^llvm\.(dbg|module)\./.test(name));
  const attachments = [...module.globals, ...instructionsOf(module)].flatMap((owner) =>
    owner.attachments
      .filter(({ kind }) => kind !== 'dbg')
      .map(
        ({ kind }) =>
          () =>
            owner.setMetadata(kind, undefined),
      ),
  );
  return [...lists.map((name) => () => module.setNamedMetadata(name, undefined)), ...attachments];
}

/** The branches of a vendor's tree of metadata. LLVM's own lists have fixed shapes. */
function metadataItems(module: Module): Edit[] {
  const lists = [...module.namedMetadata].filter(([name]) => !name.startsWith('llvm.'));
  const nodes = new Set(lists.flatMap(([, members]) => members));
  const edits = lists.flatMap(([name, members]) =>
    members.map(
      (member): Edit =>
        () =>
          module.setNamedMetadata(
            name,
            module.namedMetadata.get(name)!.filter((other) => other !== member),
          ),
    ),
  );
  for (const node of nodes) {
    for (const item of node.kind ? [] : node.items) {
      if (!(item instanceof MDNode) || item === node) continue;
      nodes.add(item);
      edits.push(() => node.setItems(node.items.filter((other) => other !== item)));
    }
  }
  return edits;
}

/** The values that a property has when it is not written. */
const resets = (owner: object, defaults: Record<string, unknown>): Edit[] =>
  Object.entries(defaults)
    .filter(([key, value]) => key in owner && Reflect.get(owner, key) !== value)
    .map(
      ([key, value]) =>
        () =>
          Reflect.set(owner, key, value),
    );

const details = (module: Module): Edit[] => [
  ...resets(module, { sourceFileName: '', dataLayoutText: '', triple: '' }),
  ...module.globals.flatMap((global) =>
    resets(global, {
      linkage: 'external',
      dsoLocal: false,
      visibility: '',
      unnamedAddr: '',
      section: '',
      comdat: undefined,
      align: 0,
      callingConv: '',
    }),
  ),
  ...instructionsOf(module).flatMap((each) =>
    resets(each, each.isCall() ? { flags: 0, callingConv: '' } : { flags: 0 }),
  ),
];

/** In the order in which they are tried: those that take most away come first. */
export const REDUCTIONS: Readonly<Record<string, (module: Module) => readonly Edit[]>> = {
  'function bodies': (module) => module.definitions.map((fn) => () => declare(fn)),
  'unused globals': (module) => module.globals.filter((global) => !global.isUsed).map((global) => () => remove(global)),
  'debug info': (module) =>
    module.namedMetadata.has('llvm.dbg.cu') ? [() => new StripDebug().runOnModule(module)] : [],
  'early returns': (module) =>
    blocksOf(module)
      .filter(({ successors }) => successors.length)
      .reverse()
      .map((block) => () => leave(block)),
  'switch cases': cases,
  'false edges': (module) => branches(module, 0),
  'true edges': (module) => branches(module, -1),
  instructions: (module) =>
    instructionsOf(module)
      .filter((each) => !each.isTerminator)
      .map((each) => () => (each.isUsed ? each.replaceWith(blank(each.type)) : each.erase())),
  'block boundaries': (module) =>
    blocksOf(module)
      .filter(follows)
      .map((block) => () => mergeIntoPredecessor(block)),
  'empty blocks': shortcuts,
  'values that an operand can replace': forwardings,
  'values that a parameter can replace': (module) =>
    valuesOf(module).map(
      (each) => () => each.replaceWith(insertParameter(each.func!, each.func!.args.length, each.type)),
    ),
  metadata,
  'metadata items': metadataItems,
  initializers: (module) =>
    module.variables.filter(({ initializer }) => initializer).map((variable) => () => declare(variable)),
  operands,
  'parameters and results': signatures,
  globals: (module) => [...module.variables, ...module.aliases].map((global) => () => remove(global)),
  attributes,
  details,
};

/** Makes the edits, and clears away the blocks that they cut off. */
export function applyEdits(module: Module, edits: readonly Edit[]): void {
  for (const edit of edits) edit();
  for (const fn of module.definitions) if (fn.cfgEdits) removeUnreachableBlocks(fn);
}
