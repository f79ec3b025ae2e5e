import { type Argument, Builder, errorAt, type Func, service, type Value } from 'passmill';
import { IgcFunctions } from './functions.ts';
import { callGenIsa, genIsaName } from './genisa.ts';
import { IMPLICIT_ARGS, implicitArgType } from './implicit-arg-table.ts';
import { IgcMetadata } from './metadata.ts';
import { IgcMode } from './mode.ts';
import { ARG_INFO, type ArgInfo } from './schema.ts';

/**
 * Each function's `implicitArgInfoList`. An analysis pass lists what a function needs, `igc-add-implicit-args` appends
 * one parameter for each entry, and a resolution pass then uses those parameters.
 */
@service({ name: 'igc-implicit-args', inject: [IgcMetadata, IgcFunctions, IgcMode] })
export class ImplicitArgs {
  constructor(
    private readonly metadata: IgcMetadata,
    private readonly functions: IgcFunctions,
    private readonly mode: IgcMode,
  ) {}

  listOf(fn: Func): readonly ArgInfo[] {
    return this.metadata.find(fn)?.implicitArgInfoList ?? [];
  }

  /** `explicitArgNum` is the position of the parameter that it describes, such as the image that has this width. */
  has(fn: Func, id: number, explicitArgNum?: number): boolean {
    return this.indexOf(fn, id, explicitArgNum) >= 0;
  }

  /** Lists the argument unless it is listed already. Returns whether it is new. */
  add(fn: Func, argId: number, explicitArgNum?: number, structArgOffset?: number): boolean {
    if (this.indexOf(fn, argId, explicitArgNum, structArgOffset) >= 0) return false;
    this.metadata.of(fn).implicitArgInfoList.push({
      ...ARG_INFO.read(),
      argId,
      explicitArgNum: explicitArgNum ?? -1,
      structArgOffset: structArgOffset ?? -1,
    });
    return true;
  }

  /** Whether the function has a parameter for each entry of its list. */
  areAdded(fn: Func): boolean {
    const list = this.listOf(fn);
    const first = fn.args.length - list.length;
    if (first < 0) return false;
    // Files written for igc_opt name and type these parameters freely.
    if (this.mode.isIgcOpt) return true;
    return list.every(({ argId }, index) => {
      const { type, name } = fn.args[first + index];
      return (
        argId in IMPLICIT_ARGS &&
        type === implicitArgType(fn.module, argId) &&
        name.startsWith(IMPLICIT_ARGS[argId].name)
      );
    });
  }

  /** How many parameters come before the implicit ones, once those are added. */
  explicitCount(fn: Func): number {
    if (!this.areAdded(fn))
      throw errorAt(fn, `@${fn.name} lacks the parameters for its implicit arguments; run igc-add-implicit-args first`);
    return fn.args.length - this.listOf(fn).length;
  }

  /** The entry of a parameter; undefined for an explicit one. */
  infoOf(arg: Argument): ArgInfo | undefined {
    return this.listOf(arg.func)[arg.index - this.explicitCount(arg.func)];
  }

  /** The parameter, if the argument is listed. */
  find(fn: Func, id: number, explicitArgNum?: number, structArgOffset?: number): Argument | undefined {
    const index = this.indexOf(fn, id, explicitArgNum, structArgOffset);
    return index < 0 ? undefined : fn.args[this.explicitCount(fn) + index];
  }

  /**
   * The parameter or else, in a function that is no kernel, a call to the argument's intrinsic in the entry block.
   * If there is neither, the error names `listedBy` as the pass that is missing.
   */
  valueOf(fn: Func, id: number, listedBy: string, explicitArgNum?: number): Value {
    const found = this.find(fn, id, explicitArgNum);
    if (found) return found;
    const { name, intrinsic } = IMPLICIT_ARGS[id];
    if (!intrinsic || this.functions.isKernel(fn))
      throw errorAt(
        fn,
        `@${fn.name} lacks the implicit argument '${name}'; run ${listedBy} and igc-add-implicit-args first`,
      );
    const type = implicitArgType(fn.module, id);
    for (let call = fn.entry.first; call && genIsaName(call); call = call.next)
      if (call.type === type && genIsaName(call) === intrinsic) return call;
    return callGenIsa(Builder.atStart(fn.entry), intrinsic, type, []);
  }

  private indexOf(fn: Func, id: number, explicitArgNum?: number, structArgOffset?: number): number {
    return this.listOf(fn).findIndex(
      (info) =>
        info.argId === id &&
        info.explicitArgNum === (explicitArgNum ?? info.explicitArgNum) &&
        info.structArgOffset === (structArgOffset ?? info.structArgOffset),
    );
  }
}
