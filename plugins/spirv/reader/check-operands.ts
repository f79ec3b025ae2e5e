/** What the reader takes for granted of an instruction. The rest is left to the verifier of the IR. */
import { Op } from '../../../passes/spirv/enums.generated.ts';
import { type Entry, instructions } from '../../../passes/spirv/grammar.ts';
import { type Definitions, SpirvError, type SpirvInst } from '../module.ts';
import { looseSignatureOf, type Signature, signatureFault, signatureOf } from '../signatures/check.ts';

/** The instructions that are taken apart or expanded, for which all the rules must hold. */
const EXPANDED =
  /^(Composite|Vector|Matrix|OuterProduct|Transpose|[SF]Mod|IAddCarry|ISubBorrow|BitCount|BitReverse|Shift|SNegate|ExpectKHR|Assume)/;
/** Those that are one instruction of LLVM's, which takes more than SPIR-V does. Older writers made use of that. */
const DIRECT =
  /^(I(Add|Sub|Mul)$|Bitwise(Or|Xor|And)|Logical|Not$|Select$|I(Not)?Equal|[US](Greater|Less)Than|Bitcast|Convert(PtrToU|UToPtr)|Undef|SizeOf)/;
const KERNEL = { isKernel: true, pointerBits: 64 };

function check(signature: Signature | undefined, inst: SpirvInst, definitions: Definitions): void {
  const fault = signature && signatureFault(signature, inst, definitions, KERNEL);
  if (fault) throw new SpirvError(fault);
}

export class OperandChecker {
  private readonly signatures = new Map<Op, Signature | undefined>();

  constructor(private readonly definitions: Definitions) {}

  check(inst: SpirvInst): void {
    if (!this.signatures.has(inst.op)) {
      const entry = instructions.get(inst.op)!;
      const isLeft = DIRECT.test(entry.name) || entry.category === 'Control-Flow';
      this.signatures.set(
        inst.op,
        isLeft ? undefined : (EXPANDED.test(entry.name) ? signatureOf : looseSignatureOf)(entry),
      );
    }
    check(this.signatures.get(inst.op), inst, this.definitions);
  }

  checkExtended(inst: SpirvInst, entry: Entry, set: string): void {
    check(looseSignatureOf(entry, set), { ...inst, operands: inst.operands.slice(2) }, this.definitions);
  }
}
