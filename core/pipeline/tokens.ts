/** What can be injected, and how a plugin provides or replaces it. */
// tsyringe refuses to load without it.
import 'reflect-metadata/lite';
import { inject, injectable } from 'tsyringe';

/** Stands for a value of type `T` in an `inject` list. */
export interface Token<T> {
  readonly key: symbol;
  /** For messages. */
  readonly label: string;
  /** What `create` needs. */
  readonly inject: readonly Dependency[];
  /** Makes the value for one run, unless a plugin provides it. */
  readonly create?: (...dependencies: never[]) => T;
}

export type ServiceClass<T = unknown> = abstract new (...dependencies: never[]) => T;

/** A token, a `@service` class, or `Module`. */
export type Dependency<T = unknown> = Token<T> | ServiceClass<T>;

export type Resolved<D> = D extends ServiceClass<infer T> ? T : D extends Token<infer T> ? T : never;
export type ResolvedAll<D extends readonly unknown[]> = { -readonly [K in keyof D]: Resolved<D[K]> };

/** A class decorator, under either decorator standard, that only fits a constructor with these parameters. */
export type InjectingDecorator<D extends readonly Dependency[], Instance> = <
  C extends new (...dependencies: ResolvedAll<D>) => Instance,
>(
  target: C,
  context?: unknown,
) => C;

/** A service with no default. A plugin gives it with `provide`. */
export function token<T>(name: string): Token<T> {
  return { key: Symbol.for(`passmill.service.${name}`), label: name, inject: [] };
}

const classTokens = new WeakMap<ServiceClass, Token<unknown>>();

/** @internal Makes a class usable in `inject` lists although each run provides its instance. */
export function declareProvided(target: ServiceClass, name: string): void {
  classTokens.set(target, token(name));
}

export function tokenOf<T>(dependency: Dependency<T>): Token<T> {
  const found = typeof dependency === 'function' ? classTokens.get(dependency) : dependency;
  if (!found?.key)
    throw new TypeError(
      `${(dependency as ServiceClass | undefined)?.name ?? dependency} cannot be injected: mark the class with @service`,
    );
  return found as Token<T>;
}

/** @internal A forgotten dependency would otherwise arrive as undefined. */
export function checkDependencies(target: ServiceClass, dependencies: readonly Dependency[]): void {
  if (target.length > dependencies.length) {
    throw new TypeError(
      `the constructor of ${target.name} takes ${target.length} arguments, but its inject list names ${dependencies.length}`,
    );
  }
  dependencies.forEach(tokenOf);
}

const injectables = new WeakSet<ServiceClass>();

/** @internal Does what `@inject` and `@injectable` would, since esbuild emits no decorator metadata. Only classes that a run constructs pay for it. */
export function makeInjectable(target: ServiceClass, dependencies: readonly Dependency[]): void {
  if (injectables.has(target)) return;
  injectables.add(target);
  dependencies.forEach((dependency, index) => inject(tokenOf(dependency).key)(target, undefined, index));
  injectable()(target as never);
}

export interface ServiceToken extends Token<unknown> {
  readonly useClass: ServiceClass;
}

/** Marks a class that each run constructs once, when something first injects it. */
export function service<const D extends readonly Dependency[] = []>(
  declaration: { name?: string; inject?: D } = {},
): InjectingDecorator<D, unknown> {
  return (target) => {
    const { name, inject: dependencies = [] } = declaration;
    const useClass = target as unknown as ServiceClass;
    checkDependencies(useClass, dependencies);
    // Two classes may well share a name, so only a name that was given makes a global key.
    const key = name ? token(name).key : Symbol(target.name);
    classTokens.set(useClass, { key, label: name ?? target.name, inject: dependencies, useClass } as ServiceToken);
    return target;
  };
}

export interface Provider {
  readonly token: Token<unknown>;
  readonly useClass?: ServiceClass;
  readonly useValue?: unknown;
  /** Items for an extension point. */
  readonly items?: readonly unknown[];
}

/** The public members of `T`, so that a stand-in need not extend the class that it replaces. */
export type Surface<T> = T extends object ? Pick<T, keyof T> : T;

/** Gives or replaces a service: by a `@service` class, or by a ready value. */
export function provide<T>(
  dependency: Dependency<T>,
  implementation: ServiceClass<Surface<NoInfer<T>>> | Surface<NoInfer<T>>,
): Provider {
  const target = tokenOf(dependency);
  const useClass = implementation as ServiceClass;
  return typeof implementation === 'function' && classTokens.has(useClass)
    ? { token: target, useClass }
    : { token: target, useValue: implementation };
}

/** A list that plugins add to with `contribute`. Injecting it yields all the items. */
export function extensionPoint<T>(name: string): Token<readonly T[]> {
  return { ...token(name), create: () => [] };
}

export function contribute<T>(point: Token<readonly T[]>, ...items: readonly NoInfer<T>[]): Provider {
  return { token: point, items };
}
