#!/usr/bin/env node
import { processHost, runCommandLine } from 'passmill/host';
import { createToolkit } from './toolkit.ts';

void runCommandLine(process.argv.slice(2), processHost(createToolkit())).then((status) => process.exit(status));
