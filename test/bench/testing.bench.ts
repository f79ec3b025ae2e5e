/** A pass author's two loops: running a suite of tests, and going from an edit of a plugin to its result. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PEERS, runPeer } from '../peers/peers.ts';
import { compare, PASSMILL, SCRATCH, startTable } from './harness.ts';

/** V8's warm-up weighs on the small suite, and hardly on the large one. */
const SUITE_SIZES = [500, 5000];
const llvmConfig = (flag: string) => runPeer('llvm-config-22', [flag]).toString().trim();
const passmill = (...args: string[]) => runPeer(PASSMILL[0], [...PASSMILL.slice(1), ...args]).toString();

/** Each test is one of darktable's functions, about as long as a pass test's, with a check for every line. */
function writeSuite(folder: string, bin: string, size: number) {
  const sources = ['O2', 'raw'].flatMap((level) => {
    const from = join(PEERS, 'darktable-ir', level);
    return readdirSync(from).map((name) => readFileSync(join(from, name), 'utf8'));
  });
  const functions = new Set(sources.flatMap(smallModules));
  mkdirSync(folder);
  const modules = [...functions];
  for (let index = 0; index < size; index++) {
    writeFileSync(
      join(folder, `${index}.ll`),
      `; RUN: %opt -passes=dce -S %s | FileCheck %s\n${modules[index % modules.length]}`,
    );
  }
  passmill('test', '--update-checks', '--substitute', '%opt=passmill', folder);
  writeFileSync(
    join(folder, 'lit.cfg.py'),
    `import lit.formats
config.name = 'bench'
config.test_format = lit.formats.ShTest(False)
config.suffixes = ['.ll']
config.test_exec_root = ${JSON.stringify(`${folder}-output`)}
config.substitutions.append(('%opt', 'opt'))
config.environment['PATH'] = ${JSON.stringify(bin)}
`,
  );
}

/** Each function of at most 30 lines as a module of its own, without metadata or attributes. */
function smallModules(module: string) {
  const bare = module.replace(/,? ![\w.]+ !\d+| #\d+/g, '');
  const headers = Array.from(bare.matchAll(/^(?:declare|define) (?:internal )?(.*?@([\w.]+)\(.*?)(?: \{)?$/gm));
  const signatures = new Map(headers.map(([, signature, name]) => [name, signature]));
  return Array.from(bare.matchAll(/^define .*?^\}\n/gms), ([body]) => body).flatMap((body) => {
    const [, ...callees] = new Set(Array.from(body.matchAll(/@([\w.]+)/g), ([, name]) => name));
    if (
      body.split('\n').length > 30 ||
      /%(struct|union)\./.test(body) ||
      !callees.every((name) => signatures.has(name))
    )
      return [];
    return body + callees.map((name) => `declare ${signatures.get(name)!.replace(/ %\d+/g, '')}\n`).join('');
  });
}

const typeScriptPlugin = (edit: number) => `import { definePlugin, type Func, m, match, pass } from 'passmill';

@pass({ name: 'drop-add' })
class DropAdd {
  run(fn: Func): void {
    for (const instruction of fn) {
      const found = match(instruction, m.op('add', m.value('x'), m.intEqual(${edit})));
      if (found) instruction.replaceWith(found.x);
    }
  }
}

export default definePlugin({ name: 'drop-add', apiVersion: 1, passes: [DropAdd] });
`;

const cppPlugin = (edit: number) => `#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
using namespace llvm;
using namespace PatternMatch;

struct DropAdd : PassInfoMixin<DropAdd> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      Value *X;
      if (!match(&I, m_c_Add(m_Value(X), m_SpecificInt(${edit})))) continue;
      I.replaceAllUsesWith(X);
      I.eraseFromParent();
    }
    return PreservedAnalyses::none();
  }
};

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "drop-add", "1", [](PassBuilder &PB) {
    PB.registerPipelineParsingCallback([](StringRef Name, FunctionPassManager &FPM, ArrayRef<PassBuilder::PipelineElement>) {
      if (Name == "drop-add") FPM.addPass(DropAdd());
      return Name == "drop-add";
    });
  }};
}
`;

function editLoop(bin: string) {
  if (!existsSync(join(llvmConfig('--includedir'), 'llvm')))
    throw new Error("the C++ plugin needs LLVM's headers: apt-get install llvm-22-dev");
  const [typeScript, cpp, library, input] = ['plugin.ts', 'plugin.cpp', 'plugin.so', 'edit.ll'].map((name) =>
    join(SCRATCH, name),
  );
  let edit = 0;
  const save = (path: string, source: (edit: number) => string) => () => {
    writeFileSync(path, source(++edit));
    writeFileSync(input, `define i32 @f(i32 %x) {\n  %sum = add i32 %x, ${edit}\n  ret i32 %sum\n}\n`);
  };
  const flags = ['-passes=drop-add', '-S', input];
  const sides = [
    {
      before: save(typeScript, typeScriptPlugin),
      commands: [[...PASSMILL, '-load-pass-plugin', typeScript, ...flags]],
    },
    {
      before: save(cpp, cppPlugin),
      commands: [
        [join(bin, 'clang++'), ...llvmConfig('--cxxflags').split(/\s+/), '-O0', '-fPIC', '-shared', cpp, '-o', library],
        [join(bin, 'opt'), '-load-pass-plugin', library, ...flags],
      ],
    },
  ];
  for (const { before, commands } of sides) {
    before();
    const output = commands.map(([program, ...args]) => runPeer(program, args)).join('');
    if (!output.includes('ret i32 %x')) throw new Error(`the edit had no effect:\n${output}`);
  }
  compare('edit a plugin, see its result', 'clang++-22 -O0, opt-22', sides[0], sides[1], 3);
}

export default function bench() {
  const bin = llvmConfig('--bindir');
  startTable('Writing and testing passes');
  for (const size of SUITE_SIZES) {
    const suite = join(SCRATCH, `suite-${size}`);
    writeSuite(suite, bin, size);
    const ours = [...PASSMILL, 'test', '--substitute', '%opt=passmill', suite];
    compare(`${size} pass tests`, 'lit, opt-22, FileCheck', ours, [join(bin, 'lit'), '-q', suite], 1);
  }
  editLoop(bin);
}
