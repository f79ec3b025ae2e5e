/** What IGC's passes inject. */
export * from './functions.ts';
export * from './genisa.ts';
export * from './implicit-arg-table.ts';
export * from './implicit-args.ts';
export * from './metadata.ts';
export * from './mode.ts';
export * from './platform.ts';
export * from './regkeys.ts';
export * from './schema.ts';
export * from './resources.ts';
