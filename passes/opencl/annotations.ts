/**
 * Turns `__attribute__((annotate))` into `UserSemantic` decorations, and drops the globals that only tools read.
 *
 *   call @llvm.var.annotation(ptr %x, ptr @.str, ...)   ->   %x = alloca i32, !spirv.Decorations !{!{i32 5635, !"text"}}
 */
import {
  type Constant,
  ConstantInt,
  GlobalValue,
  GlobalVariable,
  Instruction,
  memberCount,
  type Module,
  type ModulePass,
  pass,
  stringOf,
  stripPointerCasts,
  type Value,
  zero,
} from 'passmill';
import { decorate, rewriteCalls } from '../spirv/dialect.ts';
import { Decoration } from '../spirv/enums.generated.ts';
import { SpirvTarget } from '../spirv/target.ts';

/** The threads per execution unit that each value of `!RegisterAllocMode` asks Intel's compiler for. */
const THREAD_COUNTS = [0, 8, 4];

const contentOf = (pointer: Value | undefined): Constant | undefined => {
  const variable = pointer && stripPointerCasts(pointer);
  return variable instanceof GlobalVariable ? variable.initializer : undefined;
};

const membersOf = (constant: Constant | undefined): Constant[] =>
  Array.from({ length: constant ? memberCount(constant.type) : 0 }, (_, index) => constant!.member(index)!);

/** `text`, or with arguments `text: 1, 2`. */
function annotationText([, text, , , args]: readonly Value[]): string {
  const values = membersOf(contentOf(args)).map((value) =>
    value instanceof ConstantInt ? (value.type.bits > 1 ? value.signed : value.value) : stringOf(contentOf(value)),
  );
  return `${stringOf(contentOf(text)) ?? ''}${values.length ? `: ${values.join(', ')}` : ''}`;
}

@pass({
  name: 'opencl-annotations',
  summary: 'Turn annotations into UserSemantic decorations',
  inject: [SpirvTarget],
  role: 'lowering',
})
export class LowerAnnotations implements ModulePass {
  constructor(private readonly target: SpirvTarget) {}

  runOnModule(module: Module): void {
    for (const { operands } of membersOf(module.getVariable('llvm.global.annotations')?.initializer)) {
      if (operands.length) this.annotate(stripPointerCasts(operands[0]), annotationText(operands));
    }
    for (const fn of module.functions) {
      const threads = THREAD_COUNTS[fn.getMetadata('RegisterAllocMode')?.number(0) ?? -1];
      if (threads !== undefined) this.annotate(fn, `num-thread-per-eu ${threads}`);
      if (!/^llvm\.(var|ptr)\.annotation/.test(fn.name)) continue;
      rewriteCalls(fn, (call) => {
        let [pointer] = call.operands;
        while (pointer.is('call') && pointer.callee === fn) [pointer] = pointer.operands;
        this.annotate(pointer, annotationText(call.args));
        call.replaceWith(call.operands[0]);
      });
    }
    const forTools = module.variables.filter(
      ({ name, section }) =>
        section === 'llvm.metadata' || /^llvm\.(global\.annotations|(compiler\.)?used)$/.test(name),
    );
    for (const variable of forTools.filter(({ name }) => name.startsWith('llvm.'))) {
      variable.replaceAllUsesWith(zero(variable.type));
      variable.erase();
    }
    for (const variable of forTools.toReversed()) if (!variable.erased && !variable.isUsed) variable.erase();
  }

  private annotate(value: Value, text: string): void {
    if (this.target.maxVersion >= 0x10400 && (value instanceof Instruction || value instanceof GlobalValue))
      decorate(value, Decoration.UserSemantic, text);
  }
}
