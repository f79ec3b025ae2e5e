/**
 * `-verify`: compares the messages of clang and of the passes with the comments in the source, in clang's notation.
 *
 *   // expected-error@+1 {{recursion is not supported}}
 */

interface Message {
  readonly severity: string;
  readonly line: number;
  readonly text: string;
}

const DIRECTIVE = /expected-(error|warning|note)(?:@([+-]?)(\d+))?\s*(\d*)\s*\{\{(.*?)\}\}/g;
const PRINTED = /^.*?:(\d+):\d+: (?:fatal )?(error|warning|note): (.*)$/gm;

function expectations(source: string): Message[] {
  return source.split('\n').flatMap((line, index) =>
    [...line.matchAll(DIRECTIVE)].flatMap(([, severity, sign, place, count, text]) => {
      const at = !place ? index + 1 : sign ? index + 1 + Number(sign + place) : Number(place);
      return Array<Message>(Number(count || 1)).fill({ severity, line: at, text });
    }),
  );
}

/** One line for each message that is missing or was not expected. */
export function mismatches(source: string, printed: string): string[] {
  const expected = expectations(source);
  if (!expected.length && !source.includes('expected-no-diagnostics'))
    return ["no expected-* comments were found; write 'expected-no-diagnostics' if there should be no messages"];
  const seen = [...printed.matchAll(PRINTED)].map(([, line, severity, text]) => ({
    severity,
    line: Number(line),
    text,
  }));
  const missing = expected.filter(({ severity, line, text }) => {
    const at = seen.findIndex(
      (message) => message.severity === severity && message.line === line && message.text.includes(text),
    );
    if (at >= 0) seen.splice(at, 1);
    return at < 0;
  });
  const describe = (what: string, { severity, line, text }: Message): string =>
    `line ${line}: ${severity} ${what}: ${text}`;
  return [
    ...missing.map((message) => describe('expected but not seen', message)),
    ...seen.map((message) => describe('seen but not expected', message)),
  ];
}

export const expectsErrors = (source: string): boolean =>
  expectations(source).some(({ severity }) => severity === 'error');
