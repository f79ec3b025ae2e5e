/** `npm run docs:passes` writes docs/passes.md from the bundled passes' declarations. `--check` fails if it is stale. */
import { readFileSync, writeFileSync } from 'node:fs';
import { BUNDLED } from '../../bundled.ts';
import type { Option } from '../../core/pipeline/options.ts';
import { passInfo, type PassInfo, type Pipeline, type Step } from '../../core/pipeline/pass.ts';
import { optionsWithin, Registry } from '../../core/pipeline/registry.ts';

const PAGE = new URL('../../docs/passes.md', import.meta.url);

const INTRODUCTION = `# Pass reference

Every bundled pass, pipeline and analysis. \`npm run docs\` writes this page from their declarations.

Run passes with \`-passes=a,b\` or \`-a -b\`. A pipeline that has a pass ahead of one in its **after** column is refused.
`;

const code = (text: string) => `\`${text}\``;
const byName = <T extends { name: string }>(items: readonly T[]) =>
  items.toSorted((a, b) => a.name.localeCompare(b.name, 'en'));

/** Columns without any text are left out, and so is a table without rows. */
function table(columns: readonly string[], rows: readonly (readonly string[])[]) {
  const line = (cells: readonly string[]) => {
    const kept = cells.filter((_, column) => rows.some((row) => row[column]));
    return `| ${kept.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
  };
  return rows.length ? `\n${[columns, columns.map(() => '---'), ...rows].map(line).join('')}` : '';
}

function nameOf(step: Step): string {
  if ('pass' in step) return `${nameOf(step.pass)}<${step.parameters}>`;
  return 'steps' in step ? step.name : passInfo(step).name;
}

function pipelineRow({ name, summary = '', steps }: Pipeline) {
  if (typeof steps === 'function') return [code(name), summary, 'Chosen by flags and input.'];
  return [code(name), summary, typeof steps === 'string' ? code(steps) : steps.map(nameOf).join(', ')];
}

function passRow({ name, aliases = [], summary = '', scope, after = [] }: PassInfo) {
  return [[name, ...aliases].map(code).join(', '), summary, scope, after.join(', ')];
}

function flagRow({ flag, placeholder, help }: Option<unknown>) {
  return [code(placeholder ? `-${flag}=${placeholder}` : `-${flag}`), help];
}

function section(family: Registry['families'][number]) {
  const passes = byName(family.passes.map(passInfo));
  const pipelines = byName(family.pipelines);
  const options = new Set(optionsWithin([...passes, ...pipelines].flatMap(({ inject }) => inject ?? [])));
  const tables = [
    table(['pipeline', 'what', 'steps'], pipelines.map(pipelineRow)),
    table(['pass', 'what', 'runs on a', 'after'], passes.map(passRow)),
    table(
      ['analysis', 'what'],
      byName(family.analyses).map(({ name, summary = '' }) => [code(name), summary]),
    ),
    table(['flag', 'what'], [...options].map(flagRow).toSorted()),
  ].join('');
  return tables && `\n## ${family.name}\n${tables}`;
}

const registry = new Registry(BUNDLED);
await registry.loadForListing();
const page = INTRODUCTION + registry.families.map(section).join('');

if (!process.argv.includes('--check')) {
  writeFileSync(PAGE, page);
} else if (readFileSync(PAGE, 'utf8') !== page) {
  console.error('docs/passes.md is out of date: run npm run docs');
  process.exitCode = 1;
}
