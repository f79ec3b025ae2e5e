/**
 * Gives a module made-up debug info, so that `check-debugify` can tell what the passes in between lost. Each instruction
 * gets the next line number, and each value a variable. The metadata is the same as LLVM's.
 *
 *     %x = add i32 %a, 1    ->  %x = add i32 %a, 1, !dbg !DILocation(line: 1, ...)
 *                               #dbg_value(i32 %x, !DILocalVariable(name: "1", ...), ...)
 */
import {
  type Block,
  CFG,
  Console,
  debugNode,
  type Func,
  I32,
  insertDebugValue,
  type Instruction,
  int,
  isSized,
  Flag,
  type MDNode,
  type Module,
  type ModulePass,
  option,
  options,
  type OptionsOf,
  pass,
  tuple,
  type Type,
} from 'passmill';
import { stripDebugInfo } from './strip-debug.ts';

/** The named metadata that holds the numbers of lines and of variables. */
export const DEBUGIFY_COUNTS = 'llvm.debugify';

export const DebugifyOptions = options({
  level: option.choice(
    'debugify-level',
    ['locations', 'location+variables'],
    'location+variables',
    'What debugify adds',
  ),
  quiet: option.switch('debugify-quiet', 'Silence debugify and check-debugify'),
});

/** The definitions that the linker cannot swap for others. */
export const debugifiedFunctions = (module: Module): Func[] =>
  module.definitions.filter((fn) => fn.hasLocalLinkage || fn.linkage === 'external');

export const sizeInMemory = (module: Module, type: Type): number =>
  isSized(type) ? 8 * module.dataLayout.allocSize(type) : 0;

/** Nothing may stand between a `musttail` call and the return. */
function lastPlace(block: Block): Instruction {
  const last = block.last!;
  const call = last.prev?.is('bitcast') ? last.prev.prev : last.prev;
  return call?.is('call') && call.hasFlag(Flag.musttail) ? call : last;
}

class SyntheticInfo {
  lines = 0;
  variables = 0;
  readonly unit: MDNode;
  private readonly file: MDNode;
  private readonly signature = debugNode('DISubroutineType', { types: tuple([]) });
  private readonly types = new Map<number, MDNode>();

  constructor(private readonly module: Module) {
    this.file = debugNode('DIFile', { filename: module.id, directory: '/' });
    const fields = { language: 'DW_LANG_C', file: this.file, producer: 'debugify', isOptimized: true };
    this.unit = debugNode(
      'DICompileUnit',
      { ...fields, runtimeVersion: 0, emissionKind: 'FullDebug' },
      { distinct: true },
    );
  }

  addLocations(fn: Func): void {
    const { file, unit, signature: type } = this;
    const line = this.lines + 1;
    const spFlags = `${fn.hasLocalLinkage ? 'DISPFlagLocalToUnit | ' : ''}DISPFlagDefinition | DISPFlagOptimized`;
    const names = fn.name ? { name: fn.name, linkageName: fn.name } : {};
    const fields = {
      ...names,
      scope: null,
      file,
      line,
      type,
      scopeLine: line,
      spFlags,
      unit,
      retainedNodes: tuple([]),
    };
    const scope = debugNode('DISubprogram', fields, { distinct: true });
    fn.setMetadata('dbg', scope);
    for (const instruction of fn)
      instruction.debugLoc = debugNode('DILocation', { line: ++this.lines, column: 1, scope });
  }

  addVariables(fn: Func): void {
    const variables: MDNode[] = [];
    for (const block of fn.blocks) {
      if (block.isPad) continue;
      const afterPhis = block.firstNonPhi!;
      const end = lastPlace(block);
      for (const instruction of block.instructions) {
        if (instruction === end) break;
        if (instruction.type.kind !== 'void')
          variables.push(this.describe(instruction, instruction.is('phi') ? afterPhis : instruction.next!));
      }
    }
    if (!variables.length) variables.push(this.describe(lastPlace(fn.entry), lastPlace(fn.entry), true));
    fn.getMetadata('dbg')!.set('retainedNodes', tuple(variables));
  }

  private describe(instruction: Instruction, before: Instruction, isStandIn = false): MDNode {
    const value = isStandIn ? int(I32, 0) : instruction;
    const location = instruction.debugLoc!;
    const variable = debugNode('DILocalVariable', {
      name: String(++this.variables),
      scope: location.get('scope'),
      file: this.file,
      line: location.get('line'),
      type: this.typeOfSize(sizeInMemory(this.module, value.type)),
    });
    insertDebugValue({ value, variable, location }, before);
    return variable;
  }

  private typeOfSize(size: number): MDNode {
    const fields = { name: `ty${size}`, size: size || undefined, encoding: 'DW_ATE_unsigned' };
    if (!this.types.has(size)) this.types.set(size, debugNode('DIBasicType', fields));
    return this.types.get(size)!;
  }
}

@pass({
  name: 'debugify',
  summary: 'Attach made-up debug info to everything',
  inject: [DebugifyOptions, Console],
  preserves: [CFG],
})
export class Debugify implements ModulePass {
  constructor(
    private readonly options: OptionsOf<typeof DebugifyOptions>,
    private readonly console: Console,
  ) {}

  runOnModule(module: Module): void {
    if (module.namedMetadata.has('llvm.dbg.cu')) {
      if (!this.options.quiet) this.console.err('ModuleDebugify: Skipping module with debug info\n');
      return;
    }
    module.loadAll();
    // Debug info without a compile unit is a leftover, which LLVM drops as it reads.
    stripDebugInfo(module);
    const info = new SyntheticInfo(module);
    for (const fn of debugifiedFunctions(module)) {
      info.addLocations(fn);
      if (this.options.level !== 'locations') info.addVariables(fn);
    }
    module.addNamedMetadata('llvm.dbg.cu', info.unit);
    module.setNamedMetadata(DEBUGIFY_COUNTS, [tuple([int(I32, info.lines)]), tuple([int(I32, info.variables)])]);
    const versionKey = 'Debug Info Version';
    if (!module.namedMetadata.get('llvm.module.flags')?.some((flag) => flag.string(1) === versionKey))
      module.addNamedMetadata('llvm.module.flags', tuple([int(I32, 2), versionKey, int(I32, 3)]));
  }
}
