/**
 * Turns the execution modes of `SPV_INTEL_maximum_registers` into a register budget that the platform has.
 *   !spirv.ExecutionMode = !{!{ptr @k, i32 6461, i32 256}}  ->  define void @k() "num-grf-per-thread"="256"
 */
import { Diagnostics, Func, type MDNode, type Module, type ModulePass, pass, stringAttribute } from 'passmill';
import { IgcFunctions, IgcMetadata, Platform } from '../services/index.ts';
import { THREADS_PER_EU } from './convert-user-semantic.ts';

const BUDGET = 'num-grf-per-thread';
/** As a budget: the compiler chooses. */
const AUTOMATIC = 0;

/** How each mode holds its request: as a literal, as a constant, or by name. */
const REQUESTS = new Map<number | undefined, (mode: MDNode) => number | string | undefined>([
  [6461, (mode) => mode.number(2)],
  [6462, (mode) => mode.node(2)?.number(0)],
  [6463, (mode) => (mode.string(2) === 'AutoINTEL' ? AUTOMATIC : mode.string(2))],
]);

@pass({
  name: 'igc-convert-spirv-execution-modes',
  summary: "Turn SPIR-V's maximum register counts into attributes",
  role: 'lowering',
  inject: [IgcFunctions, IgcMetadata, Platform, Diagnostics],
})
export class ConvertSpirvExecutionModes implements ModulePass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly metadata: IgcMetadata,
    private readonly platform: Platform,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule(module: Module): void {
    let droppedAnnotation = false;
    for (const mode of module.namedMetadata.get('spirv.ExecutionMode') ?? []) {
      const kernel = mode.value(0);
      const request = REQUESTS.get(mode.number(1))?.(mode);
      if (!(kernel instanceof Func) || !this.functions.isKernel(kernel) || request === undefined) continue;
      if (this.setBudget(kernel, request) && this.dropThreadCount(kernel)) droppedAnnotation = true;
    }
    if (droppedAnnotation) this.metadata.serialize();
  }

  private setBudget(kernel: Func, request: number | string): boolean {
    const warn = (message: string): void => this.diagnostics.warning(message, kernel);
    if (typeof request === 'string') {
      warn(`Ignoring unsupported NamedMaximumRegistersINTEL value '${request}'`);
      return false;
    }
    if (kernel.hasAttribute(BUDGET)) {
      warn('Only one maximum register count is supported per entry point; ignoring subsequent declarations');
      return false;
    }
    const { grfCounts } = this.platform;
    const budget = request === AUTOMATIC ? request : (grfCounts.findLast((count) => count <= request) ?? grfCounts[0]);
    if (budget !== request)
      warn(`Requested maximum of ${request} registers per thread is not supported on this platform; using ${budget}`);
    kernel.addAttributes(stringAttribute(BUDGET, String(budget)));
    return true;
  }

  /** A count of threads also fixes the registers. Returns whether there was one. */
  private dropThreadCount(kernel: Func): boolean {
    const entry = this.metadata.find(kernel);
    const isCount = (annotation: string): boolean => annotation.startsWith(THREADS_PER_EU);
    if (!kernel.hasAttribute(THREADS_PER_EU) && !entry?.UserAnnotations.some(isCount)) return false;
    kernel.removeAttributes(THREADS_PER_EU);
    if (entry) entry.UserAnnotations = entry.UserAnnotations.filter((annotation) => !isCount(annotation));
    this.diagnostics.warning(
      'The kernel specifies both a num-thread-per-eu annotation and a SPIR-V maximum register count; ' +
        'the maximum register count takes precedence.',
      kernel,
    );
    return true;
  }
}
