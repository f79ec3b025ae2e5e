/** Keeps each different version of each function, and of what lies outside functions. */
import { Func, type GlobalValue, type Module, type Unit } from 'passmill';
import { Snapshots } from 'passmill/host';
import type { History } from './data.ts';

const OUTSIDE = '(globals and metadata)';
/** In a larger module, what function passes declare is recorded only with the next module pass, or at the end. */
const MOST_FUNCTIONS = 1000;

export class Histories {
  readonly all = new Map<string, History>();
  /** Each different line, with its number. */
  readonly lines = new Map<string, number>();
  private readonly snapshots: Snapshots;
  private readonly seenEdits = new WeakMap<Func, number>();
  private readonly unnamed = new Map<Func, string>();
  private seenGlobalEdits = -1;

  constructor(private readonly module: Module) {
    this.snapshots = new Snapshots(module);
  }

  /** Records what changed in the unit since the last call as the work of `pass`. */
  update(unit: Unit, pass: number): void {
    const { module } = this;
    if (unit instanceof Func) this.updateFunction(unit, pass, false);
    // A change outside the bodies, such as a new name, may show in any of them.
    const hasChangedOutside = module.globalEdits !== this.seenGlobalEdits;
    if (!(unit instanceof Func)) {
      const { definitions } = module;
      for (const fn of definitions) this.updateFunction(fn, pass, hasChangedOutside);
      const left = new Set([OUTSIDE, ...definitions.map((fn) => this.nameOf(fn))]);
      for (const name of this.all.keys()) if (!left.has(name)) this.add(name, false, pass, '');
    }
    if (!hasChangedOutside || (unit instanceof Func && module.functions.length > MOST_FUNCTIONS)) return;
    this.seenGlobalEdits = module.globalEdits;
    const outside = module.globals.filter((global) => !(global instanceof Func) || global.isDeclaration);
    const texts = [...outside.map((global) => this.print(global)), this.snapshots.namedMetadata()];
    this.add(OUTSIDE, false, pass, texts.filter(Boolean).join('\n'));
  }

  private updateFunction(fn: Func, pass: number, isForced: boolean): void {
    const edits = fn.edits + fn.revision;
    if (!isForced && this.seenEdits.get(fn) === edits) return;
    this.seenEdits.set(fn, edits);
    this.add(this.nameOf(fn), fn.isKernel, pass, fn.isDeclaration ? '' : this.print(fn));
  }

  private nameOf(fn: Func): string {
    if (!fn.name && !this.unnamed.has(fn)) this.unnamed.set(fn, `(unnamed ${this.unnamed.size})`);
    return fn.name || this.unnamed.get(fn)!;
  }

  private print(global: GlobalValue): string {
    try {
      // IR from before LLVM 9 has the number of a block in a comment.
      return this.snapshots.global(global).replace(/^; <label>:/gm, '');
    } catch (error) {
      return `; @${global.name} is too broken to print: ${(error as Error).message}`;
    }
  }

  private add(name: string, isKernel: boolean, pass: number, text: string): void {
    const lines = text ? text.split('\n').map((line) => this.numberOf(line)) : [];
    const history = this.all.get(name) ?? { name, isKernel, versions: [] };
    const last = history.versions.at(-1)?.lines ?? [];
    if (last.length === lines.length && last.every((line, at) => line === lines[at])) return;
    history.versions.push({ pass, lines });
    this.all.set(name, history);
  }

  private numberOf(line: string): number {
    if (!this.lines.has(line)) this.lines.set(line, this.lines.size);
    return this.lines.get(line)!;
  }
}
