/**
 * Decides how each function is linked and called: inlined, as a subroutine, through a stack call, or through a pointer.
 * The regkey `FunctionControl` forces one way on all that may take it. The math options become attributes too.
 *   define void @helper(ptr addrspace(4) %p)  ->  define internal void @helper(ptr addrspace(4) %p) alwaysinline
 *   a function whose address is taken         ->  external, "referenced-indirectly" "visaStackCall"
 */
import {
  AddressSpace,
  type Analysis,
  type Argument,
  attribute,
  type CallGraph,
  Calls,
  ConstantInt,
  DOUBLE,
  type Func,
  type Instruction,
  type Module,
  type ModulePass,
  numberOf,
  pass,
  stringAttribute,
} from 'passmill';
import { IgcFunctions, IgcMetadata, Regkeys } from '../services/index.ts';
import { ALLOCATE_POOL } from './locals/memory-pool.ts';
import { callersOf, functionsNamed } from './support/calls.ts';
import { Fp64Emulation, usesDouble } from './support/fp64.ts';
import { isImageType, takesImage } from './support/image-users.ts';
import {
  FORCED_STACK_CALL,
  FunctionControl,
  isAddressTaken,
  RECURSIVE,
  REFERENCED_INDIRECTLY,
  STACK_CALL,
} from './support/linking.ts';
import { passedStruct } from './support/struct-args.ts';
import { instructionsUsing } from './support/uses.ts';

const VARIABLE_ALLOCA = 'hasVLA';
/** IGC resolves these itself, so they are never linked. */
const RESERVED_NAME = /^(__builtin_|__igcbuiltin_|llvm\.|printf$|_Z\d+(__builtin_bf16|__builtin_spirv|__spirv_))/;
/** They are `optnone` only to keep the front end's optimizer off them. */
const SHIELDED_BUILTINS = new Set(['__intel_typedmemfence_optnone', '__intel_memfence_optnone']);

/** Each attribute, with the options of which any one implies it. */
const MATH_ATTRIBUTES = {
  'less-precise-fpmad': ['MadEnable'],
  'unsafe-fp-math': ['UnsafeMathOptimizations', 'FastRelaxedMath'],
  'no-infs-fp-math': ['FiniteMathOnly', 'FastRelaxedMath'],
  'no-nans-fp-math': ['FiniteMathOnly', 'FastRelaxedMath'],
  'no-signed-zeros-fp-math': ['NoSignedZeros', 'UnsafeMathOptimizations', 'FastRelaxedMath'],
} as const;

function alwaysInline(fn: Func): void {
  fn.removeAttributes('noinline', 'optnone');
  fn.addAttributes('alwaysinline');
}

function neverInline(fn: Func, ...marks: string[]): void {
  fn.removeAttributes('alwaysinline');
  fn.addAttributes('noinline', ...marks.map((mark) => stringAttribute(mark)));
}

function makeIndirect(fn: Func): void {
  fn.addAttributes(stringAttribute(REFERENCED_INDIRECTLY), stringAttribute(STACK_CALL));
  if (fn.hasLocalLinkage) fn.dsoLocal = true;
  if (!fn.isDeclaration) fn.linkage = 'external';
}

/** Older versions of IGC mark their builtins with LLVM's own attribute. */
const isFromLibrary = (fn: Func): boolean => fn.hasAttribute('OclBuiltin') || fn.hasAttribute('builtin');

const isLinked = (fn: Func): boolean =>
  fn.linkage === 'external' && fn.callingConv === 'spir_func' && !isFromLibrary(fn) && !RESERVED_NAME.test(fn.name);

const isDoubleMath = (fn: Func, prefix: RegExp): boolean => fn.returnType.scalar === DOUBLE && prefix.test(fn.name);

const computesDouble = (instruction: Instruction): boolean =>
  usesDouble(instruction) &&
  (instruction.is('call')
    ? instruction.callee.name.startsWith('llvm.')
    : instruction.info.domain === 'float' || (instruction.isCast() && !instruction.is('bitcast')));

/** Inlining lets a struct stay in registers, and may reveal a generic pointer's address space. */
const gainsFromInlining = (arg: Argument): boolean =>
  arg.type.kind === 'pointer' && (arg.type.addressSpace === AddressSpace.generic || passedStruct(arg) !== undefined);

function markDeclaration(fn: Func): void {
  if (fn.hasAttribute(REFERENCED_INDIRECTLY) || isLinked(fn)) makeIndirect(fn);
  if (fn.name !== '__translate_sampler_initializer' || fn.hasAttribute('readnone') || fn.hasAttribute('memory')) return;
  fn.addAttributes(fn.module.dialect.version >= 16 ? attribute('memory', 'read') : 'readonly');
}

@pass({
  name: 'igc-process-func-attributes',
  summary: 'Decide how each function is linked, inlined and called',
  role: 'lowering',
  inject: [IgcFunctions, IgcMetadata, Regkeys, Fp64Emulation, Calls],
})
export class ProcessFuncAttributes implements ModulePass {
  /** These branch on the relaxed-math flag, and shrink to little when it is set. */
  private relaxedMathUsers = new Set<Func | undefined>();
  /** These take local memory on paths that constant arguments mostly rule out. */
  private poolUsers = new Set<Func>();

