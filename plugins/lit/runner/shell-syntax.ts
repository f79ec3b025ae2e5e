/**
 * The shell language of RUN lines. It is lit's, not sh's: `$`, `#`, backquotes and parentheses are ordinary
 * characters, so an sh parser would misread `-passes=function(a)` and `-D#N=1`.
 */
import { ScriptError } from './errors.ts';

export interface Word {
  text: string;
  isGlob: boolean;
}

export interface Redirect {
  /** Such as `<`, `>>` or `2>&`. */
  operator: string;
  target: Word;
}

export interface SimpleCommand {
  words: Word[];
  redirects: Redirect[];
}

export interface Pipeline {
  /** What joins it to the pipeline before. */
  after: ';' | '&&' | '||';
  commands: SimpleCommand[];
}

const TOKEN = /(\|\||&&|[|;])|(&>|\d?>>|\d?>&|\d?>|<)|((?:[^\s|&;<>'"\\]+|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+)|\S/g;
const QUOTED = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/g;

function toWord(written: string): Word {
  const text = written.replace(QUOTED, (_, escaped?: string, single?: string, double = '') => {
    return escaped ?? single ?? double.replace(/\\(["\\$])/g, '$1');
  });
  return { text, isGlob: /[*?]/.test(written.replace(QUOTED, '')) };
}

export function parseCommandLine(line: string): Pipeline[] {
  if (line === '') return [];
  let command: SimpleCommand = { words: [], redirects: [] };
  const pipelines: Pipeline[] = [{ after: ';', commands: [command] }];
  let redirecting: string | undefined;
  for (const [token, joiner, operator, word] of line.matchAll(TOKEN)) {
    if (word !== undefined) {
      if (redirecting) command.redirects.push({ operator: redirecting, target: toWord(word) });
      else command.words.push(toWord(word));
      redirecting = undefined;
    } else if (redirecting || command.words.length === 0 || !(joiner || operator)) {
      throw new ScriptError(/['"]/.test(token) ? `a ${token} is not closed` : `unexpected '${token}'`);
    } else if (operator) {
      redirecting = operator;
    } else {
      command = { words: [], redirects: [] };
      if (joiner === '|') pipelines[pipelines.length - 1].commands.push(command);
      else pipelines.push({ after: joiner as Pipeline['after'], commands: [command] });
    }
  }
  if (redirecting || command.words.length === 0) throw new ScriptError('the command ends too soon');
  return pipelines;
}
