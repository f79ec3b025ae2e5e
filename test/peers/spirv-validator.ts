/** The validator behind `spirv-val`, loaded into this process, for tests that judge thousands of modules. */
import { join } from 'node:path';
import koffi from 'koffi';
import { PEERS } from './peers.ts';

/** `SPV_ENV_UNIVERSAL_1_6`, which `spirv-val` uses when it is given no environment. */
const UNIVERSAL = 24;
/** In a `spv_diagnostic_t`, after the line, the column and the index. */
const MESSAGE_OFFSET = 24;

/** Returns a function that says what is wrong with a module, if anything. */
export function spirvValidator(): (spirv: Uint8Array) => string | undefined {
  const library = koffi.load(join(PEERS, 'spirv', 'lib', 'libSPIRV-Tools-shared.so'), { deep: true });
  const context = library.func('void *spvContextCreate(int)')(UNIVERSAL);
  const validate = library.func('int spvValidateBinary(void *, const void *, size_t, _Out_ void **)');
  const destroy = library.func('void spvDiagnosticDestroy(void *)');
  return (spirv) => {
    const diagnostic = [null];
    if (!validate(context, Buffer.from(spirv), spirv.length / 4, diagnostic)) return undefined;
    const message: string = koffi.decode(diagnostic[0], MESSAGE_OFFSET, 'str');
    destroy(diagnostic[0]);
    return message;
  };
}