  constructor(
    private readonly functions: IgcFunctions,
    private readonly metadata: IgcMetadata,
    private readonly regkeys: Regkeys,
    private readonly emulation: Fp64Emulation,
    private readonly calls: Analysis<CallGraph, Module>,
  ) {}

  runOnModule(module: Module): void {
    const relaxed = module.getVariable('__bif_flag_FastRelaxedMath');
    if (relaxed && numberOf(relaxed.initializer) === 1)
      this.relaxedMathUsers = new Set(instructionsUsing(relaxed).map(({ func }) => func));
    this.poolUsers = new Set(functionsNamed(module, ALLOCATE_POOL).flatMap(callersOf));
    for (const fn of module.functions) {
      if (fn.isDeclaration) markDeclaration(fn);
      else if (!this.isPinned(fn)) this.markDefinition(fn);
    }

    const graph = this.calls.of(module);
    const { definitions } = module;
    const exact = Object.keys(MATH_ATTRIBUTES).filter((name) => name.endsWith('-fp-math'));
    // The builtins for `double` are only as precise as OpenCL demands if their own arithmetic is exact.
    for (const fn of graph.reachableFrom(definitions.filter((other) => isDoubleMath(other, /^(_Z\d+)?__spirv_ocl_/))))
      fn.addAttributes(...exact.map((name) => stringAttribute(name, 'false')));
    for (const fn of definitions)
      if (graph.isRecursive(fn)) fn.addAttributes(stringAttribute(STACK_CALL), stringAttribute(RECURSIVE));
    for (const fn of graph.reachableFrom(definitions.filter(({ returnType }) => isImageType(returnType))))
      if (!fn.isDeclaration) alwaysInline(fn);
  }

  /** Critical sections and SYCL's unmasked functions keep their attributes. */
  private isPinned(fn: Func): boolean {
    return (
      fn.hasAttribute('KMPLOCK') || (fn.hasAttribute('sycl-unmasked') && this.regkeys.get('EnableUnmaskedFunctions'))
    );
  }

  private markDefinition(fn: Func): void {
    const options = this.metadata.module.compOpt;
    const overridden = ['noinline', 'optnone', ...(options.OptDisable ? ['alwaysinline'] : [])];
    for (const call of fn.callers) call.attributes = call.attributes.withFn(call.attributes.fn.without(...overridden));
    for (const [name, causes] of Object.entries(MATH_ATTRIBUTES))
      if (causes.some((cause) => options[cause])) fn.addAttributes(stringAttribute(name, 'true'));
    if (fn.all('alloca').some(({ count }) => !(count instanceof ConstantInt)))
      fn.addAttributes(stringAttribute(VARIABLE_ALLOCA));
    if (options.OptDisable && !isFromLibrary(fn) && !fn.hasAttribute('alwaysinline'))
      fn.addAttributes('noinline', 'optnone');

    if (this.functions.isKernel(fn)) return;
    // A copy of a kernel, made for its callers.
    if (fn.callingConv === 'spir_kernel') return alwaysInline(fn);
    if (fn.hasAttribute(REFERENCED_INDIRECTLY) || (options.IsLibraryCompilation && isLinked(fn)) || isAddressTaken(fn))
      makeIndirect(fn);
    else Object.assign(fn, { linkage: 'internal', visibility: '' });
    if (SHIELDED_BUILTINS.has(fn.name)) fn.removeAttributes('optnone', 'noinline');
    this.chooseCall(fn);
  }

  private chooseCall(fn: Func): void {
    const isBuiltin = isFromLibrary(fn) || fn.name.startsWith('__builtin_spirv_');
    // Emulated `double` is too much code to have in several copies.
    const isBulky =
      this.emulation.isFull && (isBuiltin ? isDoubleMath(fn, /^__ocl_svml_/) : fn.instructions.some(computesDouble));
    const mustInline = isBuiltin
      ? !isBulky && !SHIELDED_BUILTINS.has(fn.name)
      : this.relaxedMathUsers.has(fn) || takesImage(fn, this.metadata.find(fn));
    const control = this.regkeys.get('FunctionControl');
    if (mustInline || control === FunctionControl.inline) alwaysInline(fn);
    else if (control === FunctionControl.auto) this.chooseByHeuristic(fn, isBulky);
    else {
      neverInline(fn, ...(control === FunctionControl.stackCall ? [STACK_CALL] : []));
      if (control === FunctionControl.indirectCall) makeIndirect(fn);
    }
  }

  private chooseByHeuristic(fn: Func, isBulky: boolean): void {
    if (fn.hasAttribute('alwaysinline')) return;
    const prefersStack = this.metadata.module.compOpt.OptDisable || this.regkeys.get('EnableStackCallFuncCall');
    if (isBulky || prefersStack || fn.hasAttribute(FORCED_STACK_CALL)) neverInline(fn, STACK_CALL);
    if (fn.hasAttribute(VARIABLE_ALLOCA)) neverInline(fn);
    if (fn.hasAttribute('noinline') || this.regkeys.get('DisableAddingAlwaysAttribute')) return;
    if (this.poolUsers.has(fn) || fn.args.some(gainsFromInlining)) alwaysInline(fn);
  }
}
