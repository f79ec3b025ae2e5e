/** Prints global variables, aliases and functions. */
import { attributeText } from '../../ir/attributes.ts';
import { ConstantExpr } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import { type GlobalAlias, type GlobalValue, type GlobalVariable, SANITIZER_MARKERS } from '../../ir/globals.ts';
import { quote, quoteName } from '../../ir/strings.ts';
import { Char } from '../characters.ts';
import { numberLocals } from './constants.ts';
import { InstructionPrinter } from './instructions.ts';
import { COMMA } from './printer.ts';

const word = (text: string | false): string => (text ? `${text} ` : '');

function linkageText({ linkage, dsoLocal, visibility, dllStorage, hasLocalLinkage }: GlobalValue): string {
  const isLocalAnyway = hasLocalLinkage || (visibility !== '' && linkage !== 'extern_weak');
  return (
    word(linkage !== 'external' && linkage) +
    word(dsoLocal && !isLocalAnyway && 'dso_local') +
    word(visibility) +
    word(dllStorage)
  );
}

function storageText({ threadLocal, unnamedAddr }: GlobalValue): string {
  return (
    word(threadLocal && (threadLocal === 'generaldynamic' ? 'thread_local' : `thread_local(${threadLocal})`)) +
    word(unnamedAddr)
  );
}

/** `between` stands between the partition and the comdat. */
function placementText(
  { name, section, partition, comdat, align }: GlobalValue,
  separator: string,
  between: readonly string[] = [],
): string {
  const parts = [
    section && `section ${quote(section)}`,
    partition && `partition ${quote(partition)}`,
    ...between,
    comdat && (comdat.name === name ? 'comdat' : `comdat($${quoteName(comdat.name)})`),
    align && `align ${align}`,
  ];
  return parts.reduce<string>((text, part) => (part ? text + separator + part : text), '');
}

export class GlobalPrinter extends InstructionPrinter {
  /** Sets the slots of a function's unnamed values. */
  numberLocals = numberLocals;

  variable(variable: GlobalVariable): void {
    const { out } = this;
    const { initializer, addressSpace, codeModel } = variable;
    this.constant(variable);
    out.text(
      ` = ${word(!initializer && variable.linkage === 'external' && 'external')}${linkageText(variable)}${storageText(variable)}`,
    );
    out.text(
      word(addressSpace !== 0 && `addrspace(${addressSpace})`) +
        word(variable.externallyInitialized && 'externally_initialized'),
    );
    out.text(variable.isConstant ? 'constant ' : 'global ');
    if (initializer) this.typed(initializer);
    else this.type(variable.valueType);
    const sanitizers = SANITIZER_MARKERS.filter((marker) => variable.sanitizers.includes(marker));
    out.text(placementText(variable, ', ', [codeModel && `code_model ${quote(codeModel)}`, ...sanitizers]));
    this.attachments(variable.attachments, ', ');
    this.group(variable.attributes);
    out.byte(Char.newline);
  }

  alias(alias: GlobalAlias): void {
    const { out } = this;
    this.constant(alias);
    out.text(` = ${linkageText(alias)}${storageText(alias)}${alias.keyword} `);
    this.type(alias.valueType);
    out.snippet(COMMA);
    if (alias.target instanceof ConstantExpr) this.constant(alias.target);
    else this.typed(alias.target);
    out.text(placementText(alias, ', '));
    this.attachments(alias.attachments, ', ');
    out.byte(Char.newline);
  }

  func(fn: Func): void {
    const { out } = this;
    const { attributes, isDeclaration } = fn;
    if (!isDeclaration) this.numberLocals(fn);
    const listed = attributes.fn.items.filter(({ form }) => form !== 'string');
    if (listed.length) out.text(`; Function Attrs: ${listed.map((attribute) => attributeText(attribute)).join(' ')}\n`);
    if (fn.isUnknownIntrinsic && fn.isIntrinsic) out.text('; Unknown intrinsic\n');
    out.text(isDeclaration ? 'declare' : 'define');
    if (isDeclaration) this.attachments(fn.attachments, ' ');
    out.text(` ${linkageText(fn)}${word(fn.callingConv)}`);
    this.attributes(attributes.result);
    this.typeAndSpace(fn.returnType);
    this.constant(fn);
    this.parameters(fn);
    if (fn.unnamedAddr) out.text(` ${fn.unnamedAddr}`);
    if (fn.addressSpace || this.programAddressSpace) out.text(` addrspace(${fn.addressSpace})`);
    this.group(attributes.fn);
    out.text(placementText(fn, ' ') + (fn.gc && ` gc ${quote(fn.gc)}`));
    for (const data of ['prefix', 'prologue', 'personality'] as const) {
      if (!fn[data]) continue;
      out.text(` ${data} `);
      this.typed(fn[data]);
    }
    if (isDeclaration) return out.byte(Char.newline);
    this.attachments(fn.attachments, ' ');
    out.text(' {');
    this.body(fn);
    out.text('}\n');
  }

  private parameters(fn: Func): void {
    const { out } = this;
    const { params, variadic } = fn.functionType;
    const { attributes, isDeclaration } = fn;
    out.byte(Char.openParen);
    params.forEach((type, index) => {
      if (index) out.snippet(COMMA);
      this.typeAndSpace(type);
      this.attributes(attributes.param(index));
      if (isDeclaration) return out.unwrite();
      const arg = fn.args[index];
      if (!arg.name && fn.parent?.dialect.omitsNumbers) return out.unwrite();
      this.local(arg);
    });
    if (variadic) out.text(params.length ? ', ...' : '...');
    out.byte(Char.closeParen);
  }
}
