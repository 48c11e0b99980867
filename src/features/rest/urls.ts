import { unescape } from 'node:querystring';
import { HeddleError, invalidField } from '../../platform/errors.ts';

/** The path as a lenient server may read it. */
const decodedPath = (relative: string): string => unescape(unescape(relative.split('?')[0]!));

/** Throws `invalid`, at `field`, unless the URL stays below whatever it is appended to. */
export function checkRelative(relative: string, field: string): void {
  if (/^([a-z][a-z\d+.-]*:)?\/\//i.test(relative))
    throw invalidField(field, "must be relative to the system's URL", 'Give only the path and the query.');
  if (/\p{Cc}/u.test(relative)) throw invalidField(field, 'must not hold control characters');
  if (relative.includes('#')) throw invalidField(field, 'must not hold #', 'Write it as %23.');
  if (/\\|(^|\/)\.\.\s*([/;]|$)/.test(decodedPath(relative)))
    throw invalidField(field, "must not hold .. or a backslash, since it cannot leave the system's path");
}

/** Appends a relative URL to the base's path, with or without a slash before it, and to the base's query. */
export function appended(base: string, relative: string): URL {
  const url = new URL(base);
  const [path = '', ...query] = relative.split('?');
  if (path) url.pathname = `${url.pathname.replace(/\/$/, '')}/${path.replace(/^\//, '')}`;
  url.search = [url.search.slice(1), query.join('?')].filter(Boolean).join('&');
  return url;
}

/** Checks a relative URL, and appends it. */
export function below(base: string, relative: string, field: string): URL {
  checkRelative(relative, field);
  return appended(base, relative);
}

/** Resolves a link or a redirect. Throws `invalid` for another origin, to which credentials must not go. */
export function follow(link: string, from: URL, what: string): URL {
  const url = URL.canParse(link, from.href) ? new URL(link, from) : undefined;
  if (url?.origin === from.origin && url.protocol === from.protocol) return url;
  const where = url
    ? `leads to ${url.protocol}//${url.host}, outside the system's ${from.origin}`
    : 'is not a URL';
  throw new HeddleError('invalid', `The ${what} from ${shown(from)} ${where}.`, {
    hint: "If the API has moved, change the system's URL.",
  });
}

/** Sets one parameter and leaves the spelling of the others alone, which URLSearchParams does not. */
export function withParameter(url: URL, name: string, value: string): URL {
  const others = url.search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !new URLSearchParams(pair).has(name));
  const changed = new URL(url);
  changed.search = [...others, `${encodeURIComponent(name)}=${encodeURIComponent(value)}`].join('&');
  return changed;
}

/** For messages: without the query, which may hold a key. */
export function shown({ origin, pathname }: URL): string {
  return origin + pathname;
}

/** The target of rel="next" in a Link header. Targets and quoted values may hold commas and semicolons. */
export function nextLink(header: string): string | undefined {
  for (const [, target, parameters = ''] of header.matchAll(/<([^<>]*)>((?:"(?:[^"\\]|\\.)*"|[^",])*)/g)) {
    const pairs = [...parameters.matchAll(/;\s*([\w*-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))/g)];
    const [, , quoted, bare] = pairs.find(([, name]) => name!.toLowerCase() === 'rel') ?? [];
    if ((quoted ?? bare)?.toLowerCase().split(/\s+/).includes('next')) return target;
  }
  return undefined;
}
