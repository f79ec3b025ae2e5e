/**
 * The fields of each kind of debug-info node, from LLVM 3.7 to 22.
 *
 * A row lists the fields in printing order, then after `|` the metadata fields in the order of LLVM's operands, which
 * decides how nodes are numbered. A field is metadata unless it is marked: `$` a string, `#` a number (or metadata,
 * where LLVM allows both), `?` a boolean, `=` an enumerator or flags. With `!` it is written even when zero or null.
 */
import { internalize } from './strings.ts';

const ROWS = {
  DILocation: '#line! #column scope! inlinedAt ?isImplicitCode #atomGroup #atomRank | scope inlinedAt',
  DIAssignID: '|',
  GenericDINode: '=tag! $header operands | operands',
  DISubrange: '#count! #lowerBound! #upperBound! #stride! | count lowerBound upperBound stride',
  DIGenericSubrange: '#count! #lowerBound! #upperBound! #stride! | count lowerBound upperBound stride',
  DIEnumerator: '$name! #value! ?isUnsigned |',
  DIBasicType: '=tag $name #size #align #dataSize =encoding #num_extra_inhabitants =flags | size',
  DIFixedPointType: '=tag $name #size #align =encoding =flags =kind! #factor! #numerator! #denominator! | size',
  DIStringType:
    '=tag $name stringLength stringLengthExpression stringLocationExpression #size #align =encoding | size stringLength stringLengthExpression stringLocationExpression',
  DIDerivedType:
    '=tag! $name scope file #line baseType! #size #align #offset =flags extraData #dwarfAddressSpace! annotations #ptrAuthKey ?ptrAuthIsAddressDiscriminated! #ptrAuthExtraDiscriminator ?ptrAuthIsaPointer! ?ptrAuthAuthenticatesNullValues! | file scope size offset baseType extraData annotations',
  DISubrangeType:
    '$name scope file #line #size #align =flags baseType #lowerBound! #upperBound! #stride! #bias! | file scope size baseType lowerBound upperBound stride bias',
  DICompositeType:
    '=tag! $name scope file #line baseType #size #align #offset #num_extra_inhabitants =flags elements =runtimeLang vtableHolder templateParams $identifier discriminator dataLocation associated allocated #rank! annotations specification =enumKind! #bitStride! | file scope size offset baseType elements vtableHolder templateParams discriminator dataLocation associated allocated rank annotations specification bitStride',
  DISubroutineType: '=flags =cc types! | types',
  DIFile: '$filename! $directory! =checksumkind $checksum! $source! |',
  DICompileUnit:
    '=language! =sourceLanguageName! #sourceLanguageVersion file! $producer ?isOptimized! $flags #runtimeVersion! $splitDebugFilename =emissionKind! enums retainedTypes subprograms globals imports macros #dwoId ?splitDebugInlining! ?debugInfoForProfiling ?gnuPubnames =nameTableKind ?rangesBaseAddress $sysroot $sdk | file enums retainedTypes subprograms globals imports macros',
  DISubprogram:
    '$name $linkageName scope! file #line type ?isLocal! ?isDefinition! #scopeLine containingType =virtuality #virtualIndex! #thisAdjustment =flags =spFlags! ?isOptimized! function unit templateParams declaration variables retainedNodes thrownTypes annotations $targetFuncName ?keyInstructions | file scope type unit declaration variables retainedNodes containingType templateParams thrownTypes annotations',
  DILexicalBlock: 'scope! file #line #column | file scope',
  DILexicalBlockFile: 'scope! file #discriminator! | file scope',
  DINamespace: '$name scope! file #line ?exportSymbols | file scope',
  DICommonBlock: 'scope! declaration! $name file #line | scope declaration file',
  DIMacro: '=type! #line $name $value |',
  DIMacroFile: '=type #line file! nodes | file nodes',
  DIModule: 'scope! $name $configMacros $includePath $isysroot $sysroot $apinotes file #line ?isDecl | file scope',
  DITemplateTypeParameter: '$name type! ?defaulted | type',
  DITemplateValueParameter: '=tag $name type ?defaulted value! | type value',
  DIGlobalVariable:
    '$name $linkageName scope! file #line type ?isLocal! ?isDefinition! variable expr declaration templateParams #align annotations | scope file type declaration templateParams annotations',
  DILocalVariable: '=tag $name #arg scope! file #line type =flags #align annotations | scope file type annotations',
  DILabel: 'scope! $name file #line #column ?isArtificial #coroSuspendIdx! | scope file',
  DIGlobalVariableExpression: 'var expr | var expr',
  DIObjCProperty: '$name file #line $setter $getter #attributes type | file type',
  DIImportedEntity: '=tag! $name scope! entity file #line elements | scope entity file elements',
  // These two hold a plain list, and are always written inline.
  DIExpression: '|',
  DIArgList: '|',
} as const;

export type DebugKind = keyof typeof ROWS;
export type DebugFieldType = 'metadata' | 'string' | 'number' | 'boolean' | 'enum';

export interface DebugFieldInfo {
  readonly name: string;
  readonly type: DebugFieldType;
  /** Written even when it is zero, empty, false or null. */
  readonly always: boolean;
}

export interface DebugSchema {
  readonly kind: DebugKind;
  readonly fields: readonly DebugFieldInfo[];
  readonly indexOf: ReadonlyMap<string, number>;
  /** Positions in `fields`: LLVM's operands in its order, then any other field that may hold a node. */
  readonly operandOrder: readonly number[];
  /** One undefined for each field, to copy. */
  readonly blank: readonly undefined[];
  /** `DIExpression` and `DIArgList`. */
  readonly isList: boolean;
}

const MARKS: Readonly<Record<string, DebugFieldType>> = { $: 'string', '#': 'number', '?': 'boolean', '=': 'enum' };

function parseRow(kind: DebugKind): DebugSchema {
  const [printed, operands] = ROWS[kind].split('|').map((part) => part.split(' ').filter(Boolean));
  const fields = printed.map((field) => ({
    name: internalize(field.replace(/\W/g, '')),
    type: MARKS[field[0]] ?? 'metadata',
    always: field.endsWith('!'),
  }));
  const indexOf = new Map(fields.map(({ name }, index) => [name, index]));
  const others = fields
    .filter(({ name, type }) => type === 'metadata' && !operands.includes(name))
    .map(({ name }) => name);
  const operandOrder = [...operands, ...others].map((name) => indexOf.get(name)!);
  return {
    kind,
    fields,
    indexOf,
    operandOrder,
    blank: fields.map(() => undefined),
    isList: kind === 'DIExpression' || kind === 'DIArgList',
  };
}

const parsed = new Map<string, DebugSchema>();

/** Rows are parsed on first use, since most runs meet no debug info. */
export const DEBUG_SCHEMAS = {
  get(kind: string): DebugSchema | undefined {
    if (!parsed.has(kind) && Object.hasOwn(ROWS, kind)) parsed.set(kind, parseRow(kind as DebugKind));
    return parsed.get(kind);
  },
};
