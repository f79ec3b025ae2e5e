/** V8's flags for a run of a second or more, each with the value that it has otherwise. */
const FLAGS = [
  // The optimizing compiler would use twice as much processor time as passmill's own code, and its results would come late.
  ['--max-inlined-bytecode-size-cumulative=300', '--max-inlined-bytecode-size-cumulative=920'],
  // One large function would make V8 put all later ones in the old generation, where freeing them costs a full collection.
  ['--no-allocation-site-pretenuring', '--allocation-site-pretenuring'],
] as const;

/** Runs the action under those flags. They are put back, since cached code is valid for one set of flags only. */
export async function asLongRun<T>(action: () => Promise<T>): Promise<T> {
  const { setFlagsFromString } = await import('node:v8');
  for (const [flag] of FLAGS) setFlagsFromString(flag);
  try {
    return await action();
  } finally {
    for (const [, usual] of FLAGS) setFlagsFromString(usual);
  }
}
