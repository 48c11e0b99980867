import { invalidField } from '../../platform/errors.ts';
import type { Bounds } from '../loads/index.ts';

const TOKEN = /\{(watermark|windowFrom|windowBefore|logicalTime)\}/g;
/** A string of JSON, or a token outside any. */
const JSON_PART = new RegExp(String.raw`"(?:[^"\\]|\\.)*"|${TOKEN.source}`, 'g');

type Value = { text: string; isNumber: boolean };
/** A token has no value in a first run, or where the task has no such bound. */
export type TokenValues = Record<string, Value | undefined>;

/** APIs take times as RFC 3339 has them. Every digit is kept. */
function isoTime(mark: string): string {
  const [, day, time, zone = 'Z'] = /^(\d{4}-\d\d-\d\d)[ T]([\d:.]+)(Z|[+-][\d:]+)?$/.exec(mark) ?? [];
  return day ? `${day}T${time}${zone.replace(/^\+00(:00)?$/, 'Z').replace(/^[+-]\d\d$/, '$&:00')}` : mark;
}

export function tokenValues(bounds: Bounds | undefined, logicalTime: Date, startFrom?: string): TokenValues {
  const of = (mark: string): Value => ({
    text: bounds?.type === 'timestamp' ? isoTime(mark) : mark,
    isNumber: bounds?.type === 'integer',
  });
  const start = startFrom ? { text: startFrom, isNumber: /^-?(0|[1-9]\d*)$/.test(startFrom) } : undefined;
  const from = bounds?.from ? of(bounds.from.value) : start;
  return {
    watermark: from,
    windowFrom: from,
    windowBefore: bounds?.before === undefined ? undefined : of(bounds.before),
    logicalTime: { text: logicalTime.toISOString(), isNumber: false },
  };
}

export function tokensIn(text: string): string[] {
  return Array.from(text.matchAll(TOKEN), ([, name]) => name!);
}

function fill(text: string, values: TokenValues, field: string, encode: (value: Value) => string): string {
  return text.replaceAll(TOKEN, (token, name: string) => {
    const value = values[name];
    if (value) return encode(value);
    const hint = name === 'windowBefore' ? 'Read by load window.' : 'Give startFrom, for the first run.';
    throw invalidField(field, `holds ${token}, which has no value in this run`, hint);
  });
}

const percentEncoded = ({ text }: Value): string => encodeURIComponent(text);

/** A parameter whose token has no value is left out. */
function fillPairs(query: string, values: TokenValues, field: string): string {
  const pairs = query.split('&').filter((pair) => tokensIn(pair).every((name) => values[name]));
  return fill(pairs.join('&'), values, field, percentEncoded);
}

export function fillUrl(url: string, values: TokenValues): string {
  const [path = '', ...query] = url.split('?');
  const field = '/source/url';
  return `${fill(path, values, field, percentEncoded)}?${fillPairs(query.join('?'), values, field)}`;
}

/** A value stays one value, whatever characters it holds. */
export function fillBody(body: string, contentType: string, values: TokenValues): string {
  const field = '/source/body';
  if (/json/i.test(contentType)) {
    const inString = ({ text }: Value): string => JSON.stringify(text).slice(1, -1);
    const alone = ({ text, isNumber }: Value): string => (isNumber ? text : JSON.stringify(text));
    return body.replaceAll(JSON_PART, (part) =>
      fill(part, values, field, part.startsWith('"') ? inString : alone),
    );
  }
  if (/x-www-form-urlencoded/i.test(contentType)) return fillPairs(body, values, field);
  const isXml = /xml/i.test(contentType);
  return fill(body, values, field, ({ text }) =>
    isXml ? text.replaceAll(/[<>&"']/g, (mark) => `&#${mark.charCodeAt(0)};`) : text,
  );
}
