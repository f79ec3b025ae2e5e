#!/usr/bin/env node
/** The `passmill` executable. It does no more than load `main.ts` quickly. */
import { loadWithCodeCache } from './core/host/code-cache.ts';
import type * as Main from './main.ts';

// Commander loads this for a feature that passmill does not use, and it brings streams and sockets with it.
const childProcess = new Proxy({}, { get: (_, name) => require('node:child_process')[name] });
const requireOutside = (id: string, from: string): unknown =>
  id === 'node:process'
    ? process
    : id === 'node:child_process' && from.startsWith('core-')
      ? childProcess
      : require(id);

const { main } = loadWithCodeCache(import.meta.dirname, requireOutside, process.argv.slice(2)) as typeof Main;
main(import.meta.filename);
