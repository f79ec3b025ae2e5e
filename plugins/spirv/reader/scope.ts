import type { Builder, Value } from 'passmill';
import type { Id } from '../module.ts';
import type { ModuleReader } from './module-reader.ts';

/** Where an instruction is being translated: in a function, or as the operation of a specialization constant. */
export interface Scope {
  readonly parent: ModuleReader;
  readonly b: Builder;
  /** In a function, casts of constants stay instructions, as they were in the module. */
  readonly foldsCasts?: boolean;
  /** With `isLoose`, a struct may come as a literal one with the same fields. */
  value(id: Id, isLoose?: boolean): Value;
}
