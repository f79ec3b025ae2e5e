/**
 * Where the fields of debug-info nodes stand in their records, from LLVM 3.7 to 22.
 *
 * A row has the kind, the record's code, the bits of its first operand that tell the layout, and the fields. Those
 * behind a `|` were added later and may be missing. `_` is an operand that is no longer used. A field is stored as its
 * type in the schema suggests, unless a `Storage` follows it. The first row of a kind is the one that is usually written.
 */
import { DEBUG_SCHEMAS, type DebugFieldType, type DebugKind, type DebugSchema } from '../ir/debug-schema.ts';
import { internalize } from '../ir/strings.ts';

const BASIC = 'align encoding | flags | num_extra_inhabitants | dataSize';
const FIXED_POINT = 'align encoding flags kind factor:signed numerator:sized denominator:sized';
const STRING = 'tag name stringLength stringLengthExpression';
const MEMBER = 'tag name file line scope baseType';
const DERIVED = 'flags extraData | dwarfAddressSpace:plusOne | annotations | ptrAuthKey:ptrAuth';
const COMPOSITE = `flags elements runtimeLang vtableHolder templateParams identifier | discriminator | dataLocation
  | associated allocated | rank:bound | annotations | num_extra_inhabitants | specification | enumKind:orOnes | bitStride:constant`;
const BOUNDS = 'align flags baseType lowerBound:constant upperBound:constant stride:constant bias:constant';
const DECLARED = 'scope name linkageName file line type';
const OLD_SUBPROGRAM = `${DECLARED} isLocal isDefinition scopeLine containingType virtuality virtualIndex flags isOptimized`;
const SUBPROGRAM_END = 'templateParams declaration retainedNodes';
const LOCAL = 'scope name file line type arg flags';

