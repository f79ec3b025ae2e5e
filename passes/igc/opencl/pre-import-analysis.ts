/**
 * Does what must be done while builtins are still calls with known names.
 *   get_local_id() in or below a kernel        ->  localIDPresent, and likewise for group ids and the global offset
 *   a use of sub-group ids                     ->  work-items are walked along x, then y, then z
 *   sin(fmul 2*pi, %x), with -match-sincospi   ->  sinpi(fmul 2.0, %x), and likewise cos
 *   __spirv_SConvert_Rchar_sat_rte(%i)         ->  __spirv_SConvert_Rchar_sat(%i), since integers need no rounding
 */
import {
  builtinName,
  type CallInst,
  ConstantFloat,
  float,
  type Func,
  type Instruction,
  type Module,
  type ModulePass,
  pass,
} from 'passmill';
import { type FunctionMetadata, IgcFunctions, IgcMetadata, Platform, Regkeys } from '../services/index.ts';
import { callersOf, callsTo, functionsNamed, reachable, renameBuiltin, withBuiltinName } from './support/calls.ts';
import { onlyStoredValue } from './support/uses.ts';

const PRESENCE_FLAGS = {
  _Z17get_global_offsetj: 'globalIDPresent',
  _Z12get_local_idj: 'localIDPresent',
  _Z12get_group_idj: 'groupIDPresent',
} as const;
const SUB_GROUP_ID = /^(_Z16get_sub_group_idv|_Z25__spirv_BuiltInSubgroupIdv|__builtin_spirv_BuiltInSubgroupId)$/;
/** Builtins whose result depends on which work-items share a sub-group. */
const SUB_GROUP_LAYOUT = /spirv_(Op)?Subgroup(Image)?Block|BuiltInSubgroupLocalInvocationId|get_sub_group_local_id/;
const INTEGER_CONVERSION = /^_Z\d+__spirv_([SU]Convert|SatConvert(UToS|SToU))/;
const SINE_OR_COSINE = /^_Z15__spirv_ocl_(sin|cos)f$/;

const walkInOrder = (entry: FunctionMetadata): unknown => (entry.workGroupWalkOrder = { dim0: 0, dim1: 1, dim2: 2 });
const volume = ({ dim0, dim1, dim2 }: FunctionMetadata['threadGroupSize']): number => dim0 * dim1 * dim2;

/** The users of a value, looking through a variable that holds nothing else. */
function consumersOf(value: Instruction): Instruction[] {
  return value.users.flatMap((user) => {
    if (!user.is('store') || !user.pointer.is('alloca')) return [user];
    const loads = user.pointer.users.filter((other) => other !== user);
    return loads.every((load) => onlyStoredValue(load) === value) ? loads.flatMap((load) => load.users) : [user];
  });
}

function matchMultipleOfPi(call: CallInst): void {
  const product = onlyStoredValue(call.args[0]) ?? call.args[0];
  if (!SINE_OR_COSINE.test(call.callee.name) || !product.is('fmul')) return;
  const position = product.operands.findIndex((operand) => operand instanceof ConstantFloat);
  const multiple = position < 0 ? 0 : (product.operands[position] as ConstantFloat).value / Math.PI;
  const whole = Math.round(multiple);
  if (!whole || !(Math.abs(multiple - whole) <= 1e-4)) return;
  const consumers = consumersOf(product);
  const calls = consumers.filter((user): user is CallInst => user.is('call') && SINE_OR_COSINE.test(user.callee.name));
  if (calls.length < consumers.length) return;
  product.setOperand(position, float(product.type, whole));
  for (const user of calls) {
    const { name } = user.callee;
    const options = { callingConv: user.callingConv };
    user.callee = user.module.declare(withBuiltinName(name, `${builtinName(name)}pi`), user.functionType, options);
  }
}

@pass({
  name: 'igc-Pre-BIImport-Analysis',
  summary: 'Note and simplify uses of builtins ahead of their import',
  role: 'lowering',
  inject: [IgcFunctions, IgcMetadata, Platform, Regkeys],
})
export class PreImportAnalysis implements ModulePass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly metadata: IgcMetadata,
    private readonly platform: Platform,
    private readonly regkeys: Regkeys,
  ) {}

  runOnModule(module: Module): void {
    for (const [builtin, flag] of Object.entries(PRESENCE_FLAGS))
      for (const entry of this.entriesReaching(functionsNamed(module, builtin))) entry[flag] = true;
    this.chooseWalkOrders(module);
    const { MatchSinCosPi, FastRelaxedMath } = this.metadata.module.compOpt;
    if (MatchSinCosPi && !FastRelaxedMath) callsTo(module, SINE_OR_COSINE).forEach(matchMultipleOfPi);
    for (const fn of functionsNamed(module, INTEGER_CONVERSION))
      if (fn.isDeclaration) renameBuiltin(fn, withBuiltinName(fn.name, builtinName(fn.name).replace(/_rt[ezpn]/, '')));
  }

  private entriesReaching(builtins: readonly Func[]): FunctionMetadata[] {
    return [...reachable(builtins, callersOf)].filter((fn) => this.functions.has(fn)).map((fn) => this.metadata.of(fn));
  }

  private chooseWalkOrders(module: Module): void {
    if (this.regkeys.get('ForceXYZworkGroupWalkOrder')) {
      for (const entry of this.functions.kernels.map((kernel) => this.metadata.of(kernel)))
        if (volume(entry.threadGroupSize) !== 1 && volume(entry.threadGroupSizeHint) !== 1) walkInOrder(entry);
    }
    // Without the hardware's help, a sub-group's id is computed from the local id, which needs this very order.
    if (!this.platform.hasHardwareLocalIds) {
      this.entriesReaching(functionsNamed(module, SUB_GROUP_ID)).forEach(walkInOrder);
      return;
    }
    for (const entry of this.entriesReaching(functionsNamed(module, SUB_GROUP_LAYOUT))) {
      const { dim0, dim1, dim2 } = entry.workGroupWalkOrder;
      if (!dim0 && !dim1 && !dim2) walkInOrder(entry);
    }
  }
}
