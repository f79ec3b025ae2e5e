/** The dependency-injection container of one run: one input, from reading to writing. */
import {
  type Dependency,
  declareProvided,
  makeInjectable,
  type Provider,
  type ServiceClass,
  type ServiceToken,
  type Token,
  tokenOf,
} from './tokens.ts';
import { container, type DependencyContainer, instanceCachingFactory } from 'tsyringe';
import { Module } from '../ir/module.ts';
import { UserError } from '../ir/source.ts';

export class Session {
  private readonly container: DependencyContainer;
  private readonly providers = new Map<symbol, Provider>();

  /** Of two providers for one token the later wins, and items for an extension point add up. */
  constructor(providers: readonly Provider[] = []) {
    // Services are registered on a child and never on the root, so that runs share nothing.
    this.container = container.createChildContainer();
    for (const provider of providers) {
      const earlier = this.providers.get(provider.token.key)?.items ?? [];
      this.providers.set(
        provider.token.key,
        provider.items ? { ...provider, items: [...earlier, ...provider.items] } : provider,
      );
    }
    this.set(Session, this);
  }

  get<T>(dependency: Dependency<T>): T {
    const token = tokenOf(dependency);
    this.register(token, []);
    return this.container.resolve<T>(token.key);
  }

  /** Gives the value of a token that has no default, such as the module once it is read. */
  set<T>(dependency: Dependency<T>, value: T): void {
    this.container.register(tokenOf(dependency).key, { useFactory: () => value });
  }

  /** @internal Constructs an injectable class. `overrides` hold for its own arguments only. */
  construct<T>(
    target: ServiceClass<T>,
    label: string,
    dependencies: readonly Dependency[],
    overrides: ReadonlyMap<symbol, unknown> = new Map(),
  ): T {
    const scope = overrides.size ? this.container.createChildContainer() : this.container;
    for (const [key, useValue] of overrides) scope.register(key, { useValue });
    // Resolved here first, because tsyringe would wrap their errors in messages of its own.
    for (const token of dependencies.map(tokenOf)) {
      this.register(token, [label]);
      scope.resolve(token.key);
    }
    makeInjectable(target, dependencies);
    return scope.resolve<T>(target as new () => T);
  }

  private register(token: Token<unknown>, neededBy: readonly string[]): void {
    if (this.container.isRegistered(token.key)) return;
    const provider = this.providers.get(token.key);
    const useClass = provider ? provider.useClass : (token as Partial<ServiceToken>).useClass;
    if (!useClass && !provider && !token.create) {
      const who = neededBy.length ? `'${neededBy.at(-1)}' injects` : 'this run needs';
      throw new UserError(
        `${who} the service '${token.label}', which nothing provides. Add provide(token, implementation) to the 'provides' list of a plugin.`,
      );
    }
    if (neededBy.includes(token.label))
      throw new UserError(`services inject each other in a circle: ${[...neededBy, token.label].join(' -> ')}`);
    const dependencies = useClass ? tokenOf(useClass).inject : provider ? [] : token.inject;
    for (const dependency of dependencies) this.register(tokenOf(dependency), [...neededBy, token.label]);
    const create = (): unknown => {
      if (useClass) return this.construct(useClass, token.label, dependencies);
      if (provider) return provider.items ?? provider.useValue;
      return token.create!(...(dependencies.map((dependency) => this.get(dependency)) as never[]));
    };
    this.container.register(token.key, { useFactory: instanceCachingFactory(create) });
  }
}

declareProvided(Session, 'session');
declareProvided(Module, 'module');
