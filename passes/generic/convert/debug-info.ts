/** Converts debug-info nodes. They never change what the code does, so what the version cannot say is left out. */
import { type DebugField, debugNode, MDNode, type Module, tuple } from 'passmill';
import { metadataNodesOf, upgradeOldDebugInfo } from 'passmill/low-level';
import { versionTable } from './versions.ts';

/** A field of one kind has that kind ahead of it. */
const FIELDS_SINCE = versionTable({
  15: 'targetFuncName',
  19: 'ptrAuthKey ptrAuthIsAddressDiscriminated ptrAuthExtraDiscriminator ptrAuthIsaPointer ptrAuthAuthenticatesNullValues',
  20: 'num_extra_inhabitants specification',
  21: 'enumKind bitStride keyInstructions atomGroup atomRank DILabel.column isArtificial coroSuspendIdx',
  22: 'dataSize sourceLanguageName sourceLanguageVersion',
});

/** The version that added a name, and what stood for it before. */
const NAMES_SINCE: readonly (readonly [RegExp, number, string])[] = [
  [/^DW_CC_LLVM_DeviceKernel$/, 21, 'DW_CC_LLVM_OpenCLKernel'],
  [/^DW_TAG_(template_alias|LLVM_ptrauth_type)$/, 19, 'DW_TAG_typedef'],
  [/^DW_LANG_(C_plus_plus_(17|20)|HIP|SYCL|OpenCL_CPP|CPP_for_OpenCL|HLSL)$/, 19, 'DW_LANG_C_plus_plus_14'],
  [/^DW_LANG_C17$/, 16, 'DW_LANG_C11'],
  [/^Apple$/, 17, 'Default'],
  [/^DIFlagNameIsSimplified$| \| DIFlagNameIsSimplified/, 22, ''],
];

const LANGUAGES: Readonly<Record<string, string>> = { C: 'C11', OpenCL_C: 'OpenCL', ObjC: 'ObjC', Rust: 'Rust' };

function convertField(name: string, type: string, value: DebugField, version: number): DebugField {
  if ((name === 'size' || name === 'offset') && typeof value === 'object' && version < 21) return undefined;
  if (type !== 'enum' || typeof value !== 'string') return value;
  if (value === 'DW_CC_LLVM_OpenCLKernel' && version >= 21) return 'DW_CC_LLVM_DeviceKernel';
  const [pattern, , older] = NAMES_SINCE.find(([known, since]) => since > version && known.test(value)) ?? [];
  return pattern ? value.replace(pattern, older!) || undefined : value;
}

/** Turns a node into one of another kind, in place, since other nodes hold it. */
function recast(
  node: MDNode,
  kind: 'DIBasicType' | 'DIDerivedType',
  fields: string,
  more: Record<string, DebugField>,
): void {
  const kept = Object.fromEntries(fields.split(' ').map((field) => [field, node.get(field)]));
  const { schema, values } = debugNode(kind, { ...kept, ...more });
  node.schema = schema;
  node.setItems(values);
}

function keepOnly(node: MDNode, list: string, isKept: (item: MDNode) => boolean): void {
  const items = (node.node(list)?.items ?? []) as MDNode[];
  const kept = items.filter((item) => !(item instanceof MDNode) || isKept(item));
  if (kept.length < items.length) node.set(list, tuple(kept));
}

/** LLVM 14 needs a name even for a string literal. */
const isNamed = (expression: MDNode): boolean =>
  expression.kind !== 'DIGlobalVariableExpression' || Boolean(expression.node('var')?.get('name'));

function convertNode(node: MDNode, version: number): void {
  if (node.kind === 'DIFixedPointType' && version < 21)
    recast(node, 'DIBasicType', 'name size align encoding flags', {});
  else if (node.kind === 'DISubrangeType' && version < 21)
    recast(node, 'DIDerivedType', 'name scope file line', {
      tag: 'DW_TAG_typedef',
      baseType: node.get('baseType') ?? null,
    });
  else if (node.kind === 'DIDerivedType' && node.get('tag') === 'DW_TAG_variable' && version < 18)
    node.set('tag', 'DW_TAG_member');
  else if (node.kind === 'DISubprogram' && version < 22)
    keepOnly(
      node,
      'retainedNodes',
      ({ kind }) => kind === 'DILocalVariable' || kind === 'DILabel' || (kind === 'DIImportedEntity' && version >= 17),
    );
  else if (node.kind === 'DICompileUnit') {
    const language = node.string('sourceLanguageName')?.replace('DW_LNAME_', '');
    if (language && version < 22) node.set('language', `DW_LANG_${LANGUAGES[language] ?? 'C_plus_plus_14'}`);
    if (version < 15) keepOnly(node, 'globals', isNamed);
  }
  node.schema!.fields.forEach(({ name, type }, index) => {
    const value = node.get(index);
    if (value === undefined) return;
    const since = FIELDS_SINCE.get(name) ?? FIELDS_SINCE.get(`${node.kind}.${name}`) ?? 0;
    const converted = since > version ? undefined : convertField(name, type, value, version);
    if (converted !== value) node.set(index, converted);
  });
}

export function convertDebugInfo(module: Module, version: number): void {
  const nodes = metadataNodesOf(module).filter(({ kind }) => kind);
  upgradeOldDebugInfo(nodes);
  for (const node of nodes) convertNode(node, version);
  // An older LLVM wants the source of every file or of none, and crashes on an empty one.
  const files = nodes.filter(({ kind }) => kind === 'DIFile');
  if (version < 18 && !files.every((file) => file.get('source')))
    for (const file of files) file.set('source', undefined);
  for (const variable of version < 15 ? module.variables : [])
    variable.attachments = variable.attachments.filter(({ node }) => isNamed(node));
}
