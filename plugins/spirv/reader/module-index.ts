/** What a SPIR-V module says about each id, gathered from the sections ahead of its types. */
import { Decoration, Op } from '../../../passes/spirv/enums.generated.ts';
import {
  decodeString,
  Definitions,
  HEADER_WORDS,
  type Id,
  opName,
  SpirvError,
  type SpirvInst,
  type SpirvModule,
  wordCount,
} from '../module.ts';

/** A decoration's number, then its operands. */
export type Decorated = readonly number[];

/** Where a function lies among the module's instructions: from its OpFunction to its OpFunctionEnd. */
export interface Extent {
  readonly start: number;
  end: number;
  readonly parameters: SpirvInst[];
  hasBody: boolean;
}

const NONE: readonly Decorated[] = [];

function append<K, V>(lists: Map<K, V[]>, key: K, items: readonly V[]): void {
  const list = lists.get(key);
  if (list) list.push(...items);
  else lists.set(key, [...items]);
}

export class ModuleIndex {
  readonly definitions = new Definitions();
  /** The word at which each instruction starts. */
  readonly offsets: number[] = [];
  readonly extents = new Map<Id, Extent>();
  readonly entryNames = new Map<Id, string>();
  /** The `UserSemantic` decorations of each struct's members. */
  readonly memberAnnotations = new Map<Id, (readonly [member: number, text: string])[]>();
  private readonly names = new Map<Id, string>();
  private readonly decorations = new Map<Id, Decorated[]>();
  private readonly byOp = new Map<Op, SpirvInst[]>();

  constructor(readonly module: SpirvModule) {
    let offset = HEADER_WORDS;
    let open: Extent | undefined;
    for (const inst of module.instructions) {
      const { op, operands } = inst;
      this.offsets.push(offset);
      offset += wordCount(inst);
      this.definitions.add(inst);
      if (op === Op.Function) open = { start: this.offsets.length - 1, end: 0, parameters: [], hasBody: false };
      else if (open) {
        if (op === Op.FunctionParameter) open.parameters.push(inst);
        open.hasBody ||= op === Op.Label;
        open.end = this.offsets.length - 1;
        if (op !== Op.FunctionEnd) continue;
        this.extents.set(module.instructions[open.start].id, open);
        open = undefined;
      } else if (op === Op.EntryPoint) this.entryNames.set(operands[1], decodeString(operands, 2));
      else if (op === Op.Name) this.names.set(operands[0], decodeString(operands, 1));
      else if (op === Op.Decorate || op === Op.DecorateId || op === Op.DecorateString)
        append(this.decorations, operands[0], [operands.slice(1)]);
      else if ((op === Op.MemberDecorate || op === Op.MemberDecorateString) && operands[2] === Decoration.UserSemantic)
        append(this.memberAnnotations, operands[0], [[operands[1], decodeString(operands, 3)]]);
      else if (op === Op.GroupDecorate)
        for (const target of operands.slice(1)) append(this.decorations, target, this.decorationsOf(operands[0]));
      else if (!inst.type) append(this.byOp, op, [inst]);
    }
  }

  /** The instructions with an opcode that has no result type. */
  all(op: Op): readonly SpirvInst[] {
    return this.byOp.get(op) ?? [];
  }

  /** Throws if the id is not defined, or is not the result of one of `ops`. */
  definition(id: Id, ...ops: Op[]): SpirvInst {
    const inst = this.definitions.get(id);
    if (!inst) throw new SpirvError(`%${id} is not defined`);
    if (ops.length && !ops.includes(inst.op))
      throw new SpirvError(`%${id} is an ${opName(inst.op)}, not an ${opName(ops[0])}`);
    return inst;
  }

  name(id: Id): string {
    return this.names.get(id) ?? '';
  }

  decorationsOf(id: Id): readonly Decorated[] {
    return this.decorations.get(id) ?? NONE;
  }

  /** The operands of a decoration, if the id has it. */
  decoration(id: Id, decoration: Decoration): number[] | undefined {
    return this.decorationsOf(id)
      .find(([kind]) => kind === decoration)
      ?.slice(1);
  }

  /** The texts of the id's `UserSemantic` decorations. */
  annotations(id: Id): string[] {
    return this.decorationsOf(id).flatMap((words) =>
      words[0] === Decoration.UserSemantic ? decodeString(words, 1) : [],
    );
  }
}
