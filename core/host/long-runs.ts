/**
 * In a run of a few seconds, V8's optimizing compiler uses twice as much processor time as passmill's own code, most
 * of it on inlining, and its results come late. With less inlining the run takes a third less in all.
 */
const FLAG = '--max-inlined-bytecode-size-cumulative';
const [REDUCED, USUAL] = [150, 920];

/** Runs the action with V8 set up for that. The flag is put back, since cached code is valid for one set of flags only. */
export async function asLongRun<T>(action: () => Promise<T>): Promise<T> {
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString(`${FLAG}=${REDUCED}`);
  try {
    return await action();
  } finally {
    setFlagsFromString(`${FLAG}=${USUAL}`);
  }
}
