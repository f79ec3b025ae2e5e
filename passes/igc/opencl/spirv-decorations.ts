/**
 * Acts on the SPIR-V decorations that are left as metadata: cache controls on a pointer, and the host's name for a
 * variable.
 *   load %p, where %p is decorated        ->  load %p, !lsc.cache.ctrl !{i32 2}
 *   __spirv_SubgroupBlockReadINTEL(%p)    ->  __internal_SubgroupBlockReadINTEL_int_cache_controls(%p, i32 2)
 *   @g, decorated with HostAccessINTEL    ->  @g "host_var_name"="..."
 */
import {
  Argument,
  Builder,
  builtinName,
  type CallInst,
  demangle,
  Diagnostics,
  functionType,
  GlobalVariable,
  I32,
  Instruction,
  int,
  irTypeOfSource,
  MDNode,
  type Module,
  type ModulePass,
  pass,
  stringAttribute,
  tuple,
  type Type,
  type Value,
} from 'passmill';
import { IgcMetadata, Platform } from '../services/index.ts';
import {
  CACHE_SETTINGS,
  type CacheSetting,
  type Direction,
  requestedLevels,
  withoutL1,
} from './support/cache-controls.ts';

/** `HostAccessINTEL`, under its old number and its present one. */
const HOST_ACCESS = new Set([6147, 6188]);
const C_TYPES: Readonly<Record<number, string>> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' };
const SUFFIX_BITS: Readonly<Record<string, number>> = { uc: 8, us: 16, ui: 32, ul: 64 };
const PREFETCH = '__lsc_prefetch';

interface Variant {
  /** Without `_cache_controls`. */
  readonly name: string;
  /** The setting follows them. */
  readonly args: (builder: Builder) => Value[];
}

/** With opaque pointers, only the builtin's mangled name tells. */
function pointeeOf({ args: [{ type }], callee }: CallInst): Type | undefined {
  const [declared] = demangle(callee.name)?.params ?? [];
  if (type.kind === 'pointer' && type.pointee) return type.pointee;
  return declared?.kind === 'pointer' ? irTypeOfSource(declared.pointee) : undefined;
}

function blockVariant(operation: string, type: Type | undefined, args: Value[]): Variant | undefined {
  if (type?.scalar.kind !== 'int') return undefined;
  const typeName = C_TYPES[type.scalar.bits] + (type.kind === 'vector' ? type.length : '');
  return { name: `__internal_SubgroupBlock${operation}INTEL_${typeName}`, args: () => args };
}

const sameArguments = (call: CallInst, [name]: string[]): Variant => ({
  name: `__internal_${name}`,
  args: () => call.args,
});

/** The builtins that take a decorated pointer first, and their variants that take a setting. */
const BUILTINS: readonly [RegExp, Direction, (call: CallInst, match: string[]) => Variant | undefined][] = [
  [/^intel_sub_group_2d_block_(prefetch|read|read_transform|read_transpose)_\d+b_\d+r\d+x\d+c$/, 'load', sameArguments],
  [/^intel_sub_group_2d_block_write_\d+b_\d+r\d+x\d+c$/, 'store', sameArguments],
  [/^__spirv_SubgroupBlockReadINTEL/, 'load', (call) => blockVariant('Read', call.type, call.args)],
  [/^__spirv_SubgroupBlockWriteINTEL/, 'store', (call) => blockVariant('Write', call.args[1]?.type, call.args)],
  [/^__spirv_SubgroupBlockPrefetchINTEL/, 'load', (call) => blockVariant('Prefetch', pointeeOf(call), call.args)],
  [
    /^intel_sub_group_block_prefetch_(u[csil])(2|4|8|16)?$/,
    'load',
    (call, [, suffix, count = '1']) => ({
      name: `__internal_SubgroupBlockPrefetchINTEL_${C_TYPES[SUFFIX_BITS[suffix]]}`,
      args: () => [...call.args, int(I32, (SUFFIX_BITS[suffix] / 8) * Number(count))],
    }),
  ],
  [
    /^__spirv_ocl_prefetch$/,
    'load',
    (call) => {
      const [pointer, count] = call.args;
      const element = pointeeOf(call);
      if (!element?.bits) return undefined;
      return { name: PREFETCH, args: (builder) => [pointer, int(I32, element.bits / 8), builder.resize(count, I32)] };
    },
  ],
];

