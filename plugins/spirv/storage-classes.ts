import { StorageClass } from '../../passes/spirv/enums.generated.ts';

/** The storage classes of OpenCL, by address space. */
export const OPENCL_STORAGE: readonly StorageClass[] = [
  StorageClass.Function,
  StorageClass.CrossWorkgroup,
  StorageClass.UniformConstant,
  StorageClass.Workgroup,
  StorageClass.Generic,
  StorageClass.DeviceOnlyALTERA,
  StorageClass.HostOnlyALTERA,
  StorageClass.Input,
];

export const READ_ONLY_STORAGE = [StorageClass.UniformConstant, StorageClass.Input, StorageClass.PushConstant];
