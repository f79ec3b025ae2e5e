/** A test that cannot be run as written. Unlike a failing command, XFAIL and `not` do not excuse it. */
export class ScriptError extends Error {
  /** The line of the test file, once it is known. */
  line?: number;
}

/** Runs `action`, and places a `ScriptError` from it on a line. */
export function onLine<T>(line: number, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof ScriptError) error.line ??= line;
    throw error;
  }
}
