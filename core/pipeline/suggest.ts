import { distance } from 'fastest-levenshtein';

/** ` Did you mean 'x'?` for the candidate nearest to a misspelt name; empty if none is near. */
export function didYouMean(name: string, candidates: Iterable<string>, sigil = ''): string {
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(name.length / 3)) + 1;
  for (const candidate of candidates) {
    // Users may leave out a family's prefix.
    const nearest = Math.min(distance(name, candidate), distance(name, candidate.replace(/^[^-]+-/, '')) + 0.5);
    if (nearest < bestDistance && nearest < name.length) [best, bestDistance] = [candidate, nearest];
  }
  return best === undefined ? '' : ` Did you mean '${sigil}${best}'?`;
}
