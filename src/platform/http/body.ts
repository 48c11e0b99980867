import { promisify } from 'node:util';
import express, { type Request, type Response } from 'express';
import { isSafeNumber, parse } from 'lossless-json';
import { HeddleError, messageOf } from '../errors.ts';

const MAX_BODY_MB = 5;
const MAX_DEPTH = 32;

const readText = promisify(express.text({ limit: `${MAX_BODY_MB}mb`, type: () => true }));

function checkNesting(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_DEPTH) throw new RangeError();
  if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) {
    throw new SyntaxError('"__proto__" cannot be a key');
  }
  for (const child of Object.values(value)) checkNesting(child, depth + 1);
}

/** The body as JSON, whatever its content type says. A number that a double would round, such as 2^63 - 1, stays text. */
export async function readBody(request: Request, response: Response): Promise<unknown> {
  await readText(request, response);
  const text = request.body as string | undefined;
  if (!text?.trim()) return undefined;
  try {
    const body = parse(text, null, (digits: string) => (isSafeNumber(digits) ? Number(digits) : digits));
    checkNesting(body, 1);
    return body;
  } catch (error) {
    const problem =
      error instanceof RangeError
        ? `is nested deeper than ${MAX_DEPTH} levels`
        : `is not JSON: ${messageOf(error)}`;
    throw new HeddleError('bad_request', `The body ${problem}.`);
  }
}

export async function readUpload(request: Request, response: Response, maxMb: number): Promise<Uint8Array> {
  await promisify(express.raw({ limit: `${maxMb}mb`, type: () => true }))(request, response);
  return (request.body as Buffer | undefined) ?? new Uint8Array();
}
