/** Converts attributes, calling conventions and the properties of globals. */
import { attribute, type Attribute, type AttributeList, AttributeSet, type Module, type Value } from 'passmill';
import { Access, ATTRIBUTES, memoryEffects } from 'passmill/low-level';
import { spellOutPointees } from './opaque-pointers.ts';
import { lacks, versionTable } from './versions.ts';

const MEMORY_SINCE = 16;
const CAPTURES_SINCE = 21;
const OLD_MEMORY = [
  'readnone',
  'readonly',
  'writeonly',
  'argmemonly',
  'inaccessiblememonly',
  'inaccessiblemem_or_argmemonly',
];
/** The others only promise something, so they can go. */
const NOT_HINTS = /^(sanitize_|coro_only|presplitcoroutine|fn_ret_thunk_extern|hybrid_patchable)/;
const CONVENTIONS_SINCE = versionTable({
  16: 'aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x2',
  17: 'amdgpu_cs_chain amdgpu_cs_chain_preserve',
  18: 'm68k_rtdcc graalcc',
  19: 'preserve_nonecc riscv_vector_cc aarch64_sme_preservemost_from_x1',
  22: 'amdgpu_gfx_whole_wave',
});

const accessName = (access: number): string => Object.keys(Access)[access];

/** Where locations differ and the version cannot tell them apart, it is told the sum. */
function memoryAttributes(set: AttributeSet, version: number): (Attribute | string)[] {
  const { argument, inaccessible, other, any } = memoryEffects(set);
  if (version >= MEMORY_SINCE) {
    const special = Object.entries({ argmem: argument, inaccessiblemem: inaccessible }).flatMap(([location, access]) =>
      access === other ? [] : `${location}: ${accessName(access)}`,
    );
    return [attribute('memory', (other || !special.length ? [accessName(other), ...special] : special).join(', '))];
  }
  if (!any) return ['readnone'];
  const kind = any === Access.readwrite ? [] : [any === Access.read ? 'readonly' : 'writeonly'];
  if (other) return kind;
  return [...kind, !inaccessible ? 'argmemonly' : argument ? 'inaccessiblemem_or_argmemonly' : 'inaccessiblememonly'];
}

function convertMemory(set: AttributeSet, version: number): AttributeSet {
  const text = set.get('memory')?.value as string | undefined;
  const isStale =
    text === undefined
      ? version >= MEMORY_SINCE && OLD_MEMORY.some((name) => set.has(name))
      : version < (text.includes('target_mem') ? 22 : text.includes('errnomem') ? 21 : MEMORY_SINCE);
  return isStale ? set.without('memory', ...OLD_MEMORY).with(...memoryAttributes(set, version)) : set;
}

function convertSet(set: AttributeSet, version: number, holder: Value): AttributeSet {
  const converted = set.items.flatMap((item): (Attribute | string)[] => {
    const { name, form, value } = item;
    if (form === 'string') return [item];
    if (name === 'nocapture' && version >= CAPTURES_SINCE) return [attribute('captures', 'none')];
    if (name === 'uwtable' && version < 15) return [name];
    if (ATTRIBUTES.get(name)!.since <= version) return [item];
    if (NOT_HINTS.test(name)) throw lacks(version, `the attribute '${name}'`, holder);
    return name === 'captures' && value === 'none' ? ['nocapture'] : [];
  });
  return set.isEmpty ? set : AttributeSet.of(...converted);
}

export function convertAttributes(module: Module, version: number): void {
  spellOutPointees(module);
  const converted = new Map<AttributeList, AttributeList>();
  for (const holder of module.functions.flatMap((fn) => [fn, ...fn.instructions.filter((inst) => inst.isCall())])) {
    const { attributes: list, callingConv } = holder;
    if ((CONVENTIONS_SINCE.get(callingConv) ?? 0) > version)
      throw lacks(version, `the calling convention ${callingConv}`, holder);
    if (!converted.has(list))
      converted.set(
        list,
        list.withFn(convertMemory(list.fn, version)).map((set) => convertSet(set, version, holder)),
      );
    holder.attributes = converted.get(list)!;
  }
  for (const variable of module.variables) {
    if (variable.codeModel && version < 18) throw lacks(version, 'a code_model on a variable', variable);
    if (variable.sanitizers.length && version < 15)
      throw lacks(version, `'${variable.sanitizers[0]}' on a variable`, variable);
  }
}
