import { STATUS_CODES } from 'node:http';
import type { Response } from 'express';
import { errorStatus, type Problem } from '../../contract/problem.ts';
import { HeddleError, messageOf } from '../errors.ts';
import type { Logger } from '../log.ts';
import { isMongoDown } from '../mongo.ts';

/** What a caller is told of any failure. An unforeseen one is logged instead, since its text could hold anything. */
export function explain(error: unknown, log: Logger): HeddleError {
  if (error instanceof HeddleError) return error;
  if (isMongoDown(error))
    return new HeddleError('unavailable', `MongoDB cannot be reached: ${messageOf(error)}`);
  // Express and its body reader put an HTTP status on what they refuse.
  const { status = 500, limit = 0 } = (error ?? {}) as { status?: number; limit?: number };
  if (status === 413) return new HeddleError('too_large', `The body is larger than ${limit / 2 ** 20} MB.`);
  if (status >= 400 && status < 500) return new HeddleError('bad_request', messageOf(error));
  log.error({ err: error }, 'a request failed');
  return new HeddleError('internal', 'Heddle failed unexpectedly.', {
    hint: "The server's log has the cause.",
  });
}

export function sendProblem(response: Response, { code, message: detail, hint, errors }: HeddleError): void {
  const status = errorStatus[code];
  const problem: Problem = {
    type: 'about:blank',
    title: STATUS_CODES[status]!,
    status,
    code,
    detail,
    hint,
    errors,
  };
  if (code === 'unauthenticated') response.set('www-authenticate', 'Bearer');
  response.status(status).type('application/problem+json').json(problem);
}
