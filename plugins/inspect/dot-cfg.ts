/** Writes each function's control-flow graph for Graphviz, as `.NAME.dot`. The IR stays as it is. */
import {
  type Block,
  Console,
  type Func,
  type FunctionPass,
  option,
  options,
  type OptionsOf,
  pass,
  valueNamer,
} from 'passmill';
import { instructionPrinter, Job } from 'passmill/host';
import { Instrumentation } from 'passmill/low-level';
import { writeSideFile } from './side-files.ts';

const DotOptions = options({
  only: option.string('cfg-func-name', '', 'Let dot-cfg draw only the functions whose names hold this text'),
  prefix: option.string('cfg-dot-filename-prefix', '', "Stands ahead of the names of dot-cfg's files", 'PATH'),
});

/** File systems take 255 bytes. */
const LONGEST_NAME = 160;

const escaped = (text: string): string =>
  text.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;').replaceAll('\n', '\\l');

function edgeLabels({ last }: Block): string[] {
  if (last!.is('switch')) return ['default', ...last.cases.map(({ value }) => String(value.signed))];
  return last!.is('br') && last.condition ? ['T', 'F'] : [];
}

function graphOf(fn: Func): string {
  const [nameOf, print] = [valueNamer(fn), instructionPrinter(fn)];
  const statements = fn.blocks.flatMap((block) => {
    const lines = [`${nameOf(block).slice(1)}:`, ...block.instructions.map((instruction) => `  ${print(instruction)}`)];
    const labels = edgeLabels(block);
    return [
      `b${block.index} [label="${escaped(`${lines.join('\n')}\n`)}"]`,
      ...block.successors.map(
        (to, at) => `b${block.index} -> b${to.index}${labels[at] ? ` [label="${labels[at]}"]` : ''}`,
      ),
    ];
  });
  const title = `"${escaped(`CFG of ${nameOf(fn)}`)}"`;
  const body = [`label=${title}`, 'node [shape=box, fontname="monospace"]', ...statements];
  return `digraph ${title} {\n${body.map((statement) => `  ${statement};\n`).join('')}}\n`;
}

@pass({
  name: 'dot-cfg',
  summary: "Write each function's control-flow graph for Graphviz",
  role: 'inspection',
  inject: [DotOptions, Instrumentation, Job, Console],
})
export class DotCfg implements FunctionPass {
  private readonly graphs = new Map<string, string>();

  constructor(
    private readonly settings: OptionsOf<typeof DotOptions>,
    instrumentation: Instrumentation,
    job: Job | undefined,
    console: Console,
  ) {
    instrumentation.add({
      afterRun: async () => {
        for (const [name, graph] of this.graphs)
          console.err(`Writing '${await writeSideFile(job, `${settings.prefix}.${name}.dot`, graph)}'...\n`);
      },
    });
  }

  run(fn: Func): void {
    if (!fn.name.includes(this.settings.only)) return;
    const name = fn.name.replace(/[^\w.$-]/g, '_').slice(0, LONGEST_NAME);
    this.graphs.set(name && !this.graphs.has(name) ? name : `${name}~${this.graphs.size}`, graphOf(fn));
  }
}
