/** Reads one instruction. It works out the result type; the verifier checks that the operands fit. */
import { type AnyInstruction, makeRead, operandList } from '../../ir/any-instruction.ts';
import type { Block } from '../../ir/block.ts';
import { type Constant, ConstantInt, int, Undef } from '../../ir/constants.ts';
import { MetadataValue } from '../../ir/metadata.ts';
import {
  type Atomic,
  ATOMIC_OPERATIONS,
  ATOMIC_ORDERINGS,
  type AtomicOperation,
  type AtomicOrdering,
  Form,
  type OpcodeInfo,
} from '../../ir/opcodes.ts';
import { compareType, gepType } from '../../ir/result-types.ts';
import {
  I1,
  I32,
  isSized,
  LABEL,
  nestedMemberType,
  structType,
  TOKEN,
  type Type,
  VOID,
  withScalar,
} from '../../ir/types.ts';
import { typeOf, type Value } from '../../ir/value.ts';
import { Char } from '../characters.ts';
import { readAlignment } from './attributes.ts';
import { readCall } from './calls.ts';
import { readConstant, readFlags, readPredicate } from './constants.ts';
import { Token } from './lexer.ts';
import type { Locals } from './locals.ts';
import { readMetadata, readNode } from './metadata.ts';
import type { Parser } from './parser.ts';
import { readAddressSpace, readType, readValueType } from './types.ts';

function nextOperand(p: Parser, locals: Locals): Value {
  p.expect(Char.comma);
  return locals.readTyped();
}

/** Takes a comma, unless it is the one that starts the attachments. */
function acceptComma(p: Parser): boolean {
  if (p.token !== Char.comma) return false;
  const { start } = p;
  p.next();
  if (!p.at(Token.metadataName)) return true;
  p.position = start;
  p.next();
  return false;
}

/** Reads what follows the opcode. */
export function readInstruction(p: Parser, locals: Locals, info: OpcodeInfo): AnyInstruction {
  const { form } = info;
  if (form === Form.call) return readCall(p, locals, info, 0);
  if (form === Form.load || form === Form.store || form === Form.atomic) return readMemoryAccess(p, locals, info);
  const flags = readFlags(p, info);
  switch (form) {
    case Form.binary: {
      const type = readType(p);
      const left = locals.readValue(type);
      p.expect(Char.comma);
      return makeRead(info, type, [left, locals.readValue(type)], flags);
    }
    case Form.plain:
      return readPlain(p, locals, info, flags);
    case Form.cast: {
      const source = locals.readTyped();
      p.expectKeyword('to');
      return makeRead(info, readValueType(p), [source], flags);
    }
    case Form.compare: {
      const predicate = readPredicate(p, info);
      const type = readType(p);
      const left = locals.readValue(type);
      p.expect(Char.comma);
      return makeRead(info, compareType(type), [left, locals.readValue(type)], flags, predicate);
    }
    case Form.br: {
      const first = locals.readTyped();
      return makeRead(
        info,
        VOID,
        typeOf(first) === LABEL ? [first] : [first, nextOperand(p, locals), nextOperand(p, locals)],
        0,
      );
    }
    case Form.phi:
      return readPhi(p, locals, info, flags);
    case Form.shuffle:
      return readShuffle(p, locals, info);
    case Form.gep:
      return readGep(p, locals, info, flags);
    case Form.ret: {
      const type = readType(p);
      return makeRead(info, VOID, type === VOID ? [] : [locals.readValue(type)], 0);
    }
    case Form.alloca:
      return readAlloca(p, locals, info, flags);
    case Form.member:
      return readMember(p, locals, info);
    case Form.switch: {
      const operands = [locals.readTyped(), nextOperand(p, locals)];
      p.expect(Char.openBracket);
      while (!p.accept(Char.closeBracket)) operands.push(locals.readTyped(), nextOperand(p, locals));
      return makeRead(info, VOID, operands, 0);
    }
    default:
      return readRare(p, locals, info, flags);
  }
}

function readPlain(p: Parser, locals: Locals, info: OpcodeInfo, flags: number): AnyInstruction {
  const { name } = info;
  if (name === 'unreachable') return makeRead(info, VOID, [], 0);
  const type = readType(p);
  const first = locals.readValue(type);
  if (name === 'extractelement') return makeRead(info, type.scalar, [first, nextOperand(p, locals)], 0);
  if (name !== 'select' && name !== 'insertelement')
    return makeRead(info, name === 'resume' ? VOID : type, [first], flags);
  const second = nextOperand(p, locals);
  return makeRead(info, name === 'select' ? typeOf(second) : type, [first, second, nextOperand(p, locals)], flags);
}

