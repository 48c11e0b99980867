import { MASK } from '../../contract/fields.ts';

const NAME = String.raw`(?<![\w.-])(?<name>[\w.-]{0,64}(?:password|passwd|pwd|secret|token|(?:api|access|account|private)[._-]?key|\bsig))`;
const NEXT_PARAMETER = String.raw`\s{0,4}(?:[\w. -]{1,64}=|$)`;

/** Each finds a `secret`, and perhaps its `name`. Where two find one at the same place, the earlier wins. */
const PATTERNS = [
  // scheme://user:secret@host, where people leave @, / and # unescaped. Digits up to a delimiter are a port.
  String.raw`://(?:\$\{[^{}]{0,256}\}|[^\s/:@{[]){0,256}:(?!(?:\d+|\$\{[^{}]{0,256}\})[/?#;,])(?<secret>[^\s@]{1,512}(?:@[^\s@/?#;]{0,256})*)@`,
  String.raw`jdbc:oracle:\w{1,8}:[^\s/:@]{1,256}/(?<secret>[^\s@]{1,256})@`,
  // A JAAS line, or a pair of JSON.
  String.raw`${NAME}(?:\s{0,4}=|"\s{0,4}:)\s{0,4}"(?<secret>(?:[^"\\]|\\.){0,16384})"`,
  String.raw`${NAME}\s{0,4}=\s{0,4}'(?<secret>[^']{0,16384})'`,
  String.raw`${NAME}\s{0,4}=\s{0,4}\{(?<secret>[^{}]*)\}(?![^\s;])`,
  // Between semicolons a value may hold spaces.
  String.raw`(?<=; ?)${NAME}=(?<secret>[^;"\n]{1,256})(?=;${NEXT_PARAMETER}|$)`,
  // Elsewhere it ends at a space, or at an & or ; that the next parameter follows.
  String.raw`${NAME}\s{0,4}=\s{0,4}(?<secret>(?:(?![&;]${NEXT_PARAMETER})[^\s"])+)`,
  String.raw`\b(?<name>authorization|x-[\w-]{0,64}(?:key|token)|api-?key)"?\s{0,4}[:=]\s{0,4}"?(?:(?:bearer|basic|token|apikey) )?(?<secret>[^\s"',;&|]+)`,
].map((source) => new RegExp(source, 'dgi'));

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

/** Where the secrets of a text are. */
export function spans(text: string): Span[] {
  const found = PATTERNS.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(({ groups, indices }) => {
      const [start, end] = indices!.groups!.secret!;
      return { label: groups!.name?.toLowerCase() ?? 'password', start, end, at: indices![0]![0] };
    }),
  );
  const repeats = new Map<string, number>();
  let covered = 0;
  return found
    .sort((a, b) => a.at - b.at)
    .flatMap(({ label, start, end, at }) => {
      if (at < covered) return [];
      covered = end;
      if (start === end || isReference(text.slice(start, end))) return [];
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
