/** LLVM's own readers and writers, loaded into this process. Give them valid modules only: a broken one may end it. */
import koffi from 'koffi';

export type LlvmVersion = 14 | 15 | 16 | 19 | 22;

export const loadLlvm = (version: LlvmVersion) =>
  koffi.load(version < 19 ? `libLLVM-${version}.so.1` : `libLLVM.so.${version}.1`, { deep: true });

export function llvmLibrary(version: LlvmVersion) {
  const library = loadLlvm(version);
  const createContext = library.func('void *LLVMContextCreate()');
  const disposeContext = library.func('void LLVMContextDispose(void *)');
  const setHandler = library.func('void LLVMContextSetDiagnosticHandler(void *, void *, void *)');
  const createBuffer = library.func('void *LLVMCreateMemoryBufferWithMemoryRangeCopy(const void *, size_t, str)');
  const parse = library.func('int LLVMParseIRInContext(void *, void *, _Out_ void **, _Out_ char **)');
  const print = library.func('void *LLVMPrintModuleToString(void *)');
  const free = library.func('void LLVMDisposeMessage(void *)');
  const write = library.func('void *LLVMWriteBitcodeToMemoryBuffer(void *)');
  const bufferStart = library.func('void *LLVMGetBufferStart(void *)');
  const bufferSize = library.func('size_t LLVMGetBufferSize(void *)');
  const disposeBuffer = library.func('void LLVMDisposeMemoryBuffer(void *)');
  // A function that does nothing, so that LLVM's warnings are not printed.
  const ignore = library.symbol('LLVMIsMultithreaded', 'void *');

  function withModule<T>(input: Uint8Array | string, use: (module: unknown) => T): T {
    const context = createContext();
    setHandler(context, ignore, null);
    const [bytes, module, message] = [Buffer.from(input), [null], [null]];
    try {
      if (parse(context, createBuffer(bytes, bytes.length, 'module'), module, message))
        throw new Error(`LLVM ${version}: ${message[0]}`);
      return use(module[0]);
    } finally {
      disposeContext(context);
    }
  }

  return {
    /** Text or bitcode as LLVM prints it, less the comments that are no part of the module. */
    print: (input: Uint8Array | string): string =>
      withModule(input, (module) => {
        const pointer = print(module);
        const text: string = koffi.decode(pointer, 'char', -1);
        free(pointer);
        return text.replace(/^; ModuleID.*\n| *; preds = .*$/gm, '');
      }),
    bitcode: (input: Uint8Array | string): Uint8Array =>
      withModule(input, (module) => {
        const buffer = write(module);
        const bytes = Uint8Array.from(koffi.decode(bufferStart(buffer), 'uint8_t', Number(bufferSize(buffer))));
        disposeBuffer(buffer);
        return bytes;
      }),
  };
}
