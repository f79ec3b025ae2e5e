/**
 * Rewrites the image and export intrinsics of 2016, and the "ShaderType" attribute, to what LLVM has today. Any other
 * legacy intrinsic is an error, since LLVM would compile it to a call of a function that does not exist.
 *
 *   define void @f() "ShaderType"="0"                             ->  define amdgpu_ps void @f()
 *   llvm.SI.image.sample.l.v4i32(<s, t, lod, undef>, ..., 15, ...)  ->  llvm.amdgcn.image.sample.l.2d(15, s, t, lod, ...)
 *   llvm.SI.export(15, 0, 1, 12, 0, x, y, z, w)                   ->  llvm.amdgcn.exp(12, 15, x, y, z, w, true, false)
 */
import { type CallInst, CFG, Diagnostics, eraseIfDead, type Func, Instruction, pass } from 'passmill';
import type { Module, ModulePass } from 'passmill';
import type { Operation } from './legacy/address.ts';
import { LegacyCall, Obstacle, type Upgrade } from './legacy/call.ts';
import { upgradeExport, upgradePack } from './legacy/exports.ts';
import { upgradeTargetRead, upgradeTargetSample, upgradeWithBits } from './legacy/images.ts';

/** The last alternative is the image intrinsics that came between these and today's, and had no dimension either. */
const LEGACY = /^llvm\.(SI\.|AMDGPU\.|AMDIL\.|amdgcn\.image\.(?!bvh)(?!.*\.([123]d|cube)))/;
const TYPE_SUFFIXES = /(\.(v\d+)?[if]\d+)*\.?$/;
const SHADER_TYPES = new Map(['ps', 'vs', 'gs', 'cs'].map((stage, number) => [`${number}`, `amdgpu_${stage}`]));

const withBits =
  (kind: Operation['kind']): Upgrade =>
  (call, modifiers) =>
    upgradeWithBits(call, { kind, modifiers: modifiers.split('.').slice(1) });

/** By the name between `llvm.SI.` and the types. An upgrade gets what the first group matches. */
const UPGRADES: readonly (readonly [RegExp, Upgrade])[] = [
  [/^image\.sample((\.c)?(\.lz?|(\.b|\.c?d)?(\.cl)?)(\.o)?)$/, withBits('sample')],
  [/^gather4((\.c)?(\.lz?|(\.b)?(\.cl)?)(\.o)?)$/, withBits('gather4')],
  [/^image\.load(\.mip)?$/, withBits('load')],
  [/^getlod$/, withBits('getlod')],
  [/^getresinfo$/, withBits('getresinfo')],
  [/^sample([bdl])?$/, upgradeTargetSample],
  [/^imageload$/, (call) => upgradeTargetRead(call, 'load')],
  [/^resinfo$/, (call) => upgradeTargetRead(call, 'getresinfo')],
  [/^export$/, upgradeExport],
  [/^packf16$/, upgradePack],
];

function replace(call: LegacyCall): void {
  const { instruction, args } = call;
  const name = instruction.callee.name.replace(/^llvm\.SI\./, '').replace(TYPE_SUFFIXES, '');
  const [pattern, upgrade] = UPGRADES.find(([each]) => each.test(name)) ?? [];
  if (!pattern || !upgrade) throw new Obstacle('LLVM no longer has it, and passmill knows no replacement');
  const replacement = call.builder.cast('bitcast', upgrade(call, pattern.exec(name)![1] ?? ''), instruction.type);
  if (replacement instanceof Instruction) replacement.takeName(instruction);
  instruction.replaceWith(replacement);
  eraseIfDead(args);
}

@pass({
  name: 'amdgpu-upgrade-intrinsics',
  summary: 'Rewrite the legacy llvm.SI image and export intrinsics to llvm.amdgcn',
  inject: [Diagnostics],
  preserves: [CFG],
  role: 'lowering',
})
export class UpgradeIntrinsics implements ModulePass {
  constructor(private readonly diagnostics: Diagnostics) {}

  runOnModule(module: Module): void {
    for (const fn of module.definitions) this.upgradeShaderType(fn);
    const legacy = module.functions.filter((fn) => fn.isDeclaration && LEGACY.test(fn.name));
    for (const fn of legacy) {
      const isDone = fn.callers.every((call) => call.erased || this.upgradeCall(call));
      if (!fn.isUsed) fn.erase();
      else if (isDone) this.diagnostics.error(`cannot upgrade @${fn.name}: it is used other than by a plain call`, fn);
    }
  }

  private upgradeShaderType(fn: Func): void {
    const type = fn.attributes.fn.get('ShaderType')?.value;
    if (type === undefined) return;
    const convention = SHADER_TYPES.get(`${type}`);
    if (!convention) return this.diagnostics.error(`"ShaderType" takes 0 to 3, not "${type}"`, fn);
    fn.callingConv ||= convention;
    fn.removeAttributes('ShaderType');
  }

  private upgradeCall(call: CallInst): boolean {
    const { name } = call.callee;
    try {
      replace(new LegacyCall(call, (message) => this.diagnostics.warning(`the upgrade of @${name} ${message}`, call)));
      return true;
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      this.diagnostics.error(`cannot upgrade @${name}: ${error.message}`, call);
      return false;
    }
  }
}
