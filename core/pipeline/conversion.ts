/** The flags that convert the output to another LLVM's dialect. The passes that do it are a plugin like any other. */
import { type GivenFlags, option, options, parseOptions } from './options.ts';
import { parsePipeline } from './parse-pipeline.ts';
import type { Step } from './pass.ts';
import type { Registry } from './registry.ts';

export const ConversionOptions = options({
  version: option.int('llvm-version', undefined, 'Convert the output for this LLVM, 14 to 22'),
  typedPointers: option.switch('typed-pointers', 'Give the output typed pointers. Alone, it converts for LLVM 14'),
});

/** What to run behind the user's passes. */
export async function conversionSteps(flags: GivenFlags, registry: Registry): Promise<Step[]> {
  const { version, typedPointers } = parseOptions(ConversionOptions.table, flags);
  return version === undefined && !typedPointers ? [] : parsePipeline('convert-dialect', registry);
}
