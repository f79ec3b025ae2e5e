/** The capabilities that it takes to index an array of descriptors with a value that is no constant. */
import { type GlobalVariable, memberType } from 'passmill';
import { Dim } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import { requireCapability, Space } from '../interface.ts';

const STORAGE = 2;

function kindOf({ addressSpace, valueType }: GlobalVariable): string {
  const element = memberType(valueType, 0)!;
  if (element.kind !== 'target') return addressSpace === Space.uniform ? 'UniformBuffer' : 'StorageBuffer';
  const [dim, , , , usage] = element.intParams;
  if (dim === Dim.Buffer) return usage === STORAGE ? 'StorageTexelBuffer' : 'UniformTexelBuffer';
  return usage === STORAGE ? 'StorageImage' : 'SampledImage';
}

export function requireIndexing(array: GlobalVariable, isNonUniform: boolean): void {
  const name = `${kindOf(array)}Array${isNonUniform ? 'NonUniform' : 'Dynamic'}Indexing`;
  requireCapability(array.module, enumerants('Capability')!.get(name)!.value);
}
