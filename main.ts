#!/usr/bin/env node
import { processHost, runCommandLine } from 'passmill/host';
import { createToolkit } from './toolkit.ts';

const host = { ...processHost(createToolkit()), script: import.meta.filename };

void runCommandLine(process.argv.slice(2), host).then((status) => process.exit(status));
