/** The metadata that OpenCL's front ends give kernels and modules, made again from what SPIR-V keeps. */
import {
  aggregate,
  arrayType,
  type Constant,
  type Func,
  I16,
  I32,
  int,
  type MDNode,
  numberOf,
  poison,
  PTR,
  structType,
  tuple,
  type Value,
  zero,
} from 'passmill';
import { hasOpenclName, openclSpelling } from '../../../passes/opencl/builtins/site.ts';
import { decodeTypeHint, SIZE_ATTRIBUTES, STRUCTOR_LISTS } from '../../../passes/opencl/kernel-attributes.ts';
import { addExecutionMode, literalNode } from '../../../passes/spirv/dialect.ts';
import { Capability, Decoration, ExecutionMode, Op, SourceLanguage } from '../../../passes/spirv/enums.generated.ts';
import { accessOf, handleAddressSpace, openclTypeName } from '../../../passes/spirv/handles.ts';
import { decodeString, type Id, type SpirvInst } from '../module.ts';
import type { ModuleReader } from './module-reader.ts';

const ACCESS_NAMES = ['read_only', 'write_only', 'read_write'];
const LITERAL_MODES: Partial<Record<ExecutionMode, ExecutionMode>> = {
  [ExecutionMode.LocalSizeId]: ExecutionMode.LocalSize,
  [ExecutionMode.LocalSizeHintId]: ExecutionMode.LocalSizeHint,
};
const STRUCTOR = structType([I32, PTR, PTR]);
const DEFAULT_PRIORITY = 65535;

function typeName(reader: ModuleReader, id: Id, isUnsigned: boolean, depth = 0): string {
  const { types } = reader;
  const [type, handle, pointee] = [types.get(id), types.handle(id), types.pointeeId(id)];
  if (handle) return handle.name === 'spirv.Pipe' ? 'pipe' : `${openclTypeName(handle) ?? handle.name}_t`;
  if (type.kind === 'pointer')
    return `${pointee && depth < 8 ? typeName(reader, pointee, isUnsigned, depth + 1) : 'void'}*`;
  if (type.kind === 'struct') return String(type.name).replace(/^(struct|union)\./, '$1 ');
  if (type.kind === 'array')
    return `${typeName(reader, reader.index.definition(id).operands[0], isUnsigned, depth + 1)}[${type.length}]`;
  if (type.kind === 'function') return 'void';
  return hasOpenclName(type) ? openclSpelling(type, isUnsigned) : `int${type.scalar.bits}_t`;
}

/** The list that a writer kept in an OpString: `kernel_arg_type.name.int*,vec<float, 4>,`. */
function preservedList(reader: ModuleReader, kind: string, kernel: Func): string[] | undefined {
  const prefix = `${kind}.${kernel.name}.`;
  const text = reader.options.preservesArgumentTypes
    ? reader.index
        .all(Op.String)
        .map(({ operands }) => decodeString(operands))
        .find((each) => each.startsWith(prefix))
    : undefined;
  if (!text) return undefined;
  const items = [''];
  let depth = 0;
  for (const char of text.slice(prefix.length)) {
    depth += Number(char === '<') - Number(char === '>');
    if (char === ',' && !depth) items.push('');
    else items[items.length - 1] += char;
  }
  return items.slice(0, -1);
}

export function describeArguments(reader: ModuleReader, kernel: Func, parameters: readonly SpirvInst[]): void {
  const { types, index } = reader;
  const rows = parameters.map(({ id, type }, at) => {
    const [handle, irType, attributes] = [types.handle(type), types.get(type), kernel.attributes.param(at)];
    const isByValue = attributes.has('byval');
    const name = typeName(reader, (isByValue && types.pointeeId(type)) || type, attributes.has('zeroext'));
    const qualifiers = [
      index.decoration(id, Decoration.Volatile) && 'volatile',
      attributes.has('noalias') && 'restrict',
      handle?.name === 'spirv.Pipe' && 'pipe',
    ];
    return {
      addr_space: int(
        I32,
        handle
          ? accessOf(handle) === undefined
            ? 0
            : handleAddressSpace(handle)
          : irType.kind === 'pointer'
            ? irType.addressSpace
            : 0,
      ),
      access_qual: ACCESS_NAMES[(handle && accessOf(handle)) ?? -1] ?? 'none',
      type: name,
      type_qual: qualifiers.filter(Boolean).join(' '),
      base_type: name,
    };
  });
  for (const column of ['addr_space', 'access_qual', 'type', 'type_qual', 'base_type'] as const) {
    const kind = `kernel_arg_${column}`;
    kernel.setMetadata(kind, tuple(preservedList(reader, kind, kernel) ?? rows.map((row) => row[column])));
  }
  if (reader.options.namesArguments) kernel.setMetadata('kernel_arg_name', tuple(kernel.args.map((arg) => arg.name)));
}

