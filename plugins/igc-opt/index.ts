/** `passmill igc_opt`: the passes with the flags and habits of Intel's `igc_opt`. */
import { definePlugin, option, options, provide, type Session, UserError } from 'passmill';
import {
  type DriverRecipe,
  type DriverSpec,
  outputFormat,
  OutputOptions,
  readModule,
  readText,
  type Request,
  runDriver,
} from 'passmill/host';
import { ReadOptions } from 'passmill/low-level';
import { CheckDebugify } from '../../passes/generic/check-debugify.ts';
import { Debugify } from '../../passes/generic/debugify.ts';
import {
  DriverOptions,
  FUNCTION_TABLE,
  IgcFunctions,
  IgcMetadata,
  IgcMode,
  PlatformOptions,
  RegkeyOptions,
  Regkeys,
  restoreGenIsaDeclarations,
} from '../../passes/igc/services/index.ts';
import { report } from './report.ts';

/** The LLVM whose syntax `igc_opt` writes. */
const LLVM_VERSION = 16;
const BITCODE_MAGIC = 'BC';
const GRAPHICS_STAGES = ['vs', 'hs', 'ds', 'gs', 'ps', 'cs', 'ts', 'ms', 'rt'];

const IgcOptOptions = options({
  typedPointers: option.switch('typed-pointers', 'Keep the types that pointers point to'),
  debugify: option.switch('enable-debugify', 'Make up debug info before the passes, and check it after them'),
  keepsDeclarations: option.switch(
    'disable-restore-genisa-intrinsics',
    "Keep the GenISA declarations' names and attributes",
  ),
  openCl: option.switch('inputocl', 'The input is OpenCL, which is also the default'),
});

const StageOptions = options(
  Object.fromEntries(
    GRAPHICS_STAGES.map((stage) => [stage, option.switch(`input${stage}`, 'A graphics stage, which is refused')]),
  ),
);

async function recipe(request: Request): Promise<DriverRecipe> {
  const { typedPointers, debugify, keepsDeclarations } = request.get(IgcOptOptions);
  const stage = GRAPHICS_STAGES.find((name) => request.get(StageOptions)[name]);
  if (stage) throw new UserError(`-input${stage}: only OpenCL input is supported, as in the open-source igc_opt`);
  let run: Session;
  return {
    steps: debugify ? [Debugify, ...request.steps, CheckDebugify] : request.steps,
    format: await outputFormat(request),
    provides: [provide(IgcMode, { isIgcOpt: true })],
    ignoresErrors: true,
    async read(source, session) {
      const opaquePointers =
        !typedPointers ||
        session.get(ReadOptions).opaquePointers ||
        session.get(Regkeys).get('EnableOpaquePointersBackend');
      const module =
        String.fromCharCode(...source.bytes.subarray(0, 2)) === BITCODE_MAGIC
          ? await readModule(source, session, request.host.registry)
          : readText(source, { opaquePointers, typedPointers: !opaquePointers, fillAlignments: true });
      module.dialect.pin(LLVM_VERSION);
      return module;
    },
    prepare(module, session) {
      run = session;
      if (!keepsDeclarations) restoreGenIsaDeclarations(module);
      if (!module.namedMetadata.has(FUNCTION_TABLE)) module.setNamedMetadata(FUNCTION_TABLE, []);
      // Both are read once, before any pass.
      for (const table of [IgcMetadata, IgcFunctions]) session.get<unknown>(table);
    },
    report: (diagnostics) => report(diagnostics, run, request.host),
  };
}

const IGC_OPT: DriverSpec = {
  name: 'passmill igc_opt',
  description: "Runs passes as Intel's igc_opt does. An error from a pass is printed, and the exit status stays 0.",
  options: [OutputOptions, IgcOptOptions, StageOptions, RegkeyOptions, PlatformOptions, DriverOptions],
  recipe,
};

export default definePlugin({
  name: 'igc-opt',
  apiVersion: 1,
  commands: [
    {
      name: 'igc_opt',
      description: "Run passes as Intel's igc_opt does",
      run: (args, host) => runDriver(IGC_OPT, args, host),
    },
  ],
});
