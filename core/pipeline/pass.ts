/** Declaring passes and pipelines. */
import type { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import type { Preserved } from './analysis.ts';
import { type Dependency, type InjectingDecorator, checkDependencies, type ResolvedAll } from './tokens.ts';

/** Runs on each function that has a body. It may add globals and declarations, and read the rest of the module. */
export interface FunctionPass {
  run(fn: Func): void;
  /** Runs once, after the last function. */
  finish?(module: Module): void;
}

export interface ModulePass {
  runOnModule(module: Module): void;
}

export type Pass = FunctionPass | ModulePass;
export type PassClass = new (...dependencies: never[]) => Pass;

export interface PassDeclaration<D extends readonly Dependency[] = readonly Dependency[]> {
  /** As in `-passes=name` and `-name`. */
  readonly name: string;
  readonly aliases?: readonly string[];
  /** One line, for `-print-passes` and the pass reference. */
  readonly summary?: string;
  /** The constructor's arguments: services, analyses and option groups. */
  readonly inject?: D;
  /** The analyses that stay right although the pass edits the IR. */
  readonly preserves?: readonly Preserved[];
  /**
   * An optimization leaves `optnone` functions alone. A lowering is needed for a right result, and an inspection only
   * looks, so bisecting skips neither.
   */
  readonly role?: 'optimization' | 'lowering' | 'inspection';
  /** The passes whose work this one builds on. A pipeline that has one of them only after this pass is refused. */
  readonly after?: readonly string[];
}

export interface PassInfo extends PassDeclaration {
  readonly scope: 'function' | 'module';
  readonly class: PassClass;
}

const declarations = new WeakMap<PassClass, PassInfo>();

/** Marks a class as a pass. In plain JavaScript, call it: `pass({ name: 'mine' })(class { run(fn) {} })`. */
export function pass<const D extends readonly Dependency[] = []>(
  declaration: PassDeclaration<D>,
): InjectingDecorator<D, Pass> {
  return (target) => {
    const passClass = target as unknown as PassClass;
    const methods = target.prototype as Partial<FunctionPass & ModulePass>;
    if (!methods.run === !methods.runOnModule)
      throw new TypeError(`the pass '${declaration.name}' needs one method of run(fn) and runOnModule(module)`);
    checkDependencies(passClass, declaration.inject ?? []);
    declarations.set(passClass, { ...declaration, scope: methods.run ? 'function' : 'module', class: passClass });
    return target;
  };
}

export function passInfo(passClass: PassClass): PassInfo {
  const info = declarations.get(passClass);
  if (!info) throw new TypeError(`${passClass.name} is not a pass: mark the class with @pass({ name: '...' })`);
  return info;
}

/** A pass with parameters, as in `inline<threshold=5>`. */
export interface ConfiguredPass {
  readonly pass: PassClass;
  readonly parameters: string;
}

export type Step = PassClass | ConfiguredPass | Pipeline;

export interface Pipeline {
  readonly name: string;
  readonly summary?: string;
  readonly inject: readonly Dependency[];
  /** Later passes need the work of these, so bisecting never skips them, whatever their roles. */
  readonly isRequired?: boolean;
  /** Text is what `-passes=` takes. */
  readonly steps: string | readonly Step[] | ((...dependencies: never[]) => readonly Step[]);
}

/** Declares a named pipeline. Its steps may depend on injected options and services. */
export function pipeline<const D extends readonly Dependency[] = []>(declaration: {
  readonly name: string;
  readonly summary?: string;
  readonly inject?: D;
  readonly isRequired?: boolean;
  readonly steps: string | readonly Step[] | ((...dependencies: ResolvedAll<D>) => readonly Step[]);
}): Pipeline {
  return { inject: [], ...declaration } as Pipeline;
}
