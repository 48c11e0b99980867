import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { parse } from 'lossless-json';
import { HeddleError, messageOf } from '../../platform/errors.ts';
import { namesInPath } from '../loads/index.ts';

/** Paging that looks into a page parses it in memory. */
const MAX_PARSED_BYTES = 32 * 1024 * 1024;

/** An answer, as it was saved. */
export interface Page {
  /** From 1. */
  number: number;
  path: string;
  bytes: number;
  /** Where it came from, after any redirect. */
  url: URL;
  /** Its Link header. */
  link: string;
}

/** Numbers are lossless-json's, since a cursor may have more digits than a double. */
export async function documentOf({ number, path, bytes }: Page): Promise<unknown> {
  if (bytes > MAX_PARSED_BYTES) {
    throw new HeddleError('invalid', `Page ${number} is larger than ${MAX_PARSED_BYTES / 1024 / 1024} MiB.`, {
      hint: 'Ask the API for smaller pages.',
    });
  }
  const json = await text(createReadStream(path));
  try {
    return parse(json, null, { onDuplicateKey: ({ newValue }) => newValue });
  } catch (error) {
    throw new HeddleError('upstream_error', `Page ${number} is not JSON: ${messageOf(error)}`);
  }
}

/** Follows names joined by dots. A name may hold dots itself, as @odata.nextLink does, and -1 is a list's last item. */
export function valueAt(document: unknown, path: string): unknown {
  return descend(document, namesInPath(path));
}

function descend(document: unknown, names: string[]): unknown {
  if (names.length === 0 || document === null) return document;
  if (typeof document !== 'object') return undefined;
  for (let count = names.length; count > 0; count--) {
    const joined = names.slice(0, count).join('.');
    const name = Array.isArray(document) && joined === '-1' ? String(document.length - 1) : joined;
    if (Object.hasOwn(document, name))
      return descend((document as Record<string, unknown>)[name], names.slice(count));
  }
  return undefined;
}