const ROWS: readonly (readonly [DebugKind, number, number, string])[] = [
  ['DILocation', 7, 0, 'line column scope:required inlinedAt | isImplicitCode | atomGroup atomRank'],
  ['GenericDINode', 12, 0, 'tag _ header operands:rest'],
  ['DISubrange', 13, 4, 'count:bound lowerBound:bound upperBound:bound stride:bound'],
  ['DISubrange', 13, 2, 'count:bound lowerBound:rotated'],
  ['DISubrange', 13, 0, 'count:signed lowerBound:rotated'],
  ['DIEnumerator', 14, 4, 'isUnsigned:header _:width name value:wide'],
  ['DIEnumerator', 14, 0, 'isUnsigned:header value:rotated name'],
  ['DIBasicType', 15, 0, `tag name size ${BASIC}`],
  ['DIBasicType', 15, 2, `tag name size:extent ${BASIC}`],
  ['DIFile', 16, 0, 'filename directory | checksumkind checksum:text | source:text'],
  ['DIDerivedType', 17, 0, `${MEMBER} size align offset ${DERIVED}`],
  ['DIDerivedType', 17, 2, `${MEMBER} size:extent align offset:extent ${DERIVED}`],
  ['DICompositeType', 18, 0, `_:header ${MEMBER} size align offset ${COMPOSITE}`],
  ['DICompositeType', 18, 4, `_:header ${MEMBER} size:extent align offset:extent ${COMPOSITE}`],
  ['DISubroutineType', 19, 2, 'flags types | cc'],
  ['DISubroutineType', 19, 0, 'flags types | cc'],
  [
    'DICompileUnit',
    20,
    0,
    `language:language file producer isOptimized flags runtimeVersion splitDebugFilename emissionKind enums retainedTypes
     subprograms globals imports | dwoId | macros | splitDebugInlining | debugInfoForProfiling | nameTableKind
     | rangesBaseAddress | sysroot | sdk | sourceLanguageVersion`,
  ],
  [
    'DISubprogram',
    21,
    6,
    `${DECLARED} scopeLine containingType spFlags virtualIndex flags unit ${SUBPROGRAM_END} thisAdjustment:signed
     thrownTypes | annotations | targetFuncName | keyInstructions`,
  ],
  ['DISubprogram', 21, 2, `${OLD_SUBPROGRAM} unit ${SUBPROGRAM_END} | thisAdjustment:signed | thrownTypes`],
  ['DISubprogram', 21, 0, `${OLD_SUBPROGRAM} function ${SUBPROGRAM_END}`],
  ['DISubprogram', 21, 0, `${OLD_SUBPROGRAM} ${SUBPROGRAM_END}`],
  ['DILexicalBlock', 22, 0, 'scope file line column'],
  ['DILexicalBlockFile', 23, 0, 'scope file discriminator'],
  ['DINamespace', 24, 0, 'exportSymbols:header scope name'],
  ['DINamespace', 24, 0, 'exportSymbols:header scope _ name _'],
  ['DITemplateTypeParameter', 25, 0, 'name type | defaulted'],
  ['DITemplateValueParameter', 26, 0, 'tag name type defaulted value'],
  ['DITemplateValueParameter', 26, 0, 'tag name type value'],
  ['DIGlobalVariable', 27, 4, `${DECLARED} isLocal isDefinition declaration templateParams align | annotations`],
  ['DIGlobalVariable', 27, 2, `${DECLARED} isLocal isDefinition _ declaration align`],
  ['DIGlobalVariable', 27, 0, `${DECLARED} isLocal isDefinition variable declaration | align`],
  ['DILocalVariable', 28, 2, `${LOCAL} align | annotations`],
  ['DILocalVariable', 28, 0, `_ ${LOCAL} | _`],
  ['DILocalVariable', 28, 0, LOCAL],
  ['DIObjCProperty', 30, 0, 'name file line setter getter attributes type'],
  ['DIImportedEntity', 31, 0, 'tag scope entity line name | file | elements'],
  ['DIModule', 32, 0, 'file scope name configMacros includePath apinotes line | isDecl'],
  ['DIModule', 32, 0, 'scope name configMacros includePath | _ | apinotes'],
  ['DIMacro', 33, 0, 'type line name value'],
  ['DIMacroFile', 34, 0, 'type line file nodes'],
  ['DIGlobalVariableExpression', 37, 0, 'var expr'],
  ['DILabel', 40, 0, 'isArtificial:header scope name file line | column | coroSuspendIdx:orOnes'],
  ['DIStringType', 41, 0, `${STRING} stringLocationExpression size align encoding`],
  ['DIStringType', 41, 2, `${STRING} stringLocationExpression size:extent align encoding`],
  ['DIStringType', 41, 0, `${STRING} size align encoding`],
  ['DICommonBlock', 44, 0, 'scope declaration name file line'],
  ['DIGenericSubrange', 45, 0, 'count:formula lowerBound:formula upperBound:formula stride:formula'],
  ['DIAssignID', 47, 0, ''],
  ['DISubrangeType', 48, 0, `name file line scope size ${BOUNDS}`],
  ['DISubrangeType', 48, 2, `name file line scope size:extent ${BOUNDS}`],
  ['DIFixedPointType', 49, 0, `tag name size ${FIXED_POINT}`],
  ['DIFixedPointType', 49, 2, `tag name size:extent ${FIXED_POINT}`],
];

/**
 * | storage | in the record |
 * |---|---|
 * | metadata, string, text | the number of the metadata plus one, or 0; only `text` keeps an empty string |
 * | required | the number of the metadata |
 * | rest | all remaining operands, as metadata |
 * | bound, extent | metadata; a signed or unsigned number is a constant |
 * | constant | the same, but LLVM prints the constant with its type |
 * | formula | metadata; a number is an expression |
 * | signed, rotated | two's complement; inverted if negative, with the sign in the lowest bit |
 * | plusOne, orOnes | a number that may be absent |
 * | header | the second bit of the first operand |
 * | width, wide, sized | the width of an integer, its words, and both together |
 * | language, ptrAuth | several fields packed into one operand |
 */
// oxfmt-ignore
export type Storage =
  | DebugFieldType | 'unused' | 'text' | 'required' | 'rest' | 'bound' | 'extent' | 'constant' | 'formula' | 'signed' | 'rotated'
  | 'plusOne' | 'orOnes' | 'header' | 'width' | 'wide' | 'sized' | 'language' | 'ptrAuth';

