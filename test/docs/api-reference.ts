/** `npm run docs:api` writes docs/api.md from the declarations that the package ships. `--check` fails if it is stale. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type ESTree, parseSync } from 'rolldown/utils';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const TYPES = join(ROOT, 'dist/types');
const PAGE = join(ROOT, 'docs/api.md');

const INTRODUCTION = `# API reference

Every public export, with its members. The package ships its types, so your editor shows full signatures and comments.
[Writing a pass](writing-a-pass.md) shows them in use. \`npm run docs:api\` generates this page.
`;

const ENTRIES = {
  passmill: 'Passes, services, the IR and its utilities. Nothing here needs Node.',
  'passmill/host': 'What a command needs: flags, files, and the command line as a function.',
  'passmill/low-level':
    'What the bundled optimizer, converters and formats need besides. Any release may change it, whatever the `apiVersion`.',
  'passmill/filecheck': 'FileCheck as a function.',
  'passmill/testing':
    'Tests under vitest. Importing it also adds the `toMatchChecks` matcher. See [Testing](testing.md).',
};

/** Folders of core, in the order of the page. Any other folder follows under its own name. */
const TOPICS = new Map([
  ['pipeline', 'Passes, services and plugins'],
  ['ir', 'The IR'],
  ['text', 'Reading and printing'],
  ['verify', 'Verifying'],
  ['analysis', 'Analyses'],
  ['transform', 'Transforms'],
]);

interface Export {
  name: string;
  file: string;
  usage: string;
  summary: string;
  members: string[];
}

function parametersOf(params: readonly ESTree.ParamPattern[]) {
  const names = params.map((param) => {
    if (param.type === 'RestElement') return `...${'name' in param.argument ? param.argument.name : 'rest'}`;
    return `${'name' in param ? param.name : 'options'}${'optional' in param && param.optional ? '?' : ''}`;
  });
  return `(${names.join(', ')})`;
}

const callOf = (type: ESTree.TSType | undefined) => (type?.type === 'TSFunctionType' ? parametersOf(type.params) : '');

function membersOf(members: readonly (ESTree.ClassElement | ESTree.TSSignature)[]) {
  const names = members.flatMap((member) => {
    if (!('key' in member) || member.key.type !== 'Identifier' || member.computed) return [];
    if ('accessibility' in member && member.accessibility && member.accessibility !== 'public') return [];
    const name = `${'static' in member && member.static ? 'static ' : ''}${member.key.name}`;
    if (member.type === 'TSMethodSignature')
      return member.kind === 'method' ? name + parametersOf(member.params) : name;
    if (!('kind' in member)) return name + callOf(member.typeAnnotation?.typeAnnotation);
    return member.kind === 'get' || member.kind === 'set' ? name : name + parametersOf(member.value.params);
  });
  return [...new Set(names)];
}

function describe(node: ESTree.Node): Pick<Export, 'name' | 'usage' | 'members'>[] {
  if (node.type === 'VariableDeclaration') {
    return node.declarations.map(({ id }) => {
      const { name, typeAnnotation } = id as ESTree.BindingIdentifier;
      const type = typeAnnotation?.typeAnnotation;
      return {
        name,
        usage: name + callOf(type),
        members: type?.type === 'TSTypeLiteral' ? membersOf(type.members) : [],
      };
    });
  }
  if (!('id' in node) || node.id?.type !== 'Identifier') return [];
  const { name } = node.id;
  if (node.type === 'TSDeclareFunction') return [{ name, usage: name + parametersOf(node.params), members: [] }];
  if (node.type === 'ClassDeclaration') {
    const base = node.superClass?.type === 'Identifier' ? ` extends ${node.superClass.name}` : '';
    return [{ name, usage: `class ${name}${base}`, members: membersOf(node.body.body) }];
  }
  return [
    { name, usage: `type ${name}`, members: node.type === 'TSInterfaceDeclaration' ? membersOf(node.body.body) : [] },
  ];
}

function exportsOf(file: string): Export[] {
  const text = readFileSync(file, 'utf8');
  const { program, comments } = parseSync(file, text);
  const from = (source: string) => exportsOf(join(dirname(file), source.replace(/\.ts$/, '.d.ts')));
  const nameOf = (name: ESTree.ModuleExportName) => ('name' in name ? name.name : name.value);
  const sourceOf = (name: string) =>
    program.body.find(
      (node): node is ESTree.ImportDeclaration =>
        node.type === 'ImportDeclaration' && node.specifiers.some(({ local }) => local.name === name),
    );

  return program.body.flatMap((node) => {
    if (node.type === 'ExportAllDeclaration') return from(node.source.value);
    if (node.type !== 'ExportNamedDeclaration') return [];
    if (!node.declaration) {
      return node.specifiers.flatMap(({ local, exported }) => {
        const found = from((node.source ?? sourceOf(nameOf(local))!.source).value).filter(
          ({ name }) => name === nameOf(local),
        );
        if (found.length === 0) throw new Error(`${file} exports ${nameOf(local)}, which has no declaration`);
        return found.map((each) => ({
          ...each,
          name: nameOf(exported),
          usage: each.usage.replace(each.name, nameOf(exported)),
        }));
      });
    }
    const comment = comments.find(({ end }) => end + 1 === node.start)?.value ?? '';
    const summary = comment
      .replace(/^\s*\* ?/gm, '')
      .trim()
      .split(/\n\s*\n|\n {2,}/)[0]
      .replace(/\s+/g, ' ');
    return describe(node.declaration).map((each) => ({ ...each, file, summary }));
  });
}

function table(exports: readonly Export[]) {
  const rows = new Map<string, string>();
  for (const { usage, summary, members } of exports) {
    const text = [summary, members.map((member) => `\`${member}\``).join(', ')].filter(Boolean).join('<br>');
    if (text && !rows.has(usage)) rows.set(usage, `| \`${usage}\` | ${text.replaceAll('|', '\\|')} |\n`);
  }
  const plain = new Set(exports.filter(({ usage }) => !rows.has(usage)).map(({ usage }) => `\`${usage}\``));
  const described = rows.size > 0 ? `\n| export | what |\n|---|---|\n${[...rows.values()].join('')}` : '';
  return described + (plain.size > 0 ? `\n${rows.size > 0 ? 'Also: ' : ''}${[...plain].join(', ')}.\n` : '');
}

function byTopic(exports: readonly Export[]) {
  const folderOf = ({ file }: Export) => /^core\/(\w+)\//.exec(relative(TYPES, file))?.[1] ?? 'pipeline';
  return [...new Set([...TOPICS.keys(), ...exports.map(folderOf)])]
    .map((folder) => {
      const title = TOPICS.get(folder) ?? folder[0].toUpperCase() + folder.slice(1);
      return `\n### ${title}\n${table(exports.filter((each) => folderOf(each) === folder))}`;
    })
    .join('');
}

execFileSync('npm', ['run', '--silent', 'build:types'], { cwd: ROOT, stdio: 'inherit' });
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const sections = Object.entries(ENTRIES).map(([entry, summary]) => {
  const exports = exportsOf(join(ROOT, manifest.exports[entry.replace('passmill', '.')].types));
  return `\n## ${entry}\n\n${summary}\n${entry === 'passmill' ? byTopic(exports) : table(exports)}`;
});
const page = INTRODUCTION + sections.join('');

if (!process.argv.includes('--check')) {
  writeFileSync(PAGE, page);
} else if (readFileSync(PAGE, 'utf8') !== page) {
  console.error('docs/api.md is out of date: run npm run docs:api');
  process.exitCode = 1;
}