export function readExecutionModes(reader: ModuleReader): void {
  const { index, constants, module } = reader;
  const structors = new Map<string, Constant[]>();
  for (const {
    op,
    operands: [target, given, ...words],
  } of [...index.all(Op.ExecutionMode), ...index.all(Op.ExecutionModeId)]) {
    const fn = constants.get(index.definition(target, Op.Function).id) as Func;
    const mode = LITERAL_MODES[given as ExecutionMode] ?? given;
    const values = words.map((word): Value | number =>
      op === Op.ExecutionModeId ? (numberOf(constants.get(word)) ?? constants.get(word)) : word,
    );
    const [attribute] = SIZE_ATTRIBUTES.find(([, known]) => known === mode) ?? [];
    const [list] = STRUCTOR_LISTS.find(([, known]) => known === mode) ?? [];
    if (attribute) fn.setMetadata(attribute, literalNode(...values));
    else if (mode === ExecutionMode.VecTypeHint)
      fn.setMetadata('vec_type_hint', literalNode(poison(decodeTypeHint(words[0])), 1));
    else if (list)
      structors.set(list, [
        ...(structors.get(list) ?? []),
        aggregate(STRUCTOR, [int(I32, DEFAULT_PRIORITY), fn, zero(PTR)]),
      ]);
    else addExecutionMode(fn, mode, ...values);
  }
  for (const [name, entries] of structors) {
    const initializer = aggregate(arrayType(STRUCTOR, entries.length), entries);
    module.addVariable(name, initializer.type, { initializer, linkage: 'appending' });
  }
}

export function describeModule({ index, module }: ModuleReader): void {
  const set = (name: string, ...nodes: MDNode[]): void => module.setNamedMetadata(name, nodes);
  const [language = SourceLanguage.Unknown, version = 0] = index.all(Op.Source)[0]?.operands ?? [];
  const pair = literalNode(Math.floor(version / 100_000), Math.floor(version / 1000) % 100);
  const has = (capability: Capability): boolean =>
    index.all(Op.Capability).some(({ operands }) => operands[0] === capability);

  set('spirv.MemoryModel', literalNode(...index.all(Op.MemoryModel)[0].operands));
  if (!index.all(Op.ExecutionMode).some(({ operands }) => operands[1] === ExecutionMode.ContractionOff))
    set('opencl.enable.FP_CONTRACT');
  set('spirv.Source', literalNode(language, version));
  set('opencl.spir.version', version >= 200_000 ? literalNode(2, 0) : literalNode(1, 2));
  if (language === SourceLanguage.CPP_for_OpenCL) {
    set('opencl.cxx.version', pair);
    set('opencl.ocl.version', literalNode(version >= 202_100_000 ? 3 : 2, 0));
  } else if (language !== SourceLanguage.OpenCL_CPP) set('opencl.ocl.version', pair);
  set(
    'opencl.used.extensions',
    tuple(
      index
        .all(Op.SourceExtension)
        .map(({ operands }) => decodeString(operands))
        .sort(),
    ),
  );
  set(
    'opencl.used.optional.core.features',
    tuple([...(has(Capability.Float64) ? ['cl_doubles'] : []), ...(has(Capability.ImageBasic) ? ['cl_images'] : [])]),
  );
  set(
    'spirv.Generator',
    literalNode(int(I16, index.module.generator >>> 16), int(I16, index.module.generator & 0xffff)),
  );
}
