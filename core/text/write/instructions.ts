/** Prints instructions and blocks. */
import type { AnyInstruction, CallSite } from '../../ir/any-instruction.ts';
import type { Block } from '../../ir/block.ts';
import { ConstantInt } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { type MetadataValue, NO_ATTACHMENTS } from '../../ir/metadata.ts';
import { type Atomic, Flag, Form, type OpcodeInfo, TAIL_KINDS } from '../../ir/opcodes.ts';
import { quote } from '../../ir/strings.ts';
import { addressSpaceOf, type FunctionType, I32, LABEL, VOID } from '../../ir/types.ts';
import { typeOf, type Value } from '../../ir/value.ts';
import { Char, OLD_LABEL } from '../characters.ts';
import { flagsText } from './constants.ts';
import { IncomingEdges, NO_EDGE } from './incoming-edges.ts';
import { Depends, pack, Snippet } from './output.ts';
import { Printer } from './printer.ts';

/** Without its last character, the start of a line that defines nothing. */
const INDENT_AND_SIGIL = pack('\n  %');
const TO = new Snippet(' to ');
const ALIGN = new Snippet(', align ');
const DBG = new Snippet(', !dbg ');
const OPEN_INCOMING = new Snippet('[ ');
const CLOSE_INCOMING = new Snippet(' ]');
const PREDS = new Snippet('; preds = ');
const PREDS_COLUMN = 50;

/** The opcode with its flags, and a space. */
function headText({ name, form }: OpcodeInfo, flags: number, isAtomic: boolean): string {
  if (form === Form.record) return `  #${name}(`;
  if (name === 'landingpad' || name === 'unreachable') return name;
  const tail = flags & TAIL_KINDS ? `${flags & Flag.musttail ? 'must' : flags & Flag.notail ? 'no' : ''}tail ` : '';
  return `${tail}${name}${isAtomic ? ' atomic' : ''}${flagsText(flags)} `;
}

export class InstructionPrinter extends Printer {
  /** Functions in another address space make every call name its own. */
  programAddressSpace = 0;
  /** Two for each opcode: the last that was printed with flags, and without. A head's stamp is its key. */
  private readonly lastHeads = Array<Snippet>(256).fill(TO);
  private readonly heads = new Map<number, Snippet>();
  private readonly edges = new IncomingEdges();
  private readonly masks = new Map<readonly number[], Snippet>();

