/** Runs clang on the inputs of a command. */
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Source, UserError } from 'passmill';
import { fileError, readInput, type Request } from 'passmill/host';
import { clangArguments, FrontEndOptions } from './clang-flags.ts';
import { findClang } from './find-clang.ts';

/** Starting clang costs more than a typical file does, so one process takes up to this many. */
const BATCH = 8;
const BITCODE_MAGIC = 0xdec04342;

/** Without `--out-dir`, the inputs after the first are linked into it. */
export const linkedInputs = ({ inputs, outDir }: Request): readonly string[] =>
  outDir === undefined ? inputs.slice(1) : [];

interface Outcome {
  readonly error: (Error & { code?: unknown }) | null;
  readonly bitcode: Buffer;
  readonly messages: Uint8Array;
}

/** To clang, such a name would be a flag or a file of flags. */
const asOperand = (path: string): string => (/^[-@]/.test(path) ? `./${path}` : path);

/** Bitcode files one after the other. Each is a magic number, then blocks whose second word counts the rest. */
function splitBitcode(bytes: Buffer): Buffer[] {
  const starts: number[] = [];
  for (let at = 0; at + 8 <= bytes.length;) {
    if (bytes.readUInt32LE(at) === BITCODE_MAGIC) at = starts[starts.push(at) - 1] + 4;
    else at += 8 + 4 * bytes.readUInt32LE(at + 4);
  }
  return starts.map((start, index) => bytes.subarray(start, starts[index + 1]));
}

/** Keeps clang at work on the next inputs while the passes run on this one. */
export class FrontEnd {
  private readonly program: string;
  private readonly args: readonly string[];
  /** The files that no batch has taken yet. The first input is not kept waiting for a batch. */
  private readonly waiting: string[];
  /** Undefined if the batch failed. Each of its files is then compiled alone, to tell which is at fault. */
  private readonly started = new Map<string, Promise<Outcome | undefined>>();

  constructor(private readonly request: Request) {
    const { host, inputs, outDir } = request;
    this.args = clangArguments(request);
    this.program = request.get(FrontEndOptions).clang ?? (host.env.PASSMILL_CLANG || findClang(host));
    this.waiting = outDir === undefined ? [] : [...new Set(inputs)].slice(1).filter((input) => this.isFile(input));
  }

  async compile(input: string, source: Source): Promise<Source> {
    const others = linkedInputs(this.request);
    if (others.length) return new Source(source.name, await this.link(input, source, others));
    const batched = this.started.get(input);
    this.started.delete(input);
    const alone = batched ? undefined : this.start(input, source);
    while (this.waiting.length && this.started.size < BATCH) this.startBatch(this.waiting.splice(0, BATCH));
    return new Source(
      source.name,
      this.bitcodeOf((await batched) ?? (await (alone ?? this.start(input, source))), source),
    );
  }

  private startBatch(paths: readonly string[]): void {
    const [last, ...rest] = paths.map(asOperand).reverse();
    // The driver would start a process for each file. These it hands to one, ahead of its own.
    const all = this.run([...rest.reverse().flatMap((path) => ['-Xclang', path]), last]).then(
      ({ error, bitcode, messages }) => {
        const modules = error ? [] : splitBitcode(bitcode);
        if (modules.length !== paths.length) return [];
        return modules.map((own, index) => ({ error, bitcode: own, messages: index ? new Uint8Array() : messages }));
      },
    );
    paths.forEach((path, index) =>
      this.started.set(
        path,
        all.then((outcomes) => outcomes.at(index)),
      ),
    );
  }

  /** Clang links too, but only bitcode in files. */
  private async link(input: string, source: Source, others: readonly string[]): Promise<Uint8Array> {
    const folder = mkdtempSync(join(tmpdir(), 'passmill-'));
    try {
      const flags: string[] = [];
      for (const [index, other] of others.entries()) {
        const [path, text] = [join(folder, `${index}.bc`), readInput(this.request.host, other)];
        writeFileSync(path, this.bitcodeOf(await this.start(other, text), text));
        flags.push('-Xclang', '-mlink-bitcode-file', '-Xclang', path);
      }
      return this.bitcodeOf(await this.start(input, source, flags), source);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }

  /** Passes clang's messages on. */
  private bitcodeOf({ error, bitcode, messages }: Outcome, { name }: Source): Uint8Array {
    if (typeof error?.code === 'string') throw fileError(`run ${this.program}`, error);
    if (messages.length) this.request.host.stderr.write(messages);
    if (error) throw new UserError('clang could not compile it', { file: name, line: 0, column: 0 });
    return bitcode;
  }

  private start(input: string, source: Source, flags: readonly string[] = []): Promise<Outcome> {
    return this.isFile(input) ? this.run([...flags, asOperand(input)]) : this.run([...flags, '-'], source.bytes);
  }

  /** Anything else, such as a pipe, can be read only once. Nor does `/dev/stdin` mean the same file to clang. */
  private isFile(input: string): boolean {
    const path = resolve(this.request.host.cwd, input);
    try {
      return input !== '-' && !/^\/(dev\/(std|fd\/)|proc\/)/.test(path) && statSync(path).isFile();
    } catch {
      // The driver reports it when it reads the file.
      return false;
    }
  }

  private run(operands: readonly string[], text?: Uint8Array): Promise<Outcome> {
    const { cwd, env } = this.request.host;
    return new Promise((done) => {
      const settings = { cwd, env, encoding: 'buffer', maxBuffer: Infinity } as const;
      const child = execFile(this.program, [...this.args, ...operands], settings, (error, bitcode, messages) =>
        done({ error, bitcode, messages }),
      );
      // If clang ends before it has read all, its status tells.
      child.stdin!.on('error', () => undefined).end(text);
    });
  }
}
