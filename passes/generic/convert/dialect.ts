/**
 * Converts a module for another LLVM, up or down. Hints that it lacks are dropped, other constructs are rewritten, and
 * one whose meaning cannot be kept is an error. With `-llvm-version=14`:
 *
 *   define void @f(ptr captures(none) %p) memory(argmem: write)   ->  define void @f(i32* nocapture %p) argmemonly writeonly
 *     %x = or disjoint i32 %a, 1                                  ->    %x = or i32 %a, 1
 */
import { type Module, type ModulePass, type OptionsOf, pass, UserError } from 'passmill';
import { ConversionOptions, PassManager, ReadOptions } from 'passmill/low-level';
import { convertAttributes } from './attributes.ts';
import { convertConstants } from './constants.ts';
import { convertDebugInfo } from './debug-info.ts';
import { convertDebugRecords } from './debug-records.ts';
import { convertInstructions } from './instructions.ts';
import { convertIntrinsics } from './intrinsics.ts';
import { convertKernelCalls } from './kernel-calls.ts';
import { convertMetadata } from './metadata.ts';
import { ConvertToOpaquePointers, handlesToTargetTypes, hasBareHandles } from './opaque-pointers.ts';
import { ConvertToTypedPointers, targetTypesToPointers } from './typed-pointers.ts';
import { NEWEST, OLDEST, OPAQUE_ONLY_SINCE, TARGET_TYPES_SINCE } from './versions.ts';

@pass({
  name: 'convert-dialect',
  summary: 'Convert the module for the LLVM that -llvm-version names',
  inject: [ConversionOptions, ReadOptions, PassManager],
  role: 'lowering',
})
export class ConvertDialect implements ModulePass {
  private readonly version: number;
  /** Undefined keeps the kind that the module has. */
  private readonly pointers: 'typed' | 'opaque' | undefined;

  constructor(
    { version, typedPointers }: OptionsOf<typeof ConversionOptions>,
    { opaquePointers }: OptionsOf<typeof ReadOptions>,
    private readonly manager: PassManager,
  ) {
    if (version === undefined && !typedPointers) throw new UserError("'convert-dialect' needs -llvm-version=N");
    this.version = version ??= OLDEST;
    if (version < OLDEST || version > NEWEST)
      throw new UserError(`-llvm-version takes ${OLDEST} to ${NEWEST}, not ${version}`);
    if (typedPointers && version >= OPAQUE_ONLY_SINCE) throw new UserError(`LLVM ${version} has no typed pointers`);
    // LLVM 15 reads both kinds, but its SPIR-V translator and most drivers of its time need typed ones.
    if (typedPointers || (version <= 15 && !opaquePointers)) this.pointers = 'typed';
    else if (version >= OPAQUE_ONLY_SINCE) this.pointers = 'opaque';
  }

  runOnModule(module: Module): void {
    const { version, pointers, manager } = this;
    const run = (step: typeof ConvertToTypedPointers | typeof ConvertToOpaquePointers): void =>
      manager.run(manager.plan([step]));
    module.loadAll();
    if (pointers === 'opaque') {
      // Only pointee types can tell which bare pointers are images.
      if (hasBareHandles(module)) run(ConvertToTypedPointers);
      handlesToTargetTypes(module);
      run(ConvertToOpaquePointers);
    }
    // The SPIR-V translators of that time refuse the newer name.
    if (version < OPAQUE_ONLY_SINCE)
      module.triple = module.triple.replace(/^spirv(32|(64))[^-]*(-unknown-unknown)?$/, 'spir$2-unknown-unknown');
    convertDebugInfo(module, version);
    convertKernelCalls(module, version);
    convertConstants(module, version);
    convertInstructions(module, version);
    convertIntrinsics(module, version);
    convertDebugRecords(module, version);
    convertAttributes(module, version);
    convertMetadata(module, version);
    if (pointers === 'typed') run(ConvertToTypedPointers);
    else if (version < TARGET_TYPES_SINCE) targetTypesToPointers(module);
    module.dialect.pin(version);
    module.noteEdit();
  }
}
