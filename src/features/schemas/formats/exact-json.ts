import { isSafeNumber, LosslessNumber, parse, stringify } from 'lossless-json';
import { Mismatch, type Decoded } from './format.ts';

/** Matches wherever a number may be too long for a double. Other texts take the much faster native parser. */
const LONG_NUMBER = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]{1,15}[eE])/;

const MAX_DEPTH = 200;

export function isObject(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof LosslessNumber)
  );
}

export function mapValues<T>(
  object: Record<string, unknown>,
  change: (value: unknown, key: string) => T,
): Record<string, T> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** Parses JSON, handing each number that a double cannot hold to `keep`. */
export function parseExact(
  text: string,
  keep: (digits: string) => unknown = (digits) => new LosslessNumber(digits),
): unknown {
  const json = text.replace(/^\uFEFF/, '');
  if (!LONG_NUMBER.test(json)) return JSON.parse(json);
  return parse(json, null, {
    parseNumber: (digits) => (isSafeNumber(digits) ? Number(digits) : keep(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

/** Parsers accept far deeper values than can be walked or written out again. */
export function checkNesting(value: unknown, depth = 0): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth >= MAX_DEPTH) throw new RangeError(`it is nested deeper than ${MAX_DEPTH} levels`);
  for (const child of Object.values(value)) checkNesting(child, depth + 1);
}

export function decodeJson(text: string): Decoded {
  let exactJson: string | null = null;
  const value = parseExact(text, (digits) => {
    exactJson = text;
    return digits;
  });
  return { value, messageType: null, exactJson };
}

/** Replaces each number that `parseExact` kept. */
export function replaceExact(value: unknown, replace: (digits: string) => unknown): unknown {
  if (value instanceof LosslessNumber) return replace(value.value);
  if (Array.isArray(value)) return value.map((item) => replaceExact(item, replace));
  return isObject(value) ? mapValues(value, (item) => replaceExact(item, replace)) : value;
}

export function encodeJson(value: unknown): Buffer {
  return Buffer.from(stringify(value) ?? 'null');
}

/** The digits of a number, which may be given as a string. */
export function digitsOf(value: unknown, path: string): string {
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  if (value instanceof LosslessNumber) return value.value;
  throw Mismatch.at(path, 'must be a number');
}

export function signedInteger(value: unknown, bits: number, path: string): bigint {
  const digits = digitsOf(value, path);
  const integer = /^-?\d{1,20}$/.test(digits) ? BigInt(digits) : null;
  if (integer !== null && BigInt.asIntN(bits, integer) === integer) return integer;
  throw Mismatch.at(path, `must be an integer of at most ${bits} bits`);
}

/** A number where a double holds it, else its digits. */
export function showInteger(integer: bigint): number | string {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer.toString();
}

export function fromBase64(value: unknown, path: string): Buffer {
  const bytes = typeof value === 'string' ? Buffer.from(value, 'base64') : null;
  if (!bytes || bytes.toString('base64') !== value) throw Mismatch.at(path, 'must be bytes in base64');
  return bytes;
}
