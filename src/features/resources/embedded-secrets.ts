import { MASK } from '../../contract/fields.ts';

/** `scheme://user:secret@host`. The secret runs to the last `@` of the authority, since people leave `@` unescaped in it. */
const USER_INFO = /(?<=:\/\/[^\s/:@]{0,256}:)[^\s/?#]+(?=@)/g;
/** Oracle's `jdbc:oracle:thin:user/secret@host`. */
const ORACLE = /(?<=jdbc:oracle:\w{1,8}:[^\s/:@]{1,256}\/)[^\s@]+(?=@)/g;
/** `password=secret` in a query, a JDBC string or a JAAS line, bare or in quotes or braces. */
const PARAMETER =
  /(?<![\w.-])(?<name>[\w.-]{0,64}(?:password|passwd|pwd|secret|token|(?:api|access|account|private)_?key|\bsig))\s{0,4}=\s{0,4}(?:"(?<double>(?:[^"\\]|\\.)*)"|'(?<single>[^']*)'|\{(?<braced>[^{}]*)\}(?![^\s;])|(?<bare>[^\s&;"']+))/dgi;

interface Span {
  /** Tells the secrets of one text apart, and finds the same one in another version of it. */
  label: string;
  start: number;
  end: number;
}

/** Connect's `${provider:…}` names a secret without holding it. */
export function isReference(text: string): boolean {
  return /^\$\{[^{}:]+:[^{}]*\}$/.test(text);
}

function spans(text: string): Span[] {
  const found: Span[] = [];
  for (const match of [...text.matchAll(USER_INFO), ...text.matchAll(ORACLE)]) {
    found.push({ label: 'password', start: match.index, end: match.index + match[0].length });
  }
  for (const { groups, indices } of text.matchAll(PARAMETER)) {
    const { double, single, braced, bare } = indices!.groups!;
    const [start, end] = (double ?? single ?? braced ?? bare)!;
    found.push({ label: groups!.name!.toLowerCase(), start, end });
  }
  const repeats = new Map<string, number>();
  let covered = 0;
  return found
    .sort((a, b) => a.start - b.start)
    .flatMap(({ label, start, end }) => {
      if (start < covered || start === end || isReference(text.slice(start, end))) return [];
      covered = end;
      const count = (repeats.get(label) ?? 0) + 1;
      repeats.set(label, count);
      return { label: count === 1 ? label : `${label}_${count}`, start, end };
    });
}

/** The secrets inside a URL, a connection string or a JAAS line, by label. */
export function embeddedSecrets(text: string): Map<string, string> {
  return new Map(spans(text).map(({ label, start, end }) => [label, text.slice(start, end)]));
}

export function replaceEmbedded(text: string, replace: (secret: string, label: string) => string): string {
  let result = '';
  let done = 0;
  for (const { label, start, end } of spans(text)) {
    result += text.slice(done, start) + replace(text.slice(start, end), label);
    done = end;
  }
  return result + text.slice(done);
}

export function maskEmbedded(text: string): string {
  return replaceEmbedded(text, () => MASK);
}

/** The hosts and ports that a URL or a list of servers points at. Text of any other form stands for itself. */
export function hostsOf(text: string | undefined): string[] {
  const masked = maskEmbedded(text ?? '').toLowerCase();
  const authorities = [...masked.matchAll(/\/\/([^\s/?#;]*)/g)].map((match) => match[1]!.replace(/^.*@/, ''));
  // Drivers let a parameter override the host of the URL, or send its traffic through another.
  const overrides = [
    ...masked.matchAll(/[?&;]\w{0,32}(?:host|servername|partner|port|portnumber)=[^&;]*/g),
  ].map(String);
  return [...(authorities.length > 0 ? authorities : [masked]), ...overrides];
}
