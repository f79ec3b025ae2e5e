/**
 * Lowers the math, common and geometric builtins. Where Vulkan's instruction is less precise than OpenCL asks, or has
 * no defined result, the call goes to a function that this pass writes.
 *
 *   call float @_Z5floorf(float %x)   ->   call float @__spirv_glsl_Floor(float %x)
 *   call float @_Z3sinf(float %x)     ->   call float @clspv.sin.f32(float %x)
 */
import {
  Builder,
  Flag,
  float,
  FLOAT,
  type Func,
  functionType,
  HALF,
  I32,
  inlineCall,
  type Module,
  type ModulePass,
  type OptionsOf,
  pass,
  withScalar,
} from 'passmill';
import { typeSuffix } from 'passmill/low-level';
import { type Rewrite, rowOf, type Site } from '../../opencl/builtins/site.ts';
import { InliningOptions } from '../prepare.ts';
import { divide } from './arithmetic.ts';
import { EXACT, fmaOfHalves, OF_ANY_WIDTH } from './math/exact.ts';
import { EXPONENTIAL } from './math/exponential.ts';
import { DIRECT, NARROW, NATIVE, UNCHECKED } from './math/native.ts';
import { SPECIAL } from './math/special.ts';
import { TRIGONOMETRIC } from './math/trigonometric.ts';
import { BuiltinOptions, type BuiltinSettings, hasFusedFma, wantsNative } from './options.ts';
import { applyLanewise, lanewise, rewriteBuiltins, termsOf } from './rewrite.ts';
import { type Formula, type Term, termsAt } from './term.ts';

const ACCURATE = { ...EXACT, ...EXPONENTIAL, ...TRIGONOMETRIC, ...SPECIAL };
const QUOTIENTS: Readonly<Record<string, Formula>> = { divide, recip: (x) => divide(x.like(1), x) };

/** The builtins with a second result: what they return, and what they store. */
const TWO_RESULTS: Readonly<Record<string, readonly [string, string]>> = {
  fract: ['fract', 'floor'],
  modf: ['modf', 'trunc'],
  frexp: ['frexp', 'frexp.exponent'],
  sincos: ['sin', 'cos'],
  remquo: ['remainder', 'remquo.quotient'],
  lgamma_r: ['lgamma', 'lgamma.sign'],
};
const INTEGER_RESULTS = new Set(['ilogb', 'frexp.exponent', 'remquo.quotient', 'lgamma.sign']);
const SCALAR_RESULTS = new Set(['length', 'distance']);

/** For these, Vulkan's bounds are those of `-cl-fast-relaxed-math`. */
const RELAXED = new Set('sin cos tan exp exp2 exp10 log log2 powr'.split(' '));

const halfAsFloat =
  (formula: Formula): Formula =>
  (...args) => {
    if (args[0].type.scalar !== HALF) return formula(...args);
    const result = formula(...args.map((arg) => (arg.isFloat ? arg.resize(FLOAT) : arg)));
    return result.isFloat ? result.resize(HALF) : result;
  };

/** The driver may fuse it. */
const looseMad: Rewrite = ({ b, args: [x, y, z] }) => {
  b.fastMath |= Flag.contract;
  return b.binary('fadd', b.binary('fmul', x, y), z);
};

@pass({
  name: 'clspv-lower-math',
  summary: "Lower the math builtins, to OpenCL's precision",
  inject: [BuiltinOptions, InliningOptions],
  role: 'lowering',
})
export class LowerMathBuiltins implements ModulePass {
  private readonly library = new Map<string, Func>();

  constructor(
    private readonly settings: BuiltinSettings,
    private readonly inlining: OptionsOf<typeof InliningOptions>,
  ) {}

  runOnModule(module: Module): void {
    rewriteBuiltins(module, (name) => this.rewriteFor(name));
    for (const fn of this.library.values()) {
      if (!this.inlining.inlinesAll && (this.inlining.keepsSingle || fn.useCount > 1)) continue;
      for (const call of fn.callers) inlineCall(call);
      fn.erase();
    }
    this.library.clear();
  }

  private rewriteFor(name: string): Rewrite | undefined {
    if (name === 'nan') return ({ type }) => float(type, NaN);
    if (name === 'mad') return looseMad;
    const results = rowOf(TWO_RESULTS, name);
    if (results) return (site) => this.withSecondResult(site, name, results).value;
    const [, prefix, base] = /^(native_|half_)?(.*)$/.exec(name)!;
    const unchecked = prefix ? rowOf(UNCHECKED, base) : undefined;
    if (unchecked && (prefix === 'native_' || wantsNative(this.settings, name)))
      return (site) => applyLanewise(site, unchecked);
    if (prefix ? !unchecked : ![DIRECT, ACCURATE, OF_ANY_WIDTH].some((table) => rowOf(table, name))) return undefined;
    return (site) =>
      site.args[0].type.scalar.kind === 'float' ? applyLanewise(site, this.formulaFor(site, name, base)) : undefined;
  }

  private withSecondResult(site: Site, name: string, [returned, stored]: readonly [string, string]): Term {
    const args = termsOf(site);
    const pointer = args.pop()!;
    const [second, first] = [stored, returned].map((part) => lanewise(this.formulaFor(site, name, part), args));
    site.b.store(second.value, pointer.value);
    return first;
  }

  private formulaFor({ args: [{ type }], call }: Site, builtin: string, name: string): Formula {
    const { bits } = type.scalar;
    if (name === 'fma' && hasFusedFma(this.settings, bits)) return (x, y, z) => x.spirv('FmaKHR', x.type, y, z);
    const isNative = wantsNative(this.settings, builtin) || (call.hasFlag(Flag.afn) && RELAXED.has(name));
    const native = isNative ? (rowOf(NATIVE, name) ?? (bits > 32 ? undefined : rowOf(NARROW, name))) : undefined;
    if (name === 'fma' && bits === 16 && !native) return fmaOfHalves;
    const short = native ?? rowOf(DIRECT, name) ?? rowOf(OF_ANY_WIDTH, name) ?? rowOf(QUOTIENTS, name);
    return short ?? halfAsFloat((...args) => this.callLibrary(name, args));
  }

  private callLibrary(name: string, args: readonly Term[]): Term {
    const [{ b, type }] = args;
    const symbol = `clspv.${name}.${typeSuffix(type)}`;
    let fn = this.library.get(symbol);
    if (!fn) {
      const result = INTEGER_RESULTS.has(name) ? withScalar(type, I32) : SCALAR_RESULTS.has(name) ? type.scalar : type;
      const params = args.map((arg) => arg.type);
      fn = b.module.addFunction(symbol, functionType(result, params), { linkage: 'internal' });
      fn.addAttributes('nounwind', 'willreturn', 'readnone');
      const value = ACCURATE[name](...termsAt(Builder.atEnd(fn.addBlock('entry')), fn.args));
      value.b.ret(value.value);
      this.library.set(symbol, fn);
    }
    const values = args.map(({ value }) => value);
    return args[0].wrap(b.call(fn, values));
  }
}
