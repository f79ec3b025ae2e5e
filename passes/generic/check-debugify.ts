/**
 * Reports which of the lines and variables that `debugify` made are gone, in LLVM's words. It changes nothing.
 *
 *     WARNING: Missing line 3
 *     CheckModuleDebugify: PASS
 *
 * Only a variable that is described by a value of the wrong size makes the check fail.
 */
import { CFG, Console, type DebugInst, type Module, type ModulePass, type OptionsOf, pass } from 'passmill';
import { debugifiedFunctions, DEBUGIFY_COUNTS, DebugifyOptions, sizeInMemory } from './debugify.ts';

const BANNER = 'CheckModuleDebugify';

const numbersUpTo = (count = 0): Set<number> => new Set(Array.from({ length: count }, (_, index) => index + 1));

function sizeError(debug: DebugInst): string | undefined {
  const { described, expression, variable } = debug;
  if (!described || expression.items.length) return undefined;
  const type = variable.node('type');
  const [actual, wanted] = [sizeInMemory(debug.module, described.type), type?.number('size')];
  if (!actual || !wanted) return undefined;
  // A debugger can widen an unsigned integer by itself.
  const isWrong =
    described.type.kind === 'int' ? type!.string('encoding') === 'DW_ATE_signed' && actual < wanted : actual !== wanted;
  return isWrong
    ? `ERROR: dbg.value operand has size ${actual}, but its variable has size ${wanted}:   ${debug}`
    : undefined;
}

function report(module: Module): string[] {
  const counts = module.namedMetadata.get(DEBUGIFY_COUNTS);
  if (!counts) return [`${BANNER}: Skipping module without debugify metadata`];
  const [lines, variables] = [numbersUpTo(counts[0]?.number(0)), numbersUpTo(counts[1]?.number(0))];
  const messages: string[] = [];
  let failed = false;
  for (const fn of debugifiedFunctions(module)) {
    const described: DebugInst[] = [];
    for (const instruction of fn) {
      const { debugLoc } = instruction;
      if (instruction.isDebug() && instruction.debugKind === 'dbg_value') described.push(instruction);
      else if (debugLoc) lines.delete(debugLoc.number('line') ?? 0);
      else if (!instruction.is('phi'))
        messages.push(`WARNING: Instruction with empty DebugLoc in function ${fn.name} --  ${instruction}`);
    }
    for (const debug of described) {
      const error = sizeError(debug);
      if (error) messages.push(error);
      else variables.delete(Number(debug.variable.string('name')));
      failed ||= error !== undefined;
    }
  }
  for (const line of lines) messages.push(`WARNING: Missing line ${line}`);
  for (const variable of variables) messages.push(`WARNING: Missing variable ${variable}`);
  return [...messages, `${BANNER}: ${failed ? 'FAIL' : 'PASS'}`];
}

@pass({
  name: 'check-debugify',
  summary: 'Report the debug info from debugify that was lost',
  inject: [DebugifyOptions, Console],
  preserves: [CFG],
})
export class CheckDebugify implements ModulePass {
  constructor(
    private readonly options: OptionsOf<typeof DebugifyOptions>,
    private readonly console: Console,
  ) {}

  runOnModule(module: Module): void {
    if (!this.options.quiet) this.console.err(`${report(module).join('\n')}\n`);
  }
}
