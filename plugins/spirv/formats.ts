/** SPIR-V as an input and output format, in its three forms. */
import {
  bytesToText,
  type Format,
  type Module,
  option,
  options,
  type Session,
  type Source,
  textToBytes,
  UserError,
} from 'passmill';
import { BuiltinOptions, raiseBuiltins } from '../../passes/opencl/from-spirv.ts';
import { IntrinsicOptions } from '../../passes/opencl/intrinsics.ts';
import { KernelOptions } from '../../passes/opencl/kernels.ts';
import { OPENCL_LOWERING } from '../../passes/opencl/pipeline.ts';
import { Op } from '../../passes/spirv/enums.generated.ts';
import { versionName } from '../../passes/spirv/grammar.ts';
import { isKnownExtension, SpirvTarget, TargetOptions } from '../../passes/spirv/target.ts';
import { readAssembly, writeAssembly } from './assembly.ts';
import { isSpirvBinary, readBinary, writeBinary } from './binary.ts';
import { checkModule } from './checks.ts';
import { decodeString, SpirvError, type SpirvModule } from './module.ts';
import { type ReadOptions, readSpirv } from './reader/module-reader.ts';
import { parseSpecConstants } from './spec-constants.ts';
import { isWordText, readWordText, writeWordText } from './word-text.ts';
import { openclSpirv, TranslatorOptions } from './writer/opencl-environment.ts';

const ReaderOptions = options({
  specConstants: option.repeated(
    'spec-const',
    'Give specialization constants values, as in "1:i32:8 2:f32:0.5"',
    'ID:TYPE:VALUE',
  ),
  usesDefaults: option.switch('spec-const-defaults', 'Give the other specialization constants their default values'),
  namesArguments: option.switch('spirv-gen-kernel-arg-name-md', 'Give kernels that are read !kernel_arg_name'),
});

/** One of the forms that a SPIR-V module is stored in. */
export interface Form extends Pick<Format, 'name' | 'extensions' | 'isText'> {
  matches(bytes: Uint8Array): boolean;
  decode(bytes: Uint8Array): SpirvModule;
  encode(module: SpirvModule): Uint8Array;
}

/** How much of a text is looked at to tell its form. */
const SNIFFED_BYTES = 1 << 16;
const decodeText = (bytes: Uint8Array): string => bytesToText(bytes).replace(/^\ufeff/, '');

function textForm(
  name: string,
  extension: string,
  starts: (text: string) => boolean,
  read: (text: string) => SpirvModule,
  write: (module: SpirvModule) => string,
): Form {
  return {
    name,
    extensions: [extension],
    isText: true,
    matches: (bytes) => starts(new TextDecoder().decode(bytes.subarray(0, SNIFFED_BYTES)).replace(/^\s*;.*/gm, '')),
    decode: (bytes) => read(decodeText(bytes)),
    encode: (module) => textToBytes(write(module)),
  };
}

export const BINARY: Form = {
  name: 'spirv',
  extensions: ['.spv'],
  matches: isSpirvBinary,
  decode: readBinary,
  encode: writeBinary,
};
export const WORD_TEXT = textForm('spirv-text', '.spt', isWordText, readWordText, writeWordText);
export const ASSEMBLY = textForm(
  'spirv-asm',
  '.spvasm',
  (text) => /^\s*OpCapability\s/.test(text),
  readAssembly,
  writeAssembly,
);
export const FORMS = [BINARY, WORD_TEXT, ASSEMBLY];

/** Runs `action`, and turns what it finds wrong with a module into an error about the file. */
export function aboutFile<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof SpirvError
      ? new UserError(error.message, { file, line: error.line ?? 0, column: error.column ?? 0 })
      : error;
  }
}

/** Reads a module in any form, and checks its version and extensions against the flags. */
export function loadSpirv({ name, bytes }: Source, target: SpirvTarget): SpirvModule {
  return aboutFile(name, () => {
    if (!bytes.length) throw new SpirvError("Can't translate, file is empty");
    const spirv = (FORMS.find((form) => form.matches(bytes)) ?? BINARY).decode(bytes);
    const { version } = spirv;
    const limit = target.versionLimit ?? version;
    if (version > limit) {
      throw new SpirvError(
        `Invalid SPIR-V module: incorrect SPIR-V version number ${versionName(version)} (${version}) - ` +
          `it conflicts with maximum allowed version which is set to ${versionName(limit)} (${limit})`,
      );
    }
    checkModule(spirv);
    target.inputVersion = version;
    for (const { op, operands } of spirv.instructions) {
      if (op !== Op.Extension) continue;
      const extension = decodeString(operands);
      if (!isKnownExtension(extension))
        throw new SpirvError(`Invalid SPIR-V module: input SPIR-V module uses unknown extension '${extension}'`);
      if (target.choiceFor(extension) === false) {
        throw new SpirvError(
          `Invalid SPIR-V module: input SPIR-V module uses extension '${extension}' which were disabled by --spirv-ext option`,
        );
      }
      target.inherited.add(extension);
    }
    return spirv;
  });
}

/** Reads SPIR-V as SPIR-V friendly IR. */
export function readAsIr(
  source: Source,
  session: Session,
  style: Pick<ReadOptions, 'isFriendly' | 'keepsSpecConstants'>,
): Module {
  const spirv = loadSpirv(source, session.get(SpirvTarget));
  const { specConstants, namesArguments } = session.get(ReaderOptions);
  const { preservesArgumentTypes } = session.get(TranslatorOptions);
  return readSpirv(spirv, source.name, {
    ...style,
    specConstants: parseSpecConstants(specConstants, spirv),
    namesArguments,
    preservesArgumentTypes,
  });
}

/** A pass sees the module in the form that loses least, so that writing it back changes only what the pass did. */
function readForPasses(source: Source, session: Session): Module {
  const { environment = 'SPV-IR', format } = session.get(BuiltinOptions);
  const module = readAsIr(source, session, {
    isFriendly: environment === 'SPV-IR',
    keepsSpecConstants: !session.get(ReaderOptions).usesDefaults,
  });
  raiseBuiltins(module, environment, format);
  return module;
}

export const formatOf = ({ name, extensions, isText, matches, encode }: Form): Format => ({
  name,
  extensions,
  isText,
  matches,
  read: readForPasses,
  lowering: [OPENCL_LOWERING],
  writer: (module, session) => ({ finish: () => [aboutFile(module.id, () => encode(openclSpirv(module, session)))] }),
});

/** Every flag that reading, lowering and writing take. */
export const SPIRV_OPTIONS = [
  TargetOptions,
  BuiltinOptions,
  ReaderOptions,
  TranslatorOptions,
  KernelOptions,
  IntrinsicOptions,
];
