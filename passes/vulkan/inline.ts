/**
 * Inlines the functions that a shader cannot call: those that take, return or store pointers and resources. It refuses
 * recursion and indirect calls. A module with entry points keeps only what they reach.
 *
 *   call void @scale(ptr %x)   ->   the body of @scale
 */
import {
  CallGraph,
  errorAt,
  Func,
  GlobalVariable,
  inlineCall,
  inliningObstacle,
  type Instruction,
  type Module,
  type ModulePass,
  pass,
  type Type,
  VOID,
} from 'passmill';
import { isPadding } from 'passmill/low-level';
import { eraseUnusedGlobals } from '../generic/globaldce.ts';
import { isEntryPoint, Space } from './interface.ts';

export const holdsResource = (type: Type): boolean =>
  type.kind === 'target' ? !isPadding(type) : type.parts.some(holdsResource);

export const holdsReference = (type: Type): boolean =>
  type.kind === 'pointer' || holdsResource(type) || type.parts.some(holdsReference);

/** A variable of the shader's own that holds resources or pointers. */
export const isReferenceStore = (value: unknown): boolean =>
  value instanceof GlobalVariable &&
  !value.isDeclaration &&
  value.addressSpace !== Space.workgroup &&
  holdsReference(value.valueType);

const NEEDS_ENTRY_POINT = /^llvm\.spv\.(workgroup|global)\.size/;

/** Whether the instruction can only be lowered together with the rest of its entry point. */
function needsContext(inst: Instruction): boolean {
  if (inst.is('ptrtoint', 'inttoptr') || (inst.is('call') && NEEDS_ENTRY_POINT.test(inst.callee.name))) return true;
  if (inst.operands.some(isReferenceStore)) return true;
  return inst.is('load', 'store') && holdsReference((inst.is('load') ? inst : inst.value).type);
}

function checkCalls(fn: Func, graph: CallGraph): void {
  if (isEntryPoint(fn) && (fn.returnType !== VOID || fn.args.length))
    throw errorAt(fn, `the entry point @${fn.name} can neither take nor return values`);
  for (const call of fn.all('call')) {
    const callee = call.calledFunction;
    if (!callee) throw errorAt(call, 'a shader can only call a function by its name and with its own type');
    if (graph.isRecursive(fn) && graph.reachableFrom([callee]).has(fn))
      throw errorAt(call, `a shader cannot be recursive, but @${callee.name} leads back to @${fn.name}`);
  }
}

function keepOnlyEntryPoints(module: Module): void {
  for (const name of ['llvm.used', 'llvm.compiler.used']) module.getVariable(name)?.erase();
  for (const global of module.globals) {
    if (global.isDeclaration) continue;
    const isKept = global instanceof Func && isEntryPoint(global);
    if (!isKept) Object.assign(global, { visibility: '', dllStorage: '', comdat: undefined });
    global.linkage = isKept ? 'external' : 'internal';
  }
}

@pass({
  name: 'vulkan-inline',
  summary: 'Inline the functions that pass pointers or resources',
  role: 'lowering',
})
export class InlineReferences implements ModulePass {
  runOnModule(module: Module): void {
    for (const alias of module.aliases) alias.replaceAllUsesWith(alias.target);
    if (module.functions.some(isEntryPoint)) keepOnlyEntryPoints(module);
    eraseUnusedGlobals(module);
    const graph = new CallGraph(module);
    const uncallable = new Set<Func | undefined>();
    for (const fn of graph.bottomUp) {
      checkCalls(fn, graph);
      for (const call of fn.all('call').reverse()) {
        if (!uncallable.has(call.calledFunction)) continue;
        const obstacle = inliningObstacle(call);
        if (obstacle) throw errorAt(call, `@${call.callee.name} must be inlined, but ${obstacle}`);
        inlineCall(call);
      }
      if (!graph.callers(fn).length) continue;
      if (isEntryPoint(fn) || holdsReference(fn.functionType) || fn.instructions.some(needsContext)) uncallable.add(fn);
    }
    if (uncallable.size) eraseUnusedGlobals(module);
  }
}
