/** Diagnostics in IGC's words. */
import { builtinName, type Diagnostic, type Func, type Session } from 'passmill';
import type { Host } from 'passmill/host';
import { callersOf, reachable } from '../../passes/igc/opencl/support/calls.ts';
import { IgcFunctions, Regkeys } from '../../passes/igc/services/index.ts';

const quoted = (fn: Func): string => `'${builtinName(fn.name)}'`;

function placeOf(fn: Func, functions: IgcFunctions): string {
  if (functions.isKernel(fn)) return `in kernel ${quoted(fn)}: `;
  const kernels = [...reachable([fn], callersOf)].filter((caller) => functions.isKernel(caller)).map(quoted);
  const caller = kernels.length ? `by kernel${kernels.length > 1 ? 's' : ''} ${kernels.join(', ')}` : 'indirectly';
  return `in function ${quoted(fn)} called ${caller}: `;
}

/** Warnings go to standard output, and errors to standard error. Returns the exit status, which is always 0. */
export function report(diagnostics: readonly Diagnostic[], session: Session, { stdout, stderr }: Host): number {
  const functions = session.get(IgcFunctions);
  const lines = (wanted: Diagnostic['severity']): string[] =>
    diagnostics
      .filter(({ severity }) => severity === wanted)
      .map(({ func, message, origin }) => {
        const place = func && !func.erased ? placeOf(func, functions) : '';
        return `${wanted}: ${place}${message}${origin ? ` (in file: ${origin.file}:${origin.line})` : ''}\n`;
      });
  const warnings = lines('warning');
  for (const line of session.get(Regkeys).get('DisableDuplicateWarnings') ? new Set(warnings) : warnings)
    stdout.write(line);
  for (const line of lines('error')) stderr.write(`${line}error: backend compiler failed build.\n`);
  return 0;
}
