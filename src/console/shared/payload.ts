import { applyEdits, format } from 'jsonc-parser';
import type { PayloadInfo } from '../../contract/schemas/payload.ts';
import type { Encoding } from '../../contract/schemas/records.ts';

/** A key or a value, with how it was decoded. */
export interface Payload {
  data: unknown;
  info: PayloadInfo;
}

export const formatLabels: Record<PayloadInfo['format'], string> = {
  null: 'Null',
  avro: 'Avro',
  'json-schema': 'JSON Schema',
  protobuf: 'Protobuf',
  json: 'JSON',
  text: 'Text',
  bytes: 'Bytes',
  int32: '32-bit integer',
  int64: '64-bit integer',
};

/** Whether the API gives it as a string that is not JSON. */
export function isVerbatim({ format: kind, truncated }: PayloadInfo): boolean {
  return truncated || ['text', 'bytes', 'int32', 'int64'].includes(kind);
}

/** The text to show or copy. Long numbers are only ever handled as text, so every digit stays. */
export function payloadText(data: unknown, info: PayloadInfo, indent = 2): string {
  if (isVerbatim(info)) return String(data);
  const { exactJson } = info;
  if (exactJson === null) return JSON.stringify(data, null, indent);
  if (indent === 0) return exactJson;
  return applyEdits(exactJson, format(exactJson, undefined, { insertSpaces: true, tabSize: indent }));
}

function bytesOf(base64: string): number[] {
  return Array.from(atob(base64), (character) => character.charCodeAt(0));
}

function hex(bytes: number[]): string {
  return bytes.map((byte) => byte.toString(16).padStart(2, '0')).join(' ');
}

/** The first bytes, for a row of the table. */
export function hexPreview(base64: string): string {
  return hex(bytesOf(base64.slice(0, 128)));
}

/** Sixteen bytes a line: the position, the bytes and what they read as in ASCII. */
export function hexDump(base64: string): string {
  const bytes = bytesOf(base64);
  return Array.from({ length: Math.ceil(bytes.length / 16) }, (_, line) => {
    const row = bytes.slice(line * 16, line * 16 + 16);
    const ascii = String.fromCharCode(...row).replace(/[^ -~]/g, '.');
    return `${(line * 16).toString(16).padStart(6, '0')}  ${hex(row).padEnd(47)}  ${ascii}`;
  }).join('\n');
}

/** How to write it again the way that it was written. */
export function encodingOf({ format: kind, schemaId, messageType }: PayloadInfo): Encoding {
  if (kind === 'null') return {};
  if (kind === 'protobuf') return { schemaId: schemaId ?? undefined, messageType: messageType ?? undefined };
  if (kind === 'avro' || kind === 'json-schema') return { schemaId: schemaId ?? undefined };
  return { format: kind };
}