function decorationsOf(value: Value): MDNode[] {
  let list: MDNode | undefined;
  if (value instanceof Argument) list = value.func.getMetadata('spirv.ParameterDecorations')?.node(value.index);
  else if (value instanceof Instruction || value instanceof GlobalVariable)
    list = value.getMetadata('spirv.Decorations');
  return list?.items.filter((item) => item instanceof MDNode) ?? [];
}

@pass({
  name: 'igc-handle-spirv-decoration-metadata',
  summary: "Apply SPIR-V's cache controls and host names",
  role: 'lowering',
  inject: [IgcMetadata, Platform, Diagnostics],
})
export class SpirvDecorations implements ModulePass {
  constructor(
    private readonly metadata: IgcMetadata,
    private readonly platform: Platform,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule(module: Module): void {
    for (const instruction of module.definitions.flatMap((fn) => fn.instructions)) {
      if (instruction.is('call')) this.controlBuiltin(instruction);
      if (!instruction.is('load', 'store')) continue;
      const setting = this.settingOf(instruction.pointer, instruction.opcode, instruction);
      if (setting) instruction.setMetadata('lsc.cache.ctrl', tuple([int(I32, setting.code)]));
    }
    for (const variable of module.variables) {
      const name = decorationsOf(variable)
        .find((node) => HOST_ACCESS.has(node.number(0)!))
        ?.string(2);
      if (name === undefined) continue;
      variable.attributes = variable.attributes.with(stringAttribute('host_var_name', name));
      this.metadata.module.capabilities.globalVariableDecorationsINTEL = true;
    }
  }

  /** A level that is not decorated keeps the runtime's default. */
  private settingOf(pointer: Value, direction: Direction, user: Instruction): CacheSetting | undefined {
    const requested = requestedLevels(decorationsOf(pointer), direction);
    if (requested.every((control) => control === undefined)) return undefined;
    const known = CACHE_SETTINGS[direction].filter(({ needsXe2 }) => !needsXe2 || this.platform.isCoreAtLeast('xe2'));
    const defaultCode = this.metadata.module.compOpt[direction === 'load' ? 'LoadCacheDefault' : 'StoreCacheDefault'];
    const defaults = known.find(({ code }) => code === defaultCode)?.levels;
    const setting = known.find(({ levels }) =>
      levels.every((control, at) => control === (requested[at] ?? defaults?.[at])),
    );
    if (!setting)
      this.diagnostics.warning(
        'Unsupported cache controls configuration requested. Applying default configuration.',
        user,
      );
    return setting;
  }

  private controlBuiltin(call: CallInst): void {
    const builtin = call.calledFunction;
    if (!builtin?.isDeclaration || !call.argCount || !decorationsOf(call.operands[0]).length) return;
    const name = builtinName(builtin.name);
    const [pattern, direction, variantOf] = BUILTINS.find(([candidate]) => candidate.test(name)) ?? [];
    let setting = direction && this.settingOf(call.operands[0], direction, call);
    const variant = setting && variantOf!(call, pattern!.exec(name)!);
    if (!setting || !variant) return;
    if (variant.name === PREFETCH && this.platform.product === 'pvc' && withoutL1(setting)) {
      this.diagnostics.warning('Prefetch to L1 is unsupported on this platform.', call);
      setting = withoutL1(setting)!;
    }
    const builder = Builder.before(call);
    const args = [...variant.args(builder), int(I32, setting.code)];
    call.replaceWith(callWithCast(builder, `${variant.name}_cache_controls`, call.type, args));
    if (!builtin.isUsed) builtin.erase();
  }
}

/** One variant serves pointers to any type, so with typed pointers a later call may need a cast of the function. */
function callWithCast(builder: Builder, name: string, result: Type, args: Value[]): CallInst {
  const declared = builder.module.getFunction(name);
  const type = functionType(
    result,
    args.map((arg) => arg.type),
  );
  if (!declared) return builder.callNamed(name, result, args);
  return builder.call(builder.pointerTo(type, declared), args, { functionType: type });
}
