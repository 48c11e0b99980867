import type { Readable } from 'node:stream';
import type { ErrorCode } from '../../contract/problem.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { OutboundAnswer } from '../../platform/outbound.ts';
import { scrub } from '../resources/index.ts';
import type { ApiRequest } from './request.ts';
import { shown } from './urls.ts';

/** An API that asks for a longer wait fails the attempt, instead of holding a runner. */
const MAX_WAIT_MS = 15 * 60 * 1000;
const EXCERPT_CHARACTERS = 300;
/** Far more than the excerpt, so that a secret which starts in it is seen whole. */
const READ_CHARACTERS = 16_384;

/** An answer that is not a success. Its code is `unavailable` if the request is to be repeated. */
export class Refusal extends HeddleError {
  readonly status: number;
  /** What Retry-After asks for. */
  readonly waitMs: number | undefined;

  constructor(status: number, message: string, waitMs: number | undefined) {
    super(codeOf(status, waitMs), message, { hint: hintOf(status, waitMs) });
    this.status = status;
    this.waitMs = waitMs;
  }
}

function codeOf(status: number, waitMs = 0): ErrorCode {
  // Some APIs tell of a rate limit with 403 and Retry-After.
  if (status === 408 || status === 429 || status >= 500 || (status === 403 && waitMs > 0))
    return waitMs > MAX_WAIT_MS ? 'too_many_requests' : 'unavailable';
  return status === 404 ? 'not_found' : 'invalid';
}

function hintOf(status: number, waitMs = 0): string | undefined {
  if (waitMs > 0) return `The API asks for a wait of ${Math.ceil(waitMs / 1000)} s.`;
  return status === 401 || status === 403 ? "Check the system's credentials." : undefined;
}

/** Retry-After is seconds or a date. A date is compared with the server's own clock, if it tells it. */
function waitOf({ 'retry-after': after, date }: Record<string, unknown>): number | undefined {
  if (typeof after !== 'string') return undefined;
  if (/^\d+(\.\d+)?$/.test(after)) return Number(after) * 1000;
  // Of HTTP's three forms of date, asctime's is in GMT without saying so.
  const until = Date.parse(after.replace(/ \d{4}$/, '$& GMT'));
  return Number.isNaN(until) ? undefined : Math.max(0, until - (Date.parse(String(date)) || Date.now()));
}

async function startOf(body: Readable): Promise<string> {
  let text = '';
  for await (const chunk of body.setEncoding('utf8')) if ((text += chunk).length > READ_CHARACTERS) break;
  return text.slice(0, READ_CHARACTERS);
}

/** Quotes the start of the answer, without the secrets that an API may echo. */
export async function refusalOf(
  { method, url }: ApiRequest,
  { status, headers, data }: OutboundAnswer<Readable>,
  secrets: string[],
): Promise<Refusal> {
  const text = scrub(await startOf(data).catch(() => ''), secrets);
  const excerpt = text
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, EXCERPT_CHARACTERS);
  const message = `${method} ${shown(url)} answered ${status}${excerpt ? `: ${excerpt}` : '.'}`;
  return new Refusal(status, message, waitOf(headers));
}
