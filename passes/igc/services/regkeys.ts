import { option, options, type OptionsOf, service, UserError } from 'passmill';
import { IgcMode } from './mode.ts';

/** The keys that passes read, each with its default, which also gives its type. */
const REGKEYS = {
  BufferBoundsChecking: false,
  DisableAddingAlwaysAttribute: false,
  DisableConstBaseGlobalBaseArg: false,
  DisableDuplicateWarnings: true,
  EnableDPEmulation: false,
  EnableFunctionPointer: true,
  EnableGlobalStateBuffer: true,
  EnableImplicitArgAsIntrinsic: true,
  EnableIntelFast: false,
  EnableOpaquePointersBackend: false,
  EnableStackCallFuncCall: false,
  EnableSupportBufferOffset: false,
  EnableTakeGlobalAddress: false,
  EnableUnmaskedFunctions: true,
  ForceDPEmulation: false,
  ForceEnableSurfaceStateSizeReloc: false,
  ForceXYZworkGroupWalkOrder: false,
  FunctionControl: 0,
  InjectPrintfFlag: 0,
  OverrideOCLMaxParamSize: 0,
  PreservePaddingInAggregateArgumentsPass: true,
  SToSProducesPositivePointer: false,
  ShortImplicitPayloadHeader: -1,
  DumpHasNonKernelArgLdSt: false,
  EnableFallbackToBindless: true,
  EnableOptionalBufferOffset: true,
  EnableStatefulAtomic: false,
} satisfies Record<string, boolean | number | string>;

type Keys = typeof REGKEYS;
type Widened<T> = T extends boolean ? boolean : T;

export const RegkeyOptions = options({
  settings: option.list('regkey', "Set IGC's registry keys; a bare name means 1", 'KEY[=VALUE],...'),
});

/** Decimal, hexadecimal and octal, as in C. */
function parseNumber(text: string): number | undefined {
  if (/^0[0-7]+$/.test(text)) return Number.parseInt(text, 8);
  return /^(-?\d+|0x[\da-f]+)$/i.test(text) ? Number(text) : undefined;
}

/** IGC's debugging switches, from `-regkey A,B=3`. */
@service({ name: 'igc-regkeys', inject: [RegkeyOptions, IgcMode] })
export class Regkeys {
  private readonly given = new Map<string, boolean | number | string>();

  constructor({ settings }: OptionsOf<typeof RegkeyOptions>, mode: IgcMode) {
    for (const setting of settings) {
      const problem = this.apply(setting);
      if (problem && !mode.isIgcOpt) throw new UserError(problem);
    }
  }

  get<Key extends keyof Keys>(key: Key): Widened<Keys[Key]> {
    return (this.given.get(key) ?? REGKEYS[key]) as Widened<Keys[Key]>;
  }

  /** Returns what is wrong with the setting, if anything. */
  private apply(setting: string): string | undefined {
    const [, key, text = '1'] = /^([^=]*)(?:=(.*))?$/s.exec(setting.trim())!;
    if (!Object.hasOwn(REGKEYS, key)) return `no pass reads the regkey '${key}'`;
    const type = typeof REGKEYS[key as keyof Keys];
    const value = type === 'string' ? text : parseNumber(text);
    if (value === undefined) return `the regkey '${key}' takes a number, not '${text}'`;
    this.given.set(key, type === 'boolean' ? value !== 0 : value);
    return undefined;
  }
}
