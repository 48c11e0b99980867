import type { Static } from 'typebox';
import { Items, Optional, Shape, Text, Whole } from './fields.ts';

/** Every error code, with its HTTP status. */
export const errorStatus = {
  bad_request: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  already_exists: 409,
  conflict: 409,
  stale: 412,
  too_large: 413,
  invalid: 422,
  too_many_requests: 429,
  internal: 500,
  upstream_error: 502,
  unavailable: 503,
} as const;
export type ErrorCode = keyof typeof errorStatus;

export const FieldError = Shape({
  path: Text('A JSON pointer into the request, such as /connectorConfig/topics.'),
  message: Text('What is wrong there.'),
});
export type FieldError = Static<typeof FieldError>;

export const Problem = Shape(
  {
    type: Text('Always about:blank; `code` tells problems apart.'),
    title: Text('The name of the HTTP status.'),
    status: Whole('The HTTP status.'),
    code: Text(`The kind of problem: ${Object.keys(errorStatus).join(', ')}.`),
    detail: Text('What went wrong.'),
    hint: Optional(Text('What to do about it.')),
    errors: Optional(Items(FieldError, 'The fields at fault.')),
  },
  'An RFC 9457 problem document.',
);
export type Problem = Static<typeof Problem>;

/** The JSON pointer to a field. */
export function pointer(path: readonly (string | number)[]): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

/** The keys that a JSON pointer names. */
export function pointerKeys(path: string): string[] {
  return path
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}