export interface Slot {
  readonly name: string;
  readonly storage: Storage;
  /** Whether it holds the number of other metadata. */
  readonly isReference: boolean;
  /** The field's position in the schema; -1 for `_`. */
  readonly index: number;
  /** The position of the field that the slot holds when the node lacks its own; mostly -1. */
  readonly standIn: number;
  /** Whether a record may end ahead of this slot. */
  readonly mayEnd: boolean;
  /** What text that leaves the field out means, where that is not zero. */
  readonly implied: string | boolean | undefined;
}

export interface Layout {
  readonly schema: DebugSchema;
  readonly code: number;
  readonly header: number;
  readonly slots: readonly Slot[];
  /** The bits of the first operand that tell the layout. */
  readonly headerMask: number;
  /** The fewest operands that a record has. */
  readonly minimum: number;
}

const IMPLIED: Readonly<Record<string, string | boolean>> = {
  'DIBasicType tag': 'DW_TAG_base_type',
  'DIFixedPointType tag': 'DW_TAG_base_type',
  'DIStringType tag': 'DW_TAG_string_type',
  'DITemplateValueParameter tag': 'DW_TAG_template_value_parameter',
  'DIMacroFile type': 'DW_MACINFO_start_file',
  'DICompileUnit splitDebugInlining': true,
  'DISubprogram isDefinition': true,
  'DIGlobalVariable isDefinition': true,
};

const STAND_INS: Readonly<Record<string, string>> = { retainedNodes: 'variables', variable: 'expr' };

/** The fields in a `ptrAuth` operand, with their widths, from the lowest bit. */
export const PTR_AUTH_FIELDS = [
  ['ptrAuthKey', 4],
  ['ptrAuthIsAddressDiscriminated', 1],
  ['ptrAuthExtraDiscriminator', 16],
  ['ptrAuthIsaPointer', 1],
  ['ptrAuthAuthenticatesNullValues', 1],
] as const;

/** How many operands follow an operator of a `DIExpression`. */
export function operandCount(operator: string): number {
  if (/^DW_OP_(LLVM_(convert|fragment|extract_bits_.ext)|bregx|bit_piece)$/.test(operator)) return 2;
  return /^DW_OP_(const[us]|deref_size|plus_uconst|LLVM_(tag_offset|entry_value|arg)|regx|breg\d+)$/.test(operator)
    ? 1
    : 0;
}

const REFERENCES: readonly Storage[] = [
  'metadata',
  'text',
  'string',
  'required',
  'rest',
  'bound',
  'extent',
  'constant',
  'formula',
];

function parseRow([kind, code, header, fields]: (typeof ROWS)[number]): Layout {
  const schema = DEBUG_SCHEMAS.get(kind)!;
  const words = fields.split(/\s+/).filter(Boolean);
  const slots = words.flatMap((word, position): Slot[] => {
    if (word === '|') return [];
    const [name, storage] = word.split(':').map(internalize) as [string, Storage?];
    const index = schema.indexOf.get(name) ?? -1;
    const usual = index < 0 ? 'unused' : schema.fields[index].type;
    const mayEnd = words[position - 1] === '|';
    const standIn = schema.indexOf.get(STAND_INS[name]) ?? -1;
    const isReference = REFERENCES.includes(storage ?? usual);
    return [
      { name, storage: storage ?? usual, isReference, index, standIn, mayEnd, implied: IMPLIED[`${kind} ${name}`] },
    ];
  });
  const optional = slots.findIndex(({ mayEnd }) => mayEnd);
  const required = optional < 0 ? slots : slots.slice(0, optional);
  const minimum = 1 + required.filter(({ storage }) => storage !== 'header' && storage !== 'rest').length;
  return { schema, code, header, slots, headerMask: slots[0]?.storage === 'header' ? ~3 : ~1, minimum };
}

const parsed = new Map<DebugKind | number, readonly Layout[]>();

function parseRows(key: DebugKind | number): readonly Layout[] {
  const layouts = ROWS.filter(([kind, code]) => kind === key || code === key).map(parseRow);
  parsed.set(key, layouts);
  return layouts;
}

/** The layouts of a kind of node, or of a record's code. */
export const layoutsOf = (key: DebugKind | number): readonly Layout[] => parsed.get(key) ?? parseRows(key);
