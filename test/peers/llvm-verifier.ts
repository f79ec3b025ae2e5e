/** LLVM's own parser and verifier, loaded into this process, since starting `opt` for each module would take minutes. */
import { type LlvmVersion, loadLlvm } from './llvm-library.ts';

const RETURN_STATUS = 2;
const DEBUG_VERSION = '!"Debug Info Version", i32 3';

export const hasDebugInfo = (text: string) => text.includes(DEBUG_VERSION) && /^!llvm\.dbg\.cu = !\{!/m.test(text);

/** Returns a function that tells what LLVM finds wrong with a module's text, if anything. */
export function llvmVerifier(version: LlvmVersion): (text: Uint8Array) => string | undefined {
  const library = loadLlvm(version);
  const createContext = library.func('void *LLVMContextCreate()');
  const disposeContext = library.func('void LLVMContextDispose(void *)');
  const createBuffer = library.func('void *LLVMCreateMemoryBufferWithMemoryRangeCopy(const void *, size_t, str)');
  const parse = library.func('int LLVMParseIRInContext(void *, void *, _Out_ void **, _Out_ char **)');
  const verify = library.func('int LLVMVerifyModule(void *, int, _Out_ char **)');
  const countNamed = library.func('uint LLVMGetNamedMetadataNumOperands(void *, str)');
  const setHandler = library.func('void LLVMContextSetDiagnosticHandler(void *, void *, void *)');
  // A function that does nothing, so that LLVM's warnings about dropped debug info are not printed.
  const ignore = library.symbol('LLVMIsMultithreaded', 'void *');

  function faultIn(text: string, keepsDebugInfo: boolean): string | undefined {
    const context = createContext();
    setHandler(context, ignore, null);
    const [module, message] = [[null], [null]];
    const buffer = createBuffer(Buffer.from(text, 'latin1'), text.length, 'module');
    const failed = parse(context, buffer, module, message) || verify(module[0], RETURN_STATUS, message);
    const lostDebugInfo = !failed && keepsDebugInfo && !countNamed(module[0], 'llvm.dbg.cu');
    disposeContext(context);
    return failed ? String(message[0]) : lostDebugInfo ? 'invalid debug info' : undefined;
  }

  // Given debug info, the parser verifies by itself: it ends the process at a fault in the code, and drops the debug
  // info at a fault in that. So the code is checked first, under a version that makes it drop the debug info unread.
  return (bytes) => {
    const text = Buffer.from(bytes).toString('latin1');
    const withoutDebugInfo = text.replaceAll('"Debug Info Version"', '"Version"');
    return faultIn(withoutDebugInfo, false) ?? (hasDebugInfo(text) ? faultIn(text, true) : undefined);
  };
}
