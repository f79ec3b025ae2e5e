import { format, parse, resolve } from 'node:path';
import { UserError } from 'passmill';
import { type Job, writeOutput } from 'passmill/host';

/** Writes a file beside the output, and returns its path. Of several inputs, each gets its own: `out.blur.html`. */
export async function writeSideFile(job: Job | undefined, wanted: string, content: string): Promise<string> {
  if (!job) throw new UserError(`cannot write ${wanted}: only the command line writes files`);
  const { inputs, input, request } = job;
  const { dir, name, ext } = parse(wanted);
  const own = parse(input).name;
  const isUnique = inputs.every((other) => other === input || parse(other).name !== own);
  const tag = isUnique ? own : `${own}.${inputs.indexOf(input) + 1}`;
  const path = inputs.length > 1 ? format({ dir, name: `${name}.${tag}`, ext }) : wanted;
  const isInput = (other: string): boolean =>
    other !== '-' && resolve(request.host.cwd, other) === resolve(request.host.cwd, path);
  if (inputs.some(isInput)) throw new UserError(`${path} is an input, so it is not written`);
  await writeOutput(request.host, path, content);
  return path;
}
