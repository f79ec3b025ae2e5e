import { type Func, MDNode, Module, option, options, type OptionsOf, service, ValueMetadata } from 'passmill';
import { Instrumentation } from 'passmill/low-level';
import { writeNode } from './codecs.ts';
import { IgcMode } from './mode.ts';
import { FUNCTION_METADATA, type FunctionMetadata, MODULE_METADATA, type ModuleMetadata } from './schema.ts';

const NAME = 'IGCMetadata';

const MetadataOptions = options({
  bindless: option.switch('bindless-images', 'Set UseBindlessImage in !IGCMetadata'),
});

function isSameTree(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (a instanceof ValueMetadata && b instanceof ValueMetadata) return a.value === b.value;
  return (
    a instanceof MDNode &&
    b instanceof MDNode &&
    a.items.length === b.items.length &&
    a.items.every((item, index) => isSameTree(item, b.items[index]))
  );
}

/** For what the codecs read. It is much cheaper than writing both, but also tells apart some that are written alike. */
function isSameData(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a?.constructor !== b?.constructor) return false;
  if (a instanceof Map || a instanceof Set) return isSameData([...a], [...(b as Set<unknown>)]);
  if (!Array.isArray(a) && a!.constructor !== Object) return false;
  const [own, other] = [a, b] as Record<string | symbol, unknown>[];
  const keys = Reflect.ownKeys(own);
  return keys.length === Reflect.ownKeys(other).length && keys.every((key) => isSameData(own[key], other[key]));
}

/**
 * `!IGCMetadata` as plain objects, which passes read and assign to. What they change is written back after the last
 * pass, except under `igc_opt`, where only `serialize` writes.
 */
@service({ name: 'igc-metadata', inject: [Module, IgcMode, Instrumentation, MetadataOptions] })
export class IgcMetadata {
  readonly module: ModuleMetadata;

  constructor(
    private readonly ir: Module,
    private readonly mode: IgcMode,
    instrumentation: Instrumentation,
    { bindless }: OptionsOf<typeof MetadataOptions>,
  ) {
    this.module = this.read();
    this.module.UseBindlessImage ||= bindless;
    if (!mode.isIgcOpt) instrumentation.add({ afterPipeline: () => this.writeBack() });
  }

  /** The function's entry, which is made with defaults if it has none. */
  of(fn: Func): FunctionMetadata {
    const { FuncMD } = this.module;
    if (!FuncMD.has(fn)) FuncMD.set(fn, FUNCTION_METADATA.read());
    return FuncMD.get(fn)!;
  }

  /** The function's entry, if it has one. */
  find(fn: Func): FunctionMetadata | undefined {
    return this.module.FuncMD.get(fn);
  }

  /** Gives `to` a deep copy of the entry of `from`. */
  copy(from: Func, to: Func): void {
    const entry = this.find(from);
    if (!entry) return;
    const node = writeNode(FUNCTION_METADATA, '', entry, { module: this.ir, lossy: false });
    this.module.FuncMD.set(to, FUNCTION_METADATA.read(node));
  }

  /** Writes every field, defaults included. */
  serialize(): void {
    this.ir.setNamedMetadata(NAME, [this.write(this.module)]);
  }

  private read(): ModuleMetadata {
    return MODULE_METADATA.read(this.ir.namedMetadata.get(NAME)?.[0]);
  }

  private write(metadata: ModuleMetadata): MDNode {
    return writeNode(MODULE_METADATA, 'ModuleMD', metadata, { module: this.ir, lossy: this.mode.isIgcOpt });
  }

  private writeBack(): void {
    const stored = this.read();
    if (isSameData(this.module, stored)) return;
    const current = this.write(this.module);
    if (!isSameTree(current, this.write(stored))) this.ir.setNamedMetadata(NAME, [current]);
  }
}
