/** OpLine as debug locations: line tables only, with one subprogram for each function that has any. */
import { debugNode, type Func, type MDNode, type Module, tuple } from 'passmill';
import { literalNode } from '../../../passes/spirv/dialect.ts';
import { Op } from '../../../passes/spirv/enums.generated.ts';
import { decodeString, type Id } from '../module.ts';
import type { ModuleIndex } from './module-index.ts';

const WARN_IF_DIFFERENT = 2;

export class LineReader {
  private readonly files = new Map<Id, MDNode>();
  private unit: MDNode | undefined;

  constructor(
    private readonly module: Module,
    private readonly index: ModuleIndex,
  ) {}

  location(fn: Func, [fileId, line, column]: readonly number[]): MDNode {
    const file = this.file(fileId);
    const subprogram = this.subprogram(fn, [fileId, line]);
    const scope =
      subprogram.node('file') === file
        ? subprogram
        : debugNode('DILexicalBlockFile', { scope: subprogram, file, discriminator: 0 });
    return debugNode('DILocation', { line, column: column > 0xffff ? 0 : column, scope });
  }

  /** The function's subprogram, which starts at this line if it has none yet. */
  subprogram(fn: Func, [fileId, line]: readonly number[]): MDNode {
    let subprogram = fn.getMetadata('dbg');
    if (!subprogram) {
      const file = this.file(fileId);
      const type = debugNode('DISubroutineType', { types: tuple([]) });
      const fields = {
        name: fn.name,
        scope: file,
        file,
        line,
        type,
        scopeLine: line,
        spFlags: 'DISPFlagDefinition',
        unit: this.compileUnit(file),
      };
      fn.setMetadata('dbg', (subprogram = debugNode('DISubprogram', fields, { distinct: true })));
    }
    return subprogram;
  }

  /** In a function with debug info, LLVM needs a location on each call that could be inlined. */
  finish(fn: Func): void {
    const scope = fn.getMetadata('dbg');
    if (scope) for (const call of fn.all('call')) call.debugLoc ??= debugNode('DILocation', { line: 0, scope });
  }

  private file(id: Id): MDNode {
    let file = this.files.get(id);
    if (!file) {
      const [, directory = '.', filename] = /^(?:(.+)[\\/])?(.*)$/s.exec(
        decodeString(this.index.definition(id, Op.String).operands),
      )!;
      this.files.set(id, (file = debugNode('DIFile', { filename, directory })));
    }
    return file;
  }

  private compileUnit(file: MDNode): MDNode {
    if (!this.unit) {
      const fields = {
        language: 'DW_LANG_OpenCL',
        file,
        isOptimized: false,
        runtimeVersion: 0,
        emissionKind: 'LineTablesOnly',
      };
      this.unit = debugNode('DICompileUnit', fields, { distinct: true });
      this.module.addNamedMetadata('llvm.dbg.cu', this.unit);
      this.module.addNamedMetadata('llvm.module.flags', literalNode(WARN_IF_DIFFERENT, 'Debug Info Version', 3));
    }
    return this.unit;
  }
}
