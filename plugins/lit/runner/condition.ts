/** The conditions of REQUIRES, UNSUPPORTED, XFAIL and `%if`: feature names under `!`, `&&`, `||` and parentheses. */
import { ScriptError } from './errors.ts';

const TOKEN = /&&|\|\||(?:[-+=.\w]|\{\{.+?\}\})+|\S/g;
const MAX_TOKENS = 1000;

export function holds(condition: string, features: readonly string[]): boolean {
  const tokens: string[] = condition.match(TOKEN) ?? [];
  const malformed = (): never => {
    throw new ScriptError(`malformed condition '${condition.trim()}'`);
  };
  const eat = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;

  function either(): boolean {
    let value = both();
    while (eat('||')) value = both() || value;
    return value;
  }

  function both(): boolean {
    let value = term();
    while (eat('&&')) value = term() && value;
    return value;
  }

  function term(): boolean {
    if (eat('!')) return !term();
    if (eat('(')) {
      const value = either();
      return eat(')') ? value : malformed();
    }
    const name = tokens.shift() ?? '';
    if (!name.includes('{{'))
      return /^[-+=.\w]+$/.test(name) ? name === 'true' || features.includes(name) : malformed();
    const parts = name
      .split(/\{\{(.+?)\}\}/)
      .map((part, index) => (index % 2 ? `(?:${part})` : part.replace(/[+.]/g, '\\$&')));
    try {
      const pattern = new RegExp(`^${parts.join('')}$`);
      return features.some((feature) => pattern.test(feature));
    } catch {
      return malformed();
    }
  }

  if (tokens.length > MAX_TOKENS) malformed();
  const value = either();
  return tokens.length === 0 ? value : malformed();
}
