/** Each kernel's images and samplers, with the trails that lead from them to the builtins that take them. */
import {
  Argument,
  builtinName,
  CallGraph,
  type CallInst,
  type Func,
  Instruction,
  type Module,
  numberOf,
  Origins,
  type Value,
  valueNamer,
} from 'passmill';
import { instructionPrinter } from 'passmill/host';
import { describeSampler, spell } from '../../examples/image-report.ts';
import type { Handle, TrailStep } from './data.ts';

type Trail = ReturnType<Origins['trailOf']>;
type Kind = Handle['kind'];

/** What the leading arguments of a builtin are. The first row that matches counts. */
const BUILTINS: readonly (readonly [RegExp, readonly Kind[]])[] = [
  [/^__spirv_SampledImage|^__builtin_IB_OCL_\w+_sample|^_Z\d+read_image\w+?11ocl_sampler/, ['image', 'sampler']],
  [
    /^__spirv_Image(Read|Write|Query)|^(read|write|get)_image|^__builtin_IB_(OCL_\w+_ld|write_\dd|get_image_)/,
    ['image'],
  ],
];
/** These take a sampled image apart. Its trails are shown where it is put together. */
const GETTER = /^__builtin_IB_get_(image|sampler)$/;

function kindsOf({ name }: Func): readonly Kind[] {
  return BUILTINS.find(([pattern]) => pattern.test(name) || pattern.test(builtinName(name)))?.[1] ?? [];
}

/** Also remembers which value each trail is about. */
class Tracer extends Origins {
  readonly values = new Map<Trail, Value>();

  override trailOf(value: Value, func: Func, offset: number): Trail {
    const trail = super.trailOf(value, func, offset);
    this.values.set(trail, value);
    return trail;
  }
}

/** A shortest way from each origin to the root. */
function waysTo(root: Trail): Trail[][] {
  const next = new Map<Trail, Trail | undefined>([[root, undefined]]);
  for (const trail of next.keys()) for (const input of trail.inputs) if (!next.has(input)) next.set(input, trail);
  return [...next.keys()]
    .filter(({ step }) => 'value' in step)
    .map((origin) => {
      const way = [origin];
      for (const trail of way) if (next.get(trail)) way.push(next.get(trail)!);
      return way;
    });
}

function detailsOf(kind: Kind, value: Value): string {
  if (value instanceof Argument) {
    const declared = ['base_type', 'access_qual'].map((key) =>
      value.func.getMetadata(`kernel_arg_${key}`)?.string(value.index),
    );
    const type = kind === 'image' ? (spell(value.type) || declared.join(' ')).trim() : '';
    return `parameter ${value.index}${type && `, ${type}`}`;
  }
  const bits = numberOf(value.is('call') && value.callee.name.endsWith('sampler_initializer') ? value.args[0] : value);
  return kind === 'sampler' && bits !== undefined ? describeSampler(bits) : '';
}

class Finder {
  private readonly tracer: Tracer;
  private readonly printers = new Map<Func, ReturnType<typeof instructionPrinter>>();

  constructor(module: Module) {
    this.tracer = new Tracer(module);
  }

  /** `reached` holds the kernel and all that it calls. */
  handlesOf(kernel: Func, reached: ReadonlySet<Func>): Handle[] {
    const handles = new Map<Value, Handle>();
    for (const call of [...reached].flatMap((fn) => fn.all('call'))) {
      if (!call.calledFunction?.isDeclaration) continue;
      for (const [index, kind] of kindsOf(call.calledFunction).slice(0, call.argCount).entries()) {
        for (const way of waysTo(this.tracer.trailOf(call.args[index], call.func!, 0))) {
          const { step, func } = way[0];
          if (!('value' in step) || !reached.has(func)) continue;
          const { value } = step;
          if (value.is('call') && GETTER.test(value.callee.name)) continue;
          const [name, details] = [valueNamer(func)(value), detailsOf(kind, value)];
          const handle = handles.get(value) ?? {
            kernel: kernel.name,
            kind,
            name,
            details,
            isLost: step.kind === 'lost',
            trails: [],
          };
          handle.trails.push(this.stepsOf(way, call));
          handles.set(value, handle);
        }
      }
    }
    return [...handles.values()];
  }

  private stepsOf(way: readonly Trail[], use: CallInst): TrailStep[] {
    const steps = way.flatMap((trail) => {
      const value = this.tracer.values.get(trail);
      return value ? this.stepAt(value, trail.func) : [];
    });
    return [...steps, this.stepAt(use, use.func!)];
  }

  private stepAt(value: Value, func: Func): TrailStep {
    if (!this.printers.has(func)) this.printers.set(func, instructionPrinter(func));
    return { func: func.name, text: value instanceof Instruction ? this.printers.get(func)!(value) : String(value) };
  }
}

export function findHandles(module: Module): Handle[] {
  if (!module.functions.some((fn) => kindsOf(fn).length)) return [];
  const [finder, calls] = [new Finder(module), new CallGraph(module)];
  return module.definitions
    .filter((fn) => fn.isKernel || (!fn.isUsed && !fn.hasLocalLinkage))
    .flatMap((kernel) => {
      const reached = new Set([kernel]);
      for (const fn of reached) for (const callee of calls.callees(fn)) reached.add(callee);
      return finder.handlesOf(kernel, reached);
    });
}
