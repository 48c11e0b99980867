import { isUtf8 } from 'node:buffer';
import type { RawRecord, RecordHeader } from '../../adapters/kafka/index.ts';
import type { PayloadInfo, PlainFormat, RecordContent } from '../../contract/schemas/payload.ts';
import { messageOf } from '../../platform/errors.ts';
import { checkNesting, decodeJson, schemaIdOf, showInteger, type Codecs } from '../schemas/index.ts';
import { withoutConnectSecrets, withoutFailureTexts } from './connect-secrets.ts';

/** A longer key or value is cut to this many characters in a list. */
const SHOWN_LENGTH = 256 * 1024;

/** Any control character but tab and the line ends. Text has none. */
const BINARY = /[^\t\n\r\x20-\uffff]/;
const LAST_DATE = Date.parse('9999-12-31T23:59:59.999Z');

export type RawContent = Pick<RawRecord, 'key' | 'value' | 'headers'>;

export interface ReadFormats {
  keyFormat?: PlainFormat;
  valueFormat?: PlainFormat;
}

type Payload = Partial<PayloadInfo> & { format: PayloadInfo['format']; value: unknown };

export function textOf(bytes: Buffer): string | null {
  const text = isUtf8(bytes) ? bytes.toString() : null;
  return text === null || BINARY.test(text) ? null : text;
}

/** A producer may put any number there, even one that is no date. */
export function timestampOf({ timestamp }: Pick<RawRecord, 'timestamp'>): string | null {
  return timestamp < 0 || timestamp > LAST_DATE ? null : new Date(timestamp).toISOString();
}

function asBytes(bytes: Buffer, problem: string | null): Payload {
  return { format: 'bytes', value: bytes.toString('base64'), problem };
}

function readAs(format: PlainFormat, bytes: Buffer): Payload {
  if (format === 'bytes') return asBytes(bytes, null);
  if (format === 'int32' || format === 'int64') {
    const size = format === 'int32' ? 4 : 8;
    if (bytes.length !== size) return asBytes(bytes, `An ${format} takes ${size} bytes.`);
    return { format, value: size === 4 ? bytes.readInt32BE() : showInteger(bytes.readBigInt64BE()) };
  }
  if (!isUtf8(bytes)) return asBytes(bytes, 'It is not UTF-8 text.');
  const text = bytes.toString();
  if (format === 'text') return { format, value: text };
  try {
    const decoded = decodeJson(text);
    checkNesting(decoded.value);
    return { format, ...decoded };
  } catch (error) {
    return { format: 'text', value: text, problem: `It cannot be read as JSON: ${messageOf(error)}` };
  }
}

async function readBySchema(schemaId: number, bytes: Buffer, codecs: Codecs | null): Promise<Payload> {
  const failed = (problem: string): Payload => ({ ...asBytes(bytes, problem), schemaId });
  if (!codecs) return failed(`It seems to name schema ${schemaId}, but the system has no registry.`);
  const codec = await codecs.byId(schemaId).catch(messageOf);
  if (typeof codec === 'string') return failed(codec);
  try {
    const decoded = await codec.decode(bytes);
    checkNesting(decoded.value);
    return { format: codec.format, schemaId, ...decoded };
  } catch (error) {
    return failed(`It does not fit schema ${schemaId}: ${messageOf(error)}`);
  }
}

/** Only an object or an array is taken for JSON: a bare `42` or `true` is as likely a string key. */
async function detect(bytes: Buffer, codecs: Codecs | null): Promise<Payload> {
  const schemaId = schemaIdOf(bytes);
  if (schemaId !== null) return readBySchema(schemaId, bytes, codecs);
  const text = textOf(bytes);
  if (text === null) return asBytes(bytes, 'It is not text, and does not start with a schema id.');
  if (!/^\s*[{[]/.test(text)) return { format: 'text', value: text };
  const json = readAs('json', bytes);
  // Log lines often start with a bracket.
  return /^\s*\[/.test(text) ? { ...json, problem: null } : json;
}

/** Never throws: what cannot be decoded is given as bytes, with the reason. */
export async function decodePayload(
  bytes: Buffer | null,
  format: PlainFormat | undefined,
  codecs: Codecs | null,
): Promise<[unknown, PayloadInfo]> {
  const { value, ...found }: Payload = !bytes
    ? { format: 'null', value: null }
    : format
      ? readAs(format, bytes)
      : await detect(bytes, codecs);
  const { schemaId = null, messageType = null, problem = null, exactJson = null } = found;
  const size = bytes?.length ?? null;
  return [value, { format: found.format, size, schemaId, messageType, problem, truncated: false, exactJson }];
}

function decodeHeaders(headers: RecordHeader[]): RecordContent['headers'] {
  const byName = new Map<string, unknown[]>();
  for (const { key, value } of headers) {
    if (!byName.has(key)) byName.set(key, []);
    byName.get(key)!.push(value && (textOf(value) ?? { base64: value.toString('base64') }));
  }
  return Object.fromEntries([...byName].map(([name, all]) => [name, all.length === 1 ? all[0] : all]));
}

/** Never throws: what cannot be decoded is given as bytes, with the reason. */
export async function decodeContent(
  raw: RawContent,
  codecs: Codecs | null,
  { keyFormat, valueFormat }: ReadFormats = {},
): Promise<RecordContent> {
  const [key, keyInfo] = await decodePayload(raw.key, keyFormat, codecs);
  const [value, valueInfo] = await decodePayload(
    withoutConnectSecrets(raw.key, raw.value),
    valueFormat,
    codecs,
  );
  return { key, keyInfo, value, valueInfo, headers: decodeHeaders(withoutFailureTexts(raw.headers)) };
}

function shortenPayload(value: unknown, info: PayloadInfo, length: number): [unknown, PayloadInfo] {
  if ((info.size ?? 0) <= length) return [value, info];
  const text = typeof value === 'string' ? value : (info.exactJson ?? JSON.stringify(value));
  if (text.length <= length) return [value, info];
  // A copy, since a slice would keep the whole text in memory.
  return [Buffer.from(text.slice(0, length)).toString(), { ...info, truncated: true, exactJson: null }];
}

/** Cuts the key and the value to `length` characters each, and never shows more than SHOWN_LENGTH. */
export function shorten<T extends RecordContent>(record: T, length = SHOWN_LENGTH): T {
  const shown = Math.min(length, SHOWN_LENGTH);
  const [key, keyInfo] = shortenPayload(record.key, record.keyInfo, shown);
  const [value, valueInfo] = shortenPayload(record.value, record.valueInfo, shown);
  return { ...record, key, keyInfo, value, valueInfo };
}
