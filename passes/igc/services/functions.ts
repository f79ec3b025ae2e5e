import { Func, I32, int, MDNode, Module, service, tuple } from 'passmill';
import { Instrumentation } from 'passmill/low-level';
import { IgcMode } from './mode.ts';

export const FUNCTION_TABLE = 'igc.functions';
const TYPE_PROPERTY = 'function_type';

export const FunctionKind = { kernel: 0, callableShader: 1, user: 2 } as const;

interface Entry {
  readonly kind: number | undefined;
  /** What older versions of IGC kept here. */
  readonly others: readonly MDNode[];
}

/** `!igc.functions`: the functions that IGC compiles, and which of them are kernels. Changes are written at the end. */
@service({ name: 'igc-functions', inject: [Module, IgcMode, Instrumentation] })
export class IgcFunctions {
  private readonly entries = new Map<Func, Entry>();
  /** A module from another front end has no table, so its calling conventions tell what is a kernel. */
  private isImplied: boolean;
  private isChanged = false;

  constructor(
    private readonly module: Module,
    private readonly mode: IgcMode,
    instrumentation: Instrumentation,
  ) {
    const table = module.namedMetadata.get(FUNCTION_TABLE);
    this.isImplied = !table && !mode.isIgcOpt;
    for (const row of table ?? []) {
      const fn = row.value(0);
      const properties = row.node(1)?.items.filter((item) => item instanceof MDNode) ?? [];
      const type = properties.find((property) => property.string(0) === TYPE_PROPERTY);
      if (fn instanceof Func)
        this.entries.set(fn, { kind: type?.number(1), others: properties.filter((property) => property !== type) });
    }
    instrumentation.add({ afterPipeline: () => this.writeBack() });
  }

  /** In the order of the table. */
  get all(): Func[] {
    return this.isImplied ? this.module.definitions : [...this.entries.keys()].filter((fn) => !fn.erased);
  }

  get kernels(): Func[] {
    return this.all.filter((fn) => this.isKernel(fn));
  }

  has(fn: Func): boolean {
    return this.isImplied ? !fn.isDeclaration : this.entries.has(fn);
  }

  /** One of `FunctionKind`. */
  kindOf(fn: Func): number | undefined {
    if (!this.isImplied) return this.entries.get(fn)?.kind;
    return fn.isDeclaration ? undefined : FunctionKind[fn.isKernel ? 'kernel' : 'user'];
  }

  isKernel(fn: Func): boolean {
    return !fn.isDeclaration && this.kindOf(fn) === FunctionKind.kernel;
  }

  set(fn: Func, kind: number): void {
    this.beginChange();
    this.entries.set(fn, { kind, others: this.entries.get(fn)?.others ?? [] });
  }

  delete(fn: Func): void {
    this.beginChange();
    this.entries.delete(fn);
  }

  /** Has the table written again, without the rows of functions that are gone. */
  beginChange(): void {
    if (this.isImplied) for (const fn of this.all) this.entries.set(fn, { kind: this.kindOf(fn), others: [] });
    this.isImplied = false;
    this.isChanged = true;
  }

  private writeBack(): void {
    if (!this.isChanged) return;
    const rows = this.all.map((fn) => {
      const { kind, others } = this.entries.get(fn)!;
      const type = kind === undefined ? [] : [tuple([TYPE_PROPERTY, int(I32, kind)])];
      return tuple([fn, tuple(this.mode.isIgcOpt ? type : [...type, ...others])]);
    });
    this.module.setNamedMetadata(FUNCTION_TABLE, rows);
  }
}

/** Whether a stack call or an indirect call may lead to the function. No implicit argument is passed along those. */
export function isUnderStackCall(fn: Func): boolean {
  const reached = new Set([fn]);
  for (const next of reached) {
    if (next.hasAttribute('visaStackCall') || next.hasAttribute('referenced-indirectly')) return true;
    for (const call of next.callers) reached.add(call.func!);
  }
  return false;
}
