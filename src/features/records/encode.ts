import type { PlainFormat } from '../../contract/schemas/payload.ts';
import { messageOf } from '../../platform/errors.ts';
import {
  checkNesting,
  encodeJson,
  fromBase64,
  Mismatch,
  parseExact,
  signedInteger,
  twosComplement,
  type Codec,
} from '../schemas/index.ts';

/** A key or value to write: as a read would show it, or as someone typed it. */
export type Input = { value: unknown } | { text: string };

function parsed(text: string): unknown {
  try {
    const value = parseExact(text);
    checkNesting(value);
    return value;
  } catch (error) {
    throw Mismatch.at('', `is not JSON: ${messageOf(error)}`);
  }
}

/** Without a format, typed text and strings are written as they are, and other values as JSON. */
export function encodePlain(input: Input, format: PlainFormat | undefined): Buffer {
  const given = 'text' in input ? input.text : input.value;
  switch (format ?? (typeof given === 'string' ? 'text' : 'json')) {
    case 'text':
      if (typeof given !== 'string') throw Mismatch.at('', 'must be a string');
      return Buffer.from(given);
    case 'json':
      return encodeJson('text' in input ? parsed(input.text) : input.value);
    case 'bytes':
      return fromBase64(given, '');
    case 'int32':
      return twosComplement(signedInteger(given, 32, ''), 4);
    case 'int64':
      return twosComplement(signedInteger(given, 64, ''), 8);
  }
}

export async function encodeBySchema(input: Input, codec: Codec, messageType?: string): Promise<Buffer> {
  if ('value' in input) return codec.encode(input.value, messageType);
  const asJson = (): Promise<Buffer> => codec.encode(parsed(input.text), messageType);
  // Nobody types quotes around a key, so bare text is a string wherever the schema takes one.
  return /^\s*[{["]/.test(input.text) ? asJson() : codec.encode(input.text, messageType).catch(asJson);
}
