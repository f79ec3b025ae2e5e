/** OpenCL's memory scopes, orders and fence flags, and the SPIR-V scopes and semantics that they stand for. */
import { Builder, type Func, functionType, I32, int, type Module, numberOf, type Value } from 'passmill';
import { MemorySemantics, Scope } from '../../spirv/enums.generated.ts';

export const enum MemoryScope {
  WorkItem,
  WorkGroup,
  Device,
  AllDevices,
  SubGroup,
}

export const enum MemoryOrder {
  Relaxed = 0,
  Acquire = 2,
  Release,
  AcquireRelease,
  SequentiallyConsistent,
}

export interface Mapping {
  readonly name: string;
  readonly pairs: readonly (readonly [opencl: number, spirv: number])[];
  /** What an OpenCL value outside the table is taken for. */
  readonly fallback: number;
  /** The bits of a SPIR-V operand that this mapping is about. */
  readonly mask?: number;
}

export const SCOPES: Mapping = {
  name: 'scope',
  pairs: [
    [MemoryScope.WorkItem, Scope.Invocation],
    [MemoryScope.WorkGroup, Scope.Workgroup],
    [MemoryScope.Device, Scope.Device],
    [MemoryScope.AllDevices, Scope.CrossDevice],
    [MemoryScope.SubGroup, Scope.Subgroup],
  ],
  fallback: MemoryScope.Device,
};

export const ORDERS: Mapping = {
  name: 'order',
  pairs: [
    [MemoryOrder.Relaxed, MemorySemantics.Relaxed],
    [MemoryOrder.Acquire, MemorySemantics.Acquire],
    [MemoryOrder.Release, MemorySemantics.Release],
    [MemoryOrder.AcquireRelease, MemorySemantics.AcquireRelease],
    [MemoryOrder.SequentiallyConsistent, MemorySemantics.SequentiallyConsistent],
  ],
  fallback: MemoryOrder.SequentiallyConsistent,
  mask: 0x1e,
};

/** The memories that CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE and CLK_IMAGE_MEM_FENCE, bits 0 to 2, are about. */
const FENCED = [MemorySemantics.WorkgroupMemory, MemorySemantics.CrossWorkgroupMemory, MemorySemantics.ImageMemory];
const fencedBy = (flags: number): number =>
  FENCED.reduce((mask, memory, bit) => (flags & (1 << bit) ? mask | memory : mask), 0);

export const FENCES: Mapping = {
  name: 'fence',
  pairs: Array.from({ length: 8 }, (_, flags) => [flags, fencedBy(flags)]),
  fallback: 7,
  mask: fencedBy(7),
};

const translatorName = (from: 'ocl' | 'spirv', mapping: Mapping): string =>
  `__translate_${from}_memory_${mapping.name}`;

/** A function that looks a value up at run time. Drivers know these by their names. */
function translator(
  module: Module,
  name: string,
  pairs: readonly (readonly number[])[],
  fallback: number | undefined,
  mask?: number,
): Func {
  const fn = module.declare(name, functionType(I32, [I32]), { callingConv: 'spir_func' });
  if (!fn.isDeclaration) return fn;
  fn.linkage = 'private';
  fn.args[0].name = 'key';
  const entry = Builder.atEnd(fn.addBlock('entry'));
  const result = entry.alloca(I32, 'result');
  const key = mask ? entry.and(int(I32, mask), fn.args[0], 'key.masked') : fn.args[0];
  const invalid = fallback === undefined ? Builder.atEnd(fn.addBlock('default')).unreachable().block : undefined;
  const cases = pairs.map(([from]) => ({ value: int(I32, from), block: fn.addBlock(`case.${from}`) }));
  const exit = Builder.atEnd(fn.addBlock('exit'));
  cases.forEach(({ block }, index) => {
    const b = Builder.atEnd(block);
    b.store(int(I32, pairs[index][1]), result);
    b.br(exit.block);
  });
  entry.switch(key, invalid ?? cases.find(({ value }) => value.number === fallback)!.block, cases);
  exit.ret(exit.load(I32, result, 'retVal'));
  return fn;
}

export function toSpirvValue(b: Builder, mapping: Mapping, value: Value | number): Value {
  const { pairs, fallback } = mapping;
  const known = typeof value === 'number' ? value : numberOf(value);
  const spirvOf = (key: number): number | undefined => pairs.find(([opencl]) => opencl === key)?.[1];
  if (known !== undefined) return int(I32, spirvOf(known) ?? spirvOf(fallback)!);
  return b.call(translator(b.module, translatorName('ocl', mapping), pairs, fallback), [value as Value]);
}

export function toOpenclValue(b: Builder, mapping: Mapping, value: Value): Value {
  const { pairs, fallback, mask } = mapping;
  const known = numberOf(value);
  if (known !== undefined)
    return int(I32, pairs.find(([, spirv]) => spirv === (known & (mask ?? -1)))?.[0] ?? fallback);
  if (value.is('call') && value.callee.name === translatorName('ocl', mapping)) return value.operands[0];
  const reversed = pairs.map((pair) => pair.toReversed());
  return b.call(translator(b.module, translatorName('spirv', mapping), reversed, undefined, mask), [value], 'call');
}
