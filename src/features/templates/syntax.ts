import { isRecord, textsOf, type Path } from '../resources/index.ts';

/** The keys of an object that includes another template. */
export const INCLUDE = '$template';
export const INCLUDE_PARAMETERS = '$parameters';

/** A name starts like a word, and may hold spaces only after a slash, so that headings and rulers are left alone. */
const TOKEN = /##!|##([\p{L}\p{N}_$][^#\s/]{0,400}(?:\/[^#\n]{0,1000})?)##/gu;

export type Token = { text: string } | { name: string };

export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  let [literal, done] = ['', 0];
  for (const { 0: match, 1: name, index } of text.matchAll(TOKEN)) {
    literal += text.slice(done, index);
    done = index + match.length;
    if (name === undefined) {
      literal += '##';
      continue;
    }
    tokens.push(...(literal ? [{ text: literal }] : []), { name });
    literal = '';
  }
  literal += text.slice(done);
  return literal ? [...tokens, { text: literal }] : tokens;
}

export const namesIn = (text: string): string[] =>
  tokensOf(text).flatMap((token) => ('name' in token ? token.name : []));

/** The name of the placeholder that the value is, and nothing else. */
export function wholePlaceholder(value: unknown): string | undefined {
  if (typeof value !== 'string') return undefined;
  const [token, ...rest] = tokensOf(value);
  return token && 'name' in token && rest.length === 0 ? token.name : undefined;
}

export const isInclusion = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && Object.hasOwn(value, INCLUDE);

/** The templates that a template includes itself, each with the path to its name. */
export function inclusionsOf({
  body,
  defaultValue,
}: {
  body: unknown;
  defaultValue?: unknown;
}): [name: string, path: Path][] {
  return textsOf({ body, defaultValue }).filter(([, path]) => path.at(-1) === INCLUDE);
}
