/** Prints global variables, aliases and functions. */
import { type AttributeSet, attributeText } from '../../ir/attributes.ts';
import { ConstantExpr } from '../../ir/constants.ts';
import { type Func, FUNCTION_DATA } from '../../ir/function.ts';
import { type GlobalAlias, type GlobalValue, type GlobalVariable, SANITIZER_MARKERS } from '../../ir/globals.ts';
import { quote, quoteName } from '../../ir/strings.ts';
import { Char } from '../characters.ts';
import { numberLocals } from './constants.ts';
import { InstructionPrinter } from './instructions.ts';
import { Snippet } from './output.ts';

export class GlobalPrinter extends InstructionPrinter {
  /** Sets the slots of a function's unnamed values. */
  numberLocals = numberLocals;
  private readonly attributeComments = new Map<AttributeSet, Snippet>();

  private linkage({ properties: { linkage, dsoLocal, visibility, dllStorage }, hasLocalLinkage }: GlobalValue): void {
    const { out } = this;
    const isLocalAnyway = hasLocalLinkage || (visibility !== '' && linkage !== 'extern_weak');
    if (linkage !== 'external') out.word(linkage);
    if (dsoLocal && !isLocalAnyway) out.word('dso_local');
    out.word(visibility);
    out.word(dllStorage);
  }

  private storage({ properties: { threadLocal, unnamedAddr } }: GlobalValue): void {
    if (threadLocal) this.out.word(threadLocal === 'generaldynamic' ? 'thread_local' : `thread_local(${threadLocal})`);
    this.out.word(unnamedAddr);
  }

  private placement({ label, properties }: GlobalValue, separator: string): void {
    const { out } = this;
    const { section, partition, codeModel, sanitizers, comdat, align } = properties;
    if (section) out.text(`${separator}section ${quote(section)}`);
    if (partition) out.text(`${separator}partition ${quote(partition)}`);
    if (codeModel) out.text(`${separator}code_model ${quote(codeModel)}`);
    if (sanitizers.length)
      for (const marker of SANITIZER_MARKERS) if (sanitizers.includes(marker)) out.text(separator + marker);
    if (comdat) out.text(separator + (comdat.name === label ? 'comdat' : `comdat($${quoteName(comdat.name)})`));
    if (align) out.text(`${separator}align ${align}`);
  }

  /** Most globals are named only where they are defined, so this keeps no snippet. */
  private definedName(global: GlobalValue): void {
    if (global.label === '') return this.constant(global);
    this.out.byte(Char.at);
    this.out.name(global.label);
  }

  variable(variable: GlobalVariable): void {
    const { out } = this;
    const { initializer, addressSpace, properties } = variable;
    this.definedName(variable);
    out.text(!initializer && properties.linkage === 'external' ? ' = external ' : ' = ');
    this.linkage(variable);
    this.storage(variable);
    if (addressSpace) out.word(`addrspace(${addressSpace})`);
    if (properties.externallyInitialized) out.word('externally_initialized');
    out.word(properties.isConstant ? 'constant' : 'global');
    if (initializer) this.typed(initializer);
    else this.type(variable.valueType);
    this.placement(variable, ', ');
    this.attachments(variable.attachments, ', ');
    this.group(variable.attributes);
    out.byte(Char.newline);
  }

  alias(alias: GlobalAlias): void {
    const { out } = this;
    this.definedName(alias);
    out.text(' = ');
    this.linkage(alias);
    this.storage(alias);
    out.word(alias.keyword);
    this.type(alias.valueType);
    out.comma();
    if (alias.target instanceof ConstantExpr) this.constant(alias.target);
    else this.typed(alias.target);
    this.placement(alias, ', ');
    this.attachments(alias.attachments, ', ');
    out.byte(Char.newline);
  }

  private attributeComment(set: AttributeSet): Snippet {
    let comment = this.attributeComments.get(set);
    if (!comment) {
      const listed = set.items.filter(({ form }) => form !== 'string').map((attribute) => attributeText(attribute));
      this.attributeComments.set(
        set,
        (comment = new Snippet(listed.length ? `; Function Attrs: ${listed.join(' ')}\n` : '')),
      );
    }
    return comment;
  }

  func(fn: Func): void {
    const { out } = this;
    const { properties, isDeclaration, addressSpace } = fn;
    const { attributes, unnamedAddr, gc } = properties;
    if (!isDeclaration) this.numberLocals(fn);
    out.snippet(this.attributeComment(attributes.fn));
    if (properties.isUnknownIntrinsic && fn.isIntrinsic) out.text('; Unknown intrinsic\n');
    out.text(isDeclaration ? 'declare' : 'define');
    if (isDeclaration) this.attachments(fn.attachments, ' ');
    out.byte(Char.space);
    this.linkage(fn);
    out.word(properties.callingConv);
    this.attributes(attributes.result);
    this.typeAndSpace(fn.returnType);
    this.definedName(fn);
    this.parameters(fn);
    if (unnamedAddr) {
      out.byte(Char.space);
      out.text(unnamedAddr);
    }
    if (addressSpace || this.programAddressSpace) out.text(` addrspace(${addressSpace})`);
    this.group(attributes.fn);
    this.placement(fn, ' ');
    if (gc) out.text(` gc ${quote(gc)}`);
    if (fn.operands.length) this.functionData(fn);
    if (isDeclaration) return out.byte(Char.newline);
    this.attachments(fn.attachments, ' ');
    out.text(' {');
    this.body(fn);
    out.text('}\n');
  }

  private functionData(fn: Func): void {
    for (const data of FUNCTION_DATA) {
      if (!fn[data]) continue;
      this.out.text(` ${data} `);
      this.typed(fn[data]);
    }
  }

  private parameters(fn: Func): void {
    const { out } = this;
    const { params, variadic } = fn.functionType;
    const { attributes, isDeclaration } = fn;
    out.byte(Char.openParen);
    for (let index = 0; index < params.length; index++) {
      if (index) out.comma();
      this.typeAndSpace(params[index]);
      this.attributes(attributes.param(index));
      if (isDeclaration || (fn.args[index].label === '' && fn.parent?.dialect.omitsNumbers)) out.unwrite();
      else this.local(fn.args[index]);
    }
    if (variadic) out.text(params.length ? ', ...' : '...');
    out.byte(Char.closeParen);
  }
}
