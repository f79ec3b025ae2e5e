/**
 * Expands the LLVM intrinsics that need no extended instruction set.
 *
 *   call @llvm.smax.i32(%a, %b)   ->   select (icmp sgt %a, %b), %a, %b
 *   call @llvm.assume(%c)         ->   nothing
 */
import { Builder, FAST_MATH, type Func, type Module, type ModulePass, pass, poison } from 'passmill';
import { redeclareAs, replaceNamed, rewriteCalls } from './dialect.ts';
import { type Expansion, EXPANSIONS, type Expansions } from './expansions.ts';

/** The row whose key is the longest start of the name, in whole words. */
function expansionFor(name: string, table: Expansions): Expansion | undefined {
  for (let key = name.slice('llvm.'.length); key; key = key.slice(0, Math.max(0, key.lastIndexOf('.')))) {
    if (Object.hasOwn(table, key)) return table[key];
  }
  return undefined;
}

/** Replaces the calls to each intrinsic that the table has, and then to those that this brings in. */
export function lowerIntrinsics(module: Module, table: Expansions): void {
  const isPending = (fn: Func): boolean => fn.isIntrinsic && expansionFor(fn.name, table) !== undefined && fn.isUsed;
  for (let pending = module.functions.filter(isPending); pending.length; pending = module.functions.filter(isPending)) {
    for (const intrinsic of pending) {
      const expand = expansionFor(intrinsic.name, table)!;
      const instruction = expand.asInstruction?.(intrinsic);
      if (instruction) {
        redeclareAs(intrinsic, instruction);
        continue;
      }
      rewriteCalls(intrinsic, (call) => {
        const b = Builder.before(call);
        b.fastMath = call.flags & FAST_MATH;
        const result = expand(b, call.args, call);
        if (call.type.kind === 'void') call.erase();
        else if (call.type.kind === 'struct') call.replaceWith(result ?? poison(call.type));
        else replaceNamed(call, result ?? poison(call.type));
      });
    }
  }
}

@pass({
  name: 'spirv-lower-intrinsics',
  summary: 'Expand the LLVM intrinsics that need no extended instruction set',
  role: 'lowering',
})
export class LowerIntrinsics implements ModulePass {
  runOnModule(module: Module): void {
    lowerIntrinsics(module, EXPANSIONS);
  }
}
