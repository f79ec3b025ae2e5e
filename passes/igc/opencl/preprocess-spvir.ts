/**
 * Makes the IR that comes out of a SPIR-V translator look like clang's, for which IGC's builtins are written.
 *   __spirv_ocl_printf(%format, %x)       ->  the variadic printf
 *   __spirv_BuildNDRange([2 x i64] %a)    ->  the same with a pointer to a copy of %a
 *   llvm.ptr.annotation(%p, ...)          ->  %p
 *   target("spirv.Image", ...)            ->  ptr addrspace(1), with the type's name kept in metadata
 */
import {
  AddressSpace,
  Builder,
  type CallInst,
  type Func,
  functionType,
  I8,
  mapTypes,
  type Module,
  type ModulePass,
  type Metadata,
  pass,
  pointerType,
  tuple,
  type Type,
  type Value,
} from 'passmill';
import { callsTo, functionsNamed } from './support/calls.ts';
import { TYPE_HINTS } from './support/image-users.ts';

/** A later pass lays these out. */
const MATRIX_TYPE = /^spirv\.(CooperativeMatrixKHR|JointMatrixINTEL)/;

function asPointer(type: Type): Type | undefined {
  if (type.kind !== 'target' || MATRIX_TYPE.test(type.name)) return undefined;
  if (type.name.startsWith('spirv.Image')) return pointerType(AddressSpace.global);
  return pointerType(type.name === 'spirv.Sampler' ? AddressSpace.constant : AddressSpace.private);
}

function callPrintf(call: CallInst): void {
  const { module, args } = call;
  const declared = module.getFunction('printf');
  const type = functionType(call.type, [args[0].type], true);
  // Formats may lie in several address spaces, but a name has one type.
  const printf =
    declared ??
    module.addFunction('printf', functionType(call.type, [module.pointerTo(I8, AddressSpace.constant)], true));
  call.callee = Builder.before(call).pointerTo(type, printf);
  call.functionType = type;
}

function passArraysByPointer(builtin: Func): void {
  const { module, name, callingConv, attributes, callers } = builtin;
  builtin.name = '';
  for (const call of callers) {
    const builder = Builder.before(call);
    const args = call.args.map((arg): Value => {
      if (arg.type.kind !== 'array') return arg;
      const copy = Builder.atStart(call.func!.entry).alloca(arg.type);
      builder.store(arg, copy);
      return builder.inboundsGep(arg.type, copy, [0, 0]);
    });
    const type = functionType(
      call.type,
      args.map((arg) => arg.type),
    );
    call.callee = module.declare(name, type, { callingConv, attributes });
    call.args = args;
  }
  if (builtin.isUsed) builtin.name = name;
  else builtin.erase();
}

/** Some front ends give a pointer as the base type of an image or another of OpenCL's `_t` types. */
function mendBaseTypes(fn: Func): void {
  const types = fn.getMetadata('kernel_arg_type');
  const bases = fn.getMetadata('kernel_arg_base_type') ?? types;
  if (!types || bases?.items.length !== types.items.length) return;
  const mended = bases.items.map((base, index) => (types.string(index)?.endsWith('_t') ? types.get(index) : base));
  fn.setMetadata('kernel_arg_base_type', tuple(mended as Metadata[]));
}

@pass({ name: 'igc-preprocess-spvir', summary: "Make a SPIR-V translator's IR look like clang's", role: 'lowering' })
export class PreprocessSpvir implements ModulePass {
  runOnModule(module: Module): void {
    for (const fn of functionsNamed(module, /^_Z\d+__spirv_BuildNDRange/))
      if (fn.isDeclaration && fn.args.some(({ type }) => type.kind === 'array')) passArraysByPointer(fn);
    callsTo(module, /^_Z\d+__spirv_ocl_printf/).forEach(callPrintf);
    for (const call of callsTo(module, /^llvm\.ptr\.annotation\./)) call.replaceWith(call.args[0]);
    for (const fn of module.definitions) {
      mendBaseTypes(fn);
      if (fn.callingConv === 'spir_func')
        fn.setMetadata(TYPE_HINTS, tuple(fn.args.map(({ type }) => (type.kind === 'target' ? type.name : ''))));
    }
    mapTypes(module, asPointer);
  }
}
