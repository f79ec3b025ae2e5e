import type { CallInst, Func, GlobalVariable, Type, Value } from 'passmill';
import type {
  AddressingModel,
  ExecutionModel,
  MemoryModel,
  StorageClass,
} from '../../../passes/spirv/enums.generated.ts';
import type { Id } from '../module.ts';
import type { TargetLimits } from '../requirements.ts';
import type { FunctionWriter } from './function-writer.ts';
import type { ModuleWriter } from './module-writer.ts';

/** All that the writer needs to know of the API that will run a module. */
export interface Environment extends TargetLimits {
  readonly addressingModel: AddressingModel;
  readonly memoryModel: MemoryModel;
  /** The module's generator word. */
  readonly generator?: number;
  /** Whether pointers to this type are written as `OpTypeUntypedPointerKHR`. Left out where none are. */
  readonly isUntyped?: (pointee: Type) => boolean;
  /** Undefined for an address space that the API lacks. */
  storageClass(addressSpace: number): StorageClass | undefined;
  /** Whether types in this storage class state their offsets and strides. They are those of the data layout. */
  hasExplicitLayout(storage: StorageClass): boolean;
  /** Undefined for a function that is no entry point. */
  executionModel(fn: Func): ExecutionModel | undefined;
  /**
   * The value's type with typed pointers. It is asked where a definition leaves the pointee open: arguments, phis,
   * results of calls. Any answer gives a right module, since uses are cast; under logical addressing a cast is an error.
   */
  typeOf(value: Value): Type;
  /** As `typeOf`, for the result of a function. */
  resultTypeOf(fn: Func): Type;
  /** Whether a call to this intrinsic, which no pass lowered, is left to the driver as an imported function. */
  importsIntrinsic?(name: string): boolean;
  /** The id of a variable's pointer type, where its LLVM type does not tell all of it. */
  variableType?(variable: GlobalVariable, writer: ModuleWriter): Id | undefined;
  /** Runs before anything is written. */
  start?(writer: ModuleWriter): void;
  /** May write a call itself, and then returns true. `writer.define` gives the call its result. */
  call?(call: CallInst, writer: FunctionWriter): boolean;
  /** Runs after all functions are written. */
  finish?(writer: ModuleWriter): void;
}
