/** `UserSemantic` decorations as the annotations that clang makes of `__attribute__((annotate))`. */
import {
  aggregate,
  arrayType,
  type Builder,
  type Constant,
  constantExpr,
  cString,
  declareIntrinsic,
  type GlobalValue,
  I32,
  type Module,
  poison,
  PTR,
  structType,
  type Value,
  VOID,
} from 'passmill';

/** The file, the line and the arguments, which SPIR-V does not keep. */
const UNKNOWN_ORIGIN = [poison(PTR), poison(I32), poison(PTR)];
const ENTRY = structType([PTR, PTR, PTR, I32, PTR]);

export class Annotations {
  private readonly texts = new Map<string, Constant>();
  private readonly entries: Constant[] = [];

  constructor(private readonly module: Module) {}

  /** Returns the pointer that later instructions use. */
  addToPointer(b: Builder, pointer: Value, text: string): Value {
    const args = [pointer, this.texts.get(text) ?? this.addText(text), ...UNKNOWN_ORIGIN];
    const isVariable = (pointer.is('bitcast', 'addrspacecast') ? pointer.source : pointer).is('alloca');
    const params = args.map(({ type }) => type);
    const call = b.call(
      declareIntrinsic(
        this.module,
        isVariable ? 'var.annotation' : 'ptr.annotation',
        isVariable ? VOID : pointer.type,
        params,
        [pointer.type, PTR],
      ),
      args,
    );
    return isVariable ? pointer : call;
  }

  addToGlobal(global: GlobalValue, text: string): void {
    this.entries.push(
      aggregate(ENTRY, [constantExpr('addrspacecast', PTR, [global]), this.addText(text), ...UNKNOWN_ORIGIN]),
    );
  }

  finish(): void {
    if (!this.entries.length) return;
    const initializer = aggregate(arrayType(ENTRY, this.entries.length), this.entries);
    this.module.addVariable('llvm.global.annotations', initializer.type, {
      initializer,
      linkage: 'appending',
    }).section = 'llvm.metadata';
  }

  private addText(text: string): Constant {
    const initializer = cString(text);
    const variable = this.module.addVariable('', initializer.type, {
      initializer,
      linkage: 'private',
      isConstant: true,
    });
    this.texts.set(text, Object.assign(variable, { unnamedAddr: 'unnamed_addr', section: 'llvm.metadata' }));
    return variable;
  }
}
