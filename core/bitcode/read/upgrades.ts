/** What the LLVM that wrote a file would itself change when it reads the file. Its text reader does none of this. */
import { type AttributeSet, stringAttribute } from '../../ir/attributes.ts';
import { MDNode, tuple } from '../../ir/metadata.ts';

/** The targets, the first LLVM that does it, what the layout must not have yet, and what is appended. */
const LAYOUT_ADDITIONS: readonly (readonly [RegExp, number, RegExp, string])[] = [
  [/^(amdgcn|r600)/, 12, /(^|-)G/, 'G1'],
  [/^spirv?(32|64)|^spir(-|$)/, 19, /(^|-)G/, 'G1'],
  [/^(aarch64|arm64)/, 19, /^$|-Fn32/, 'Fn32'],
  [/^amdgcn/, 17, /(^|-)ni/, 'ni:7:8:9'],
  [/^amdgcn/, 17, /(^|-)p7/, 'p7:160:256:256:32'],
  [/^amdgcn/, 21, /(^|-)p8/, 'p8:128:128:128:48'],
  [/^amdgcn/, 17, /(^|-)p8/, 'p8:128:128'],
  [/^amdgcn/, 18, /(^|-)p9/, 'p9:192:256:256:32'],
];

const WITH_MIXED_POINTERS = '$&-p270:32:32-p271:32:32-p272:64:64';

function upgradeX86Layout(layout: string, triple: string, producer: number): string {
  if (producer >= 14 && /^i.86-.*(win32|windows(-msvc.*)?)$/.test(triple))
    layout = layout.replace('-f80:32-', '-f80:128-');
  if (producer >= 10 && !layout.includes('-p270:'))
    layout = layout.replace(/^e-m:[a-z](-p:32:32)?(?=-[if]64:)/, WITH_MIXED_POINTERS);
  if (producer < 18 || layout.includes('-i128:128')) return layout;
  // It goes behind the pointers and integers, provided that those all come first.
  return layout.replace(/^e(-[mpi][^-]*)*(?=(-[^mpi][^-]*)*$)/, '$&-i128:128');
}

/** Only the layouts of GPUs and of x86, AArch64 and POWER, their usual hosts, are upgraded. */
export function upgradeDataLayout(layout: string, triple: string, producer: number): string {
  if (/^(x86_64|i[3-6]86)/.test(triple)) return upgradeX86Layout(layout, triple, producer);
  if (producer >= 20 && triple.startsWith('powerpc64')) return layout.replace(/-i64:64(?!-i128)/, '$&-i128:128');
  if (producer >= 20 && /^(aarch64|arm64)/.test(triple))
    layout = layout.replace(/^e-m:[a-z](?=-(?!p))/i, WITH_MIXED_POINTERS);
  for (const [targets, since, present, addition] of LAYOUT_ADDITIONS)
    if (producer >= since && targets.test(triple) && !present.test(layout)) layout += (layout && '-') + addition;
  return producer >= 22 && /^(amdgcn|r600)/.test(triple) && !layout.includes('m:e') ? `m:e-${layout}` : layout;
}

const RETIRED = ['null-pointer-is-valid', 'no-frame-pointer-elim', 'no-frame-pointer-elim-non-leaf'];

export function upgradeAttributes(set: AttributeSet, producer: number): AttributeSet {
  if (producer < 11) return set;
  const [nullIsValid, keepsFrames, keepsInNonLeaves] = RETIRED.map((name) => set.get(name));
  const frames = keepsFrames?.value === 'true' ? 'all' : keepsInNonLeaves ? 'non-leaf' : keepsFrames && 'none';
  return set
    .without(...RETIRED)
    .with(...(nullIsValid?.value === 'true' ? ['null_pointer_is_valid'] : []))
    .with(...(frames ? [stringAttribute('frame-pointer', frames)] : []));
}

function subprogramOf(entity: MDNode): MDNode | undefined {
  const scopes = new Set([entity.node('scope')]);
  for (const scope of scopes) if (scope?.kind?.startsWith('DILexicalBlock')) scopes.add(scope.node('scope'));
  return [...scopes].find((scope) => scope?.kind === 'DISubprogram');
}

/** From LLVM 17 on, what a function imports is listed by that function, and not by its unit. */
export function upgradeImports(units: readonly MDNode[], producer: number): void {
  for (const unit of producer < 17 ? [] : units) {
    const imports = unit.node('imports')?.items.filter((item) => item instanceof MDNode) ?? [];
    const kept: MDNode[] = [];
    for (const entity of imports) {
      const subprogram = subprogramOf(entity);
      if (!subprogram) kept.push(entity);
      else
        subprogram.set(
          'retainedNodes',
          tuple([...((subprogram.node('retainedNodes')?.items ?? []) as MDNode[]), entity]),
        );
    }
    if (kept.length < imports.length) unit.set('imports', tuple(kept));
  }
}