function readPhi(p: Parser, locals: Locals, info: OpcodeInfo, flags: number): AnyInstruction {
  const type = readValueType(p);
  const values: Value[] = [];
  const blocks: Block[] = [];
  if (p.token === Char.openBracket) {
    do {
      p.expect(Char.openBracket);
      values.push(locals.readValue(type));
      p.expect(Char.comma);
      blocks.push(locals.readValue(LABEL) as Block);
      p.expect(Char.closeBracket);
    } while (acceptComma(p));
  }
  return makeRead(info, type, values, flags, blocks);
}

function readShuffle(p: Parser, locals: Locals, info: OpcodeInfo): AnyInstruction {
  const left = locals.readTyped();
  const right = nextOperand(p, locals);
  p.expect(Char.comma);
  const { start } = p;
  const maskType = readType(p);
  if (left.type.kind !== 'vector' || maskType.kind !== 'vector' || maskType.element !== I32)
    p.fail('a shuffle takes two vectors and a constant mask of i32', start);
  const constant = readConstant(p, maskType);
  let mask = p.masks.get(constant);
  if (!mask)
    p.masks.set(
      constant,
      (mask = Array.from({ length: maskType.length }, (_, lane) => maskLane(p, constant.member(lane), start))),
    );
  return makeRead(info, withScalar(maskType, left.type.element), [left, right], 0, mask);
}

function maskLane(p: Parser, lane: Constant | undefined, offset: number): number {
  if (lane instanceof ConstantInt) return lane.number;
  if (!(lane instanceof Undef)) p.fail('a mask holds only integers, undef and poison', offset);
  if (lane.isPoison) p.module.dialect.require(17);
  return -1;
}

function readGep(p: Parser, locals: Locals, info: OpcodeInfo, flags: number): AnyInstruction {
  const { start } = p;
  const sourceType = readType(p);
  const base = nextOperand(p, locals);
  const operands = acceptComma(p) ? [base, locals.readTyped()] : [base];
  while (acceptComma(p)) operands.push(locals.readTyped());
  const type = gepType(sourceType, operands) ?? p.fail(`these operands cannot index into ${sourceType}`, start);
  return makeRead(info, type, operands, flags, undefined, sourceType);
}

function readMember(p: Parser, locals: Locals, info: OpcodeInfo): AnyInstruction {
  const { start } = p;
  const operands = [locals.readTyped()];
  if (info.name === 'insertvalue') operands.push(nextOperand(p, locals));
  p.expect(Char.comma);
  const path = [p.readCount()];
  while (acceptComma(p)) path.push(p.readCount());
  const { type } = operands[0];
  const member = nestedMemberType(type, path) ?? p.fail(`${type} has no member ${path.join(', ')}`, start);
  return makeRead(info, operands.length === 1 ? member : type, operands, 0, path);
}

function readAlloca(p: Parser, locals: Locals, info: OpcodeInfo, flags: number): AnyInstruction {
  const allocatedType = readValueType(p);
  let [count, align, space] = [int(I32, 1) as Value, 0, 0];
  while (acceptComma(p)) {
    if (p.acceptKeyword('align')) align = readAlignment(p);
    else if (p.keyword === 'addrspace') space = readAddressSpace(p);
    else count = locals.readTyped();
  }
  const alloca = makeRead(info, p.module.pointerTo(allocatedType, space), [count], flags, undefined, allocatedType);
  alloca.alignment =
    align || (fillsAlignment(p, allocatedType) ? p.module.dataLayout.preferredAlign(allocatedType) : 0);
  return alloca;
}

const fillsAlignment = (p: Parser, type: Type): boolean => p.fillsAlignments && isSized(type);

const readOrdering = (p: Parser): AtomicOrdering => p.expectOneOf(ATOMIC_ORDERINGS, 'an atomic ordering');

function readAtomic(p: Parser, info: OpcodeInfo, operation?: AtomicOperation): Atomic {
  // Until LLVM 5 the one scope was a keyword.
  const scope = p.acceptKeyword('syncscope')
    ? p.inParentheses(() => p.readString())
    : p.acceptKeyword('singlethread')
      ? 'singlethread'
      : '';
  const ordering = readOrdering(p);
  if (info.name === 'cmpxchg') return { ordering, scope, failureOrdering: readOrdering(p) };
  return operation ? { ordering, scope, operation } : { ordering, scope };
}