  /** From behind the opening brace to ahead of the closing one. */
  body(fn: Func): void {
    const { out } = this;
    const { blocks } = fn;
    this.edges.collect(fn);
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index];
      if (index > 0 || block.label !== '') this.label(block, blocks);
      for (let instruction = block.first; instruction !== undefined; instruction = instruction.next)
        this.instruction(instruction);
      out.byte(Char.newline);
    }
  }

  private label(block: Block, blocks: readonly Block[]): void {
    const { out, edges } = this;
    out.byte(Char.newline);
    const start = out.length;
    if (block.label === '' && block.module.dialect.omitsNumbers) out.text(OLD_LABEL);
    if (block.label === '') out.count(block.slot);
    else out.name(block.label);
    out.byte(Char.colon);
    if (block.position === 0) return;
    out.spaces(Math.max(PREDS_COLUMN - (out.length - start), 1));
    const first = edges.firstInto(block);
    if (first === NO_EDGE) return out.text('; No predecessors!');
    out.snippet(PREDS);
    for (let edge = first; edge !== NO_EDGE; edge = edges.nextOf(edge)) {
      if (edge !== first) out.comma();
      this.local(blocks[edges.sourceOf(edge)]);
    }
  }

  private head({ info, flagBits, detail, type }: Instruction): Snippet {
    const isAtomic = detail !== undefined && (info.form === Form.load || info.form === Form.store);
    // No opcode that can be atomic has the lowest flag.
    const key = ((flagBits | (isAtomic ? 1 : 0)) << 8) | (info.id << 1) | (type === VOID ? 0 : 1);
    const slot = (info.id << 1) | (flagBits === 0 ? 0 : 1);
    if (this.lastHeads[slot].stamp === key) return this.lastHeads[slot];
    let head = this.heads.get(key);
    if (!head) {
      head = new Snippet((type === VOID ? '' : ' = ') + headText(info, flagBits, isAtomic), 0, key);
      this.heads.set(key, head);
    }
    return (this.lastHeads[slot] = head);
  }

  /** The typed operands from `from` up to `to`, with commas between them. */
  private list(operands: readonly Value[], from = 0, to = operands.length): void {
    for (let index = from; index < to; index++) {
      if (index > from) this.out.comma();
      this.typed(operands[index]);
    }
  }

  /** On a new line. */
  instruction(instruction: Instruction): void {
    const { out } = this;
    const { operands, type, info } = instruction;
    if (instruction.label === '' && instruction.slot >= 0 && type !== VOID)
      out.countAfter(INDENT_AND_SIGIL, 4, instruction.slot);
    else {
      out.packed(INDENT_AND_SIGIL, 3);
      if (type !== VOID) this.local(instruction);
    }
    out.snippet(this.head(instruction));
    switch (info.form) {
      case Form.compare:
      case Form.binary:
        if (info.form === Form.compare) out.word(instruction.detail as string);
        this.typed(operands[0]);
        out.comma();
        this.value(operands[1]);
        break;
      case Form.call:
        this.call(instruction as AnyInstruction);
        break;
      case Form.cast:
        this.typed(operands[0]);
        out.snippet(TO);
        this.type(type);
        break;
      case Form.plain:
      case Form.br:
        this.list(operands);
        break;
      case Form.phi:
        this.phi(instruction);
        break;
      case Form.shuffle:
        this.list(operands);
        out.snippet(this.mask(instruction));
        break;
      case Form.gep:
      case Form.load:
        this.type(instruction.auxType ?? type);
        out.comma();
        this.list(operands);
        this.memoryDetails(instruction);
        break;
      case Form.store:
        this.list(operands);
        this.memoryDetails(instruction);
        break;
      case Form.ret:
        if (operands.length) this.typed(operands[0]);
        else out.text('void');
        break;
      case Form.record:
        return this.record(instruction);
      default:
        this.rare(instruction);
    }
    if (instruction.location !== undefined) {
      out.snippet(DBG);
      this.metadata(instruction.location);
    }
    if (instruction.attached !== NO_ATTACHMENTS) this.attachments(instruction.attached, ', ');
  }

  private memoryDetails({ detail, alignment }: Instruction): void {
    const { out } = this;
    if (detail !== undefined) this.atomic(detail as Atomic);
    if (alignment === 0) return;
    out.snippet(ALIGN);
    if (alignment < 2 ** 31) out.count(alignment);
    else out.text(String(alignment));
  }

  private atomic({ scope, ordering, failureOrdering }: Atomic): void {
    const { out } = this;
    if (scope !== '') {
      out.text(' syncscope(');
      out.quoted(scope);
      out.byte(Char.closeParen);
    }
    out.byte(Char.space);
    out.word(ordering);
    if (failureOrdering === undefined) out.unwrite();
    else out.text(failureOrdering);
  }

  private phi({ type, operands, detail }: Instruction): void {
    const { out } = this;
    this.typeAndSpace(type);
    for (let index = 0; index < operands.length; index++) {
      if (index) out.comma();
      out.snippet(OPEN_INCOMING);
      this.value(operands[index]);
      out.comma();
      this.local((detail as Block[])[index]);
      out.snippet(CLOSE_INCOMING);
    }
  }

  private mask({ detail, type }: Instruction): Snippet {
    const mask = detail as readonly number[];
    const known = this.masks.get(mask);
    if (known?.stamp === this.usesPoisonMasks) return known;
    const nothing = this.usesPoisonMasks ? 'poison' : 'undef';
    let lanes = `<${mask.map((lane) => `i32 ${lane < 0 ? nothing : lane}`).join(', ')}>`;
    if (mask.every((lane) => lane === mask[0] && lane <= 0)) lanes = mask[0] ? nothing : 'zeroinitializer';
    const scale = type.kind === 'vector' && type.scalable ? 'vscale x ' : '';
    const snippet = new Snippet(
      `, <${scale}${mask.length} x i32> ${lanes}`,
      mask.includes(-1) ? Depends.onMaskStyle : 0,
      this.usesPoisonMasks,
    );
    this.masks.set(mask, snippet);
    return snippet;
  }

  private call(call: AnyInstruction): void {
    const { out } = this;
    const { operands } = call;
    const site = call.detail as CallSite;
    const callee = operands[operands.length - 1];
    const { attributes } = site;
    const signature = call.auxType as FunctionType;
    out.word(site.callingConv);
    this.attributes(attributes.result);
    const space = addressSpaceOf(typeOf(callee));
    if (space !== 0 || this.programAddressSpace !== 0) out.text(`addrspace(${space}) `);
    this.typeAndSpace(signature.variadic ? signature : signature.result);
    this.value(callee);
    out.byte(Char.openParen);
    const count = operands.length - site.trailing;
    for (let index = 0; index < count; index++) {
      if (index) out.comma();
      this.typeAndSpace(typeOf(operands[index]));
      if (index < attributes.params.length) this.attributes(attributes.params[index]);
      this.value(operands[index]);
    }
    if (call.flagBits & Flag.musttail && call.func?.functionType.variadic) out.text(count ? ', ...' : '...');
    out.byte(Char.closeParen);
    this.group(attributes.fn);
    if (site.trailing > 1 || site.bundles.length) this.bundlesAndTargets(call);
  }

  private bundlesAndTargets({ bundles, successors, opcode }: AnyInstruction): void {
    const { out } = this;
    bundles.forEach(({ tag, inputs }, index) => {
      out.text(`${index ? ',' : ' ['} ${quote(tag)}(`);
      this.list(inputs);
      out.text(index + 1 < bundles.length ? ')' : ') ]');
    });
    if (!successors.length) return;
    out.text('\n          to ');
    this.typed(successors[0]);
    out.text(opcode === 'invoke' ? ' unwind ' : ' [');
    this.list(successors, 1);
    if (opcode === 'callbr') out.byte(Char.closeBracket);
  }

  private record({ operands, location }: Instruction): void {
    for (let index = 0; index < operands.length; index++) {
      this.metadataOperand((operands[index] as MetadataValue).metadata);
      this.out.comma();
    }
    this.metadata(location);
    this.out.byte(Char.closeParen);
  }

  private alloca(alloca: Instruction): void {
    const [count] = alloca.operands;
    this.type(alloca.auxType!);
    if (!(count instanceof ConstantInt && count.number === 1 && count.type === I32)) {
      this.out.comma();
      this.typed(count);
    }
    this.memoryDetails(alloca);
    if (addressSpaceOf(alloca.type)) this.out.text(`, addrspace(${addressSpaceOf(alloca.type)})`);
  }

  private rare(instruction: Instruction): void {
    const { out } = this;
    const { operands, detail, opcode } = instruction;
    switch (opcode) {
      case 'alloca':
        return this.alloca(instruction);
      case 'extractvalue':
      case 'insertvalue':
        this.list(operands);
        return out.text(`, ${(detail as number[]).join(', ')}`);
      case 'switch':
        this.list(operands, 0, 2);
        out.text(' [');
        for (let index = 2; index < operands.length; index += 2) {
          out.text('\n    ');
          this.list(operands, index, index + 2);
        }
        return out.text('\n  ]');
      case 'atomicrmw':
      case 'cmpxchg':
      case 'fence':
        if (opcode === 'atomicrmw') out.word((detail as Atomic).operation!);
        if (opcode === 'fence') out.unwrite();
        this.list(operands);
        return this.memoryDetails(instruction);
      case 'indirectbr':
        this.typed(operands[0]);
        out.text(', [');
        this.list(operands, 1);
        return out.text(']');
      case 'va_arg':
        this.typed(operands[0]);
        out.comma();
        return this.type(instruction.type);
      default:
        return this.exceptionHandling(instruction);
    }
  }

  private exceptionHandling({ opcode, operands, type, flagBits, detail }: Instruction): void {
    const { out } = this;
    if (opcode === 'landingpad') {
      out.byte(Char.space);
      this.type(type);
      if (flagBits & Flag.cleanup) out.text('\n          cleanup');
      for (const clause of operands) {
        out.text(`\n          ${clause.type.kind === 'array' ? 'filter' : 'catch'} `);
        this.typed(clause);
      }
      return;
    }
    const isReturn = opcode === 'catchret' || opcode === 'cleanupret';
    const unwinds = opcode === 'cleanupret' ? operands.at(-1)!.type === LABEL : detail === true;
    out.text(isReturn ? 'from ' : 'within ');
    this.value(operands[0]);
    if (opcode === 'catchret') {
      out.snippet(TO);
      return this.typed(operands[1]);
    }
    if (!isReturn) {
      out.text(' [');
      this.list(operands, 1, operands.length - Number(unwinds));
      out.byte(Char.closeBracket);
    }
    if (opcode === 'catchpad' || opcode === 'cleanuppad') return;
    out.text(unwinds ? ' unwind ' : ' unwind to caller');
    if (unwinds) this.typed(operands.at(-1)!);
  }
}
