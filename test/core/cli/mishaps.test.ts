/** A full disk and Ctrl-C leave no half-written or temporary file, and a run's output depends on nothing but its input. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { readdirSync, readFileSync, statSync, truncateSync, watch } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BUILT_COMMAND, project, ROOT } from '../../plugins/lit/project.ts';

const declarations = (count: number) => Array.from({ length: count }, (_, at) => `declare void @f${at}()\n`).join('');
const filesIn = (folder: string) => readdirSync(folder).filter((name) => name !== '.cache');

test.each(['-o', '-o /dev/null --report'])('when the disk fills up under %s, the old file stays', (flag) => {
  const { cwd, shell, read } = project({ 'in ä.ll': declarations(2000), 'out ä': 'precious' });
  expect(shell(`ulimit -f 8; passmill -S 'in ä.ll' ${flag} 'out ä'`)).toEqual({
    status: 1,
    output: 'passmill: error: cannot write out ä: file too large\n',
  });
  expect([filesIn(cwd), read('out ä')]).toEqual([['in ä.ll', 'out ä'], 'precious']);
});

test('a file that is large enough to be read in halves gives what standard input gives', () => {
  const padding = `; ${'é'.repeat(500)}\n`.repeat(2500);
  const text = `@first = global i32 1\n${padding}@"größer als ein Wort" = global i32 2\n${padding}@last = global i32 3`;
  const { shell } = project({ 'in.ll': text, 'bad.ll': `${text}\n@x = é` });
  const { output } = shell('passmill -S in.ll');
  expect(output.match(/global i32 \d/g)).toHaveLength(3);
  expect(output.replace('in.ll', '<stdin>')).toBe(shell('passmill -S < in.ll').output);
  expect(shell('passmill -S bad.ll').output).toMatch(/^bad.ll:5004:6: error: .*\n@x = é\n/);
});

describe('the cache of compiled code', () => {
  function cached() {
    const { cwd, shell } = project({ 'in.ll': declarations(2) });
    const run = (args: string) => shell(`XDG_CACHE_HOME=$PWD/own passmill ${args}`);
    /** The shared pack comes first. */
    const packs = () => {
      const folder = join(cwd, 'own/passmill', readdirSync(join(cwd, 'own/passmill'))[0]);
      return readdirSync(folder)
        .sort()
        .map((name) => join(folder, name));
    };
    const hold = () => packs().map((pack) => statSync(pack).size > 100_000);
    return { cwd, run, packs, hold };
  }

  test('is left alone by a run that fails or prints the version', () => {
    const { cwd, run } = cached();
    expect([run('--version').status, run('-S missing.ll').status]).toEqual([0, 1]);
    expect(filesIn(cwd)).toEqual(['in.ll']);
  });

  test('gets a pack for a command when it is given again', () => {
    const { run, hold } = cached();
    const first = run('-S in.ll');
    expect(hold()).toEqual([true, false]);
    expect([run('-S in.ll'), hold(), run('-S in.ll')]).toEqual([first, [true, true], first]);
  });

  test('stays as it is when a long run loads more code', () => {
    const { run, packs } = cached();
    const command = '-disable-output -time-passes in.ll in.ll in.ll in.ll';
    const stamps = () => (run(command), packs().map((pack) => statSync(pack).mtimeMs));
    run(command);
    expect(stamps()).toEqual(stamps());
  });

  test.each([0, 20, 1000])('is mended when its files are cut to %i bytes', (size) => {
    const { run, packs, hold } = cached();
    const first = run('-S in.ll');
    run('-S in.ll');
    for (const pack of packs()) truncateSync(pack, size);
    expect([run('-S in.ll'), run('-S in.ll')]).toEqual([first, first]);
    expect([first.status, hold()]).toEqual([0, [true, true]]);
  });
});

/** Runs the command, and sends it Ctrl-C as soon as a file with such a name appears. */
async function interrupt(cwd: string, env: NodeJS.ProcessEnv, args: string[], trigger: RegExp) {
  const watcher = watch(cwd, (_, name) => trigger.test(name!) && child.kill('SIGINT'));
  const child = spawn(process.execPath, [BUILT_COMMAND, ...args], {
    cwd,
    env: { ...env, TMPDIR: cwd },
    stdio: 'ignore',
  });
  const [, signal] = await once(child, 'exit');
  watcher.close();
  return signal;
}

test('Ctrl-C during the write leaves the whole output', async () => {
  const { cwd, env, read } = project({ 'in.ll': `@s = global [4000000 x i8] c"${'x'.repeat(4e6)}"\n` });
  await interrupt(cwd, env, ['-S', 'in.ll', '-o', 'out.ll'], /\.tmp$/);
  expect([filesIn(cwd), read('out.ll').endsWith('x"\n')]).toEqual([['in.ll', 'out.ll'], true]);
});

test('Ctrl-C ends reduce, which removes its temporary folder', async () => {
  const { cwd, env } = project({ 'in.ll': declarations(2) });
  const signal = await interrupt(cwd, env, ['reduce', '--test', 'touch asked; exec sleep 20 #', 'in.ll'], /^asked$/);
  expect([signal, filesIn(cwd)]).toEqual(['SIGINT', ['asked', 'in.ll']]);
});

test('an input gives the same bytes alone, after another input, and in another locale', () => {
  const [kernel, other] = ['fuzz/Inputs/kernel.ll', 'plugins/inspect/Inputs/divides.ll'].map((path) =>
    readFileSync(`${ROOT}test/${path}`, 'utf8'),
  );
  const { shell } = project({ 'k.ll': kernel, 'other.ll': other });
  const runs = ['-O2 -S', '-O2', 'llc -filetype=obj'].map(
    (flags) =>
      `passmill ${flags} k.ll --out-dir a && LC_ALL=tr_TR TZ=Asia/Tokyo passmill ${flags} other.ll k.ll --out-dir b`,
  );
  expect(shell(`${runs.join(' && ')} && rm b/other.* && diff -r a b && ls a`)).toEqual({
    status: 0,
    output: 'k.bc\nk.ll\nk.spv\n',
  });
});
