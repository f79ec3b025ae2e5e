/** Delta debugging: tries each kind of edit in runs that halve in length, until no single edit keeps the failure. */
import { createHash } from 'node:crypto';
import { type Module, parseModule, printModule, verifyModule } from 'passmill';
import { applyEdits, type Edit, REDUCTIONS } from './edits.ts';

export interface Search {
  /** Only ever asked about valid IR, and never twice about the same. */
  stillFails(text: string): Promise<boolean>;
  /** Hears of each smaller input that fails. */
  found(text: string): Promise<void>;
  /** Hears when one kind of edit has been tried, and has gained something. */
  gained(what: string, text: string): void;
}

const digestOf = (text: string): string => createHash('sha1').update(text).digest('base64');

function parsed(text: string): Module {
  return Object.assign(parseModule(text), { id: '' });
}

function edited(module: Module, edits: readonly Edit[]): string | undefined {
  try {
    applyEdits(module, edits);
    verifyModule(module);
    return printModule(module).trimStart();
  } catch {
    return undefined;
  }
}

export async function shrink(start: string, search: Search): Promise<string> {
  let best = start;
  const tried = new Set([digestOf(start)]);

  async function sweep(listEdits: (module: Module) => readonly Edit[]): Promise<void> {
    const fresh = (): { module: Module; edits: readonly Edit[] } => {
      const module = parsed(best);
      return { module, edits: listEdits(module) };
    };
    let { module, edits } = fresh();
    for (
      let length = edits.length;
      length > 0;
      length = length > 1 ? Math.min(Math.ceil(length / 2), edits.length) : 0
    ) {
      for (let at = 0; at < edits.length; { module, edits } = fresh()) {
        const text = edited(module, edits.slice(at, at + length));
        if (text !== undefined && tried.size < tried.add(digestOf(text)).size && (await search.stillFails(text)))
          await search.found((best = text));
        else at += length;
      }
    }
  }

  for (let before; before !== best;) {
    before = best;
    for (const [what, listEdits] of Object.entries(REDUCTIONS)) {
      const earlier = best;
      await sweep(listEdits);
      if (best !== earlier) search.gained(what, best);
    }
  }
  return best;
}
