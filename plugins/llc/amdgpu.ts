/** The back end for AMD GPUs. passmill prepares the IR, and LLVM's `llc` makes the machine code. */
import { spawnSync } from 'node:child_process';
import { errorAt, type Module, UserError } from 'passmill';
import { fileError, joinBytes, type Request, TEXT_FORMAT } from 'passmill/host';
import { ShrinkDmask } from '../../passes/amdgpu/shrink-dmask.ts';
import { UpgradeIntrinsics } from '../../passes/amdgpu/upgrade-intrinsics.ts';
import { ConvertDialect } from '../../passes/generic/convert/dialect.ts';
import { NEWEST } from '../../passes/generic/convert/versions.ts';
import { type Job, llvmArguments, type Plan } from './backends.ts';
import { findLlc, type Llc } from './find-llc.ts';

/** All inputs of one run go to the same llc. */
const chosen = new WeakMap<Request, Llc>();

function runLlc({ path }: Llc, { module, request, fileType, optLevel }: Job, ir: Uint8Array): Buffer {
  const { cwd, env, stderr } = request.host;
  const verify = request.flags.get('verify-machineinstrs')?.map((value) => `-verify-machineinstrs=${value}`) ?? [];
  const args = [`-O${optLevel}`, `-filetype=${fileType}`, ...verify, ...llvmArguments(request), '-o', '-'];
  const run = spawnSync(path, args, { cwd, env, input: ir, maxBuffer: Infinity });
  if (run.stderr?.length) stderr.write(run.stderr);
  if (run.status === 0) return run.stdout;
  // An llc that refuses a flag leaves its input unread, which is an error too, but not the one to tell.
  if (run.error && run.status === null && !run.signal) throw fileError(`run ${path}`, run.error);
  const ending = run.signal ? `was ended by ${run.signal}` : `failed with status ${run.status}`;
  throw new UserError(`${path} ${ending}`, { file: module.id, line: 0, column: 0 });
}

/** LLVM takes an intrinsic that it does not know for an outside function, whose name then stands in the output. */
function checkIntrinsics(module: Module, code: Buffer, { version }: Llc, { fileType }: Job): void {
  const behindSymbol = fileType === 'obj' ? '\0' : '@';
  const unknown = module.functions.find((fn) => fn.isIntrinsic && code.includes(fn.name + behindSymbol));
  if (unknown) throw errorAt(unknown.callers[0] ?? unknown, `LLVM ${version} has no intrinsic @${unknown.name}`);
}

export function plan(job: Job): Plan {
  const { request, optLevel, fileType } = job;
  const llc = chosen.get(request) ?? findLlc(request.host);
  chosen.set(request, llc);
  // A later LLVM reads what an earlier one wrote.
  const convert = { pass: ConvertDialect, parameters: `llvm-version=${Math.min(llc.version, NEWEST)}` };
  return {
    steps: [UpgradeIntrinsics, ...(optLevel ? [ShrinkDmask] : []), convert],
    format: {
      name: 'amdgpu',
      extensions: [fileType === 'obj' ? '.o' : '.s'],
      writer: (module, session) => ({
        finish(): Uint8Array[] {
          const code = runLlc(llc, job, joinBytes(TEXT_FORMAT.writer!(module, session).finish()));
          checkIntrinsics(module, code, llc, job);
          return [code];
        },
      }),
    },
  };
}