function readMemoryAccess(p: Parser, locals: Locals, info: OpcodeInfo): AnyInstruction {
  const { name } = info;
  if (name === 'fence') return makeRead(info, VOID, [], 0, readAtomic(p, info));
  const isAtomic = info.form === Form.atomic || p.acceptKeyword('atomic');
  const flags = readFlags(p, info);
  const operation = name === 'atomicrmw' ? p.expectOneOf(ATOMIC_OPERATIONS, 'an atomic operation') : undefined;
  let accessed = name === 'load' ? readValueType(p) : undefined;
  const operands = accessed ? [nextOperand(p, locals)] : [locals.readTyped(), nextOperand(p, locals)];
  if (name === 'cmpxchg') operands.push(nextOperand(p, locals));
  accessed ??= typeOf(operands[name === 'store' ? 0 : 1]);
  const atomic = isAtomic ? readAtomic(p, info, operation) : undefined;
  const access = makeRead(
    info,
    name === 'store' ? VOID : name === 'cmpxchg' ? structType([accessed, I1]) : accessed,
    operands,
    flags,
    atomic,
  );
  if (acceptComma(p)) {
    p.expectKeyword('align');
    access.alignment = readAlignment(p);
  } else if (fillsAlignment(p, accessed)) {
    const layout = p.module.dataLayout;
    access.alignment =
      info.form === Form.atomic
        ? 2 ** Math.ceil(Math.log2(layout.storeSize(accessed) || 1))
        : layout.abiAlign(accessed);
  }
  return access;
}

/** `#dbg_value(i32 %x, !1, !DIExpression(), !2)`. The last operand is the record's location. */
export function readRecord(p: Parser, locals: Locals, info: OpcodeInfo): AnyInstruction {
  const operands = operandList<Value>(info.name === 'dbg_label' ? 1 : info.name === 'dbg_assign' ? 6 : 3, locals.fn);
  p.expect(Char.openParen);
  for (let index = 0; index < operands.length; index++) {
    operands[index] = new MetadataValue(readMetadata(p, locals));
    p.expect(Char.comma);
  }
  const record = makeRead(info, VOID, operands, 0);
  record.location = readNode(p);
  p.expect(Char.closeParen);
  return record;
}

function readBracketed(p: Parser, locals: Locals, first: Value): Value[] {
  p.expect(Char.openBracket);
  return [first, ...p.readList(Char.closeBracket, () => locals.readTyped())];
}

/** `unwind to caller` or `unwind label %x` */
function readUnwind(p: Parser, locals: Locals): Block[] {
  p.expectKeyword('unwind');
  if (!p.acceptKeyword('to')) return [locals.readBlock()];
  p.expectKeyword('caller');
  return [];
}

function readRare(p: Parser, locals: Locals, info: OpcodeInfo, flags: number): AnyInstruction {
  const token = (keyword: string): Value => (p.expectKeyword(keyword), locals.readValue(TOKEN));
  switch (info.name) {
    case 'indirectbr': {
      const address = locals.readTyped();
      p.expect(Char.comma);
      return makeRead(info, VOID, readBracketed(p, locals, address), 0);
    }
    case 'va_arg': {
      const list = locals.readTyped();
      p.expect(Char.comma);
      return makeRead(info, readValueType(p), [list], 0);
    }
    case 'landingpad': {
      const type = readValueType(p);
      const cleanup = flags | readFlags(p, info);
      const clauses: Value[] = [];
      while (p.acceptOneOf(['catch', 'filter'])) clauses.push(locals.readTyped());
      return makeRead(info, type, clauses, cleanup);
    }
    case 'catchpad':
    case 'cleanuppad':
      return makeRead(info, TOKEN, readBracketed(p, locals, token('within')), 0);
    case 'catchret':
      return makeRead(info, VOID, [token('from'), (p.expectKeyword('to'), locals.readBlock())], 0);
    case 'cleanupret':
      return makeRead(info, VOID, [token('from'), ...readUnwind(p, locals)], 0);
    case 'catchswitch': {
      const operands = readBracketed(p, locals, token('within'));
      const unwind = readUnwind(p, locals);
      return makeRead(info, TOKEN, [...operands, ...unwind], 0, unwind.length > 0);
    }
    default:
      return p.fail(`a debug record is written #${info.name}(...)`);
  }
}
