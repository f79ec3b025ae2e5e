/**
 * An analysis, and a pass that prints it: the images and samplers that each kernel takes or makes.
 *
 *     $ passmill --load-pass-plugin image-report.ts -report-images -disable-output blur.ll
 *     kernel  name     kind     details
 *     blur    %source  image    image2d_t read_only
 *     blur    inline   sampler  unnormalized clamp_to_edge nearest
 *
 * `-report-format=json` prints the same rows as JSON.
 */
import {
  type Analysis,
  analysis,
  Console,
  ConstantInt,
  definePlugin,
  type Func,
  type Module,
  type ModulePass,
  option,
  options,
  type OptionsOf,
  pass,
  type Type,
  valueNamer,
} from 'passmill';

export interface Resource {
  /** The argument, or `inline` for a sampler that is a constant in the kernel's own body. */
  name: string;
  kind: 'image' | 'sampler';
  details: string;
}

const DIMENSIONS: Record<number, string> = { 0: '1d', 1: '2d', 2: '3d', 5: '1d_buffer' };
const ACCESS = ['read_only', 'write_only', 'read_write'];
const ADDRESSING = ['no_addressing', 'clamp_to_edge', 'clamp', 'repeat', 'mirrored_repeat'];

/** The OpenCL name of an image or sampler type, for IR that has no `kernel_arg_base_type` to tell it. */
export function spell(type: Type): string {
  if (type.kind === 'target' && /^spirv\.(Signed)?Image$/.test(type.name)) {
    const [dimension, depth, arrayed, , , , access] = type.intParams;
    return `image${DIMENSIONS[dimension] ?? ''}${arrayed ? '_array' : ''}${depth === 1 ? '_depth' : ''}_t ${ACCESS[access] ?? ''}`;
  }
  if (type.kind === 'target') return type.name === 'spirv.Sampler' ? 'sampler_t' : '';
  const pointee = type.kind === 'pointer' && type.pointee?.kind === 'struct' ? String(type.pointee.name) : '';
  const [, name, access] = /^opencl\.(\w+?)(?:_(ro|wo|rw))?_t$/.exec(pointee) ?? [];
  return name ? `${name}_t ${ACCESS[['ro', 'wo', 'rw'].indexOf(access)] ?? ''}` : '';
}

/** Decodes the `CLK_*` bits of a sampler constant. */
export const describeSampler = (bits: number): string =>
  `${bits & 1 ? 'normalized' : 'unnormalized'} ${ADDRESSING[(bits >> 1) & 7] ?? 'unknown'} ${bits & 0x20 ? 'linear' : 'nearest'}`;

export const Resources = analysis({
  name: 'kernel-resources',
  summary: 'The images and samplers of a kernel',
  compute(fn: Func): Resource[] {
    const nameOf = valueNamer(fn);
    const resources: Resource[] = [];
    for (const [index, arg] of fn.args.entries()) {
      const declared = ['kernel_arg_base_type', 'kernel_arg_access_qual'].map((kind) =>
        fn.getMetadata(kind)?.string(index),
      );
      const details = (spell(arg.type) || declared.join(' ')).trim();
      if (/^image\w*_t\b/.test(details)) resources.push({ name: nameOf(arg), kind: 'image', details });
      if (/^sampler_t\b/.test(details))
        resources.push({ name: nameOf(arg), kind: 'sampler', details: 'set by the host' });
    }
    for (const bits of new Set(fn.callsTo('__translate_sampler_initializer').map((call) => call.args[0]))) {
      if (bits instanceof ConstantInt)
        resources.push({ name: 'inline', kind: 'sampler', details: describeSampler(bits.number) });
    }
    return resources;
  },
  print: (resources) => resources.map(({ name, kind, details }) => `  ${kind} ${name}: ${details}`).join('\n'),
});

const ReportOptions = options({
  format: option.choice('report-format', ['table', 'json'], 'table', 'How -report-images prints'),
});

function table(rows: readonly string[][]): string {
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] + 2))
        .join('')
        .trimEnd(),
    )
    .join('\n');
}

@pass({
  name: 'report-images',
  summary: "Prints each kernel's images and samplers",
  inject: [Resources, ReportOptions, Console],
})
export class ReportImages implements ModulePass {
  constructor(
    private readonly resources: Analysis<Resource[]>,
    private readonly settings: OptionsOf<typeof ReportOptions>,
    private readonly console: Console,
  ) {}

  runOnModule(module: Module): void {
    const rows = module.definitions
      .filter((fn) => fn.isKernel)
      .flatMap((fn) => this.resources.of(fn).map((resource) => ({ kernel: fn.name, ...resource })));
    const text =
      this.settings.format === 'json'
        ? JSON.stringify(rows, undefined, 2)
        : table([['kernel', 'name', 'kind', 'details'], ...rows.map((row) => Object.values(row))]);
    this.console.out(`${text}\n`);
  }
}

export default definePlugin({ name: 'image-report', apiVersion: 1, passes: [ReportImages], analyses: [Resources] });
