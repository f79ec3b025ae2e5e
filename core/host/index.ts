/** What commands need from Node: `import { ... } from 'passmill/host'`. */
export type * from './command.ts';
