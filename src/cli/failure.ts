import { ApiError } from '../client/index.ts';
import { pointerKeys, type ErrorCode } from '../contract/problem.ts';
import { FileError } from './files/tree.ts';

export const exitCodes = { ok: 0, failed: 1, invalid: 2, environment: 3, interrupted: 130 } as const;
export type FailureKind = Exclude<keyof typeof exitCodes, 'ok'>;

interface FailureOptions {
  /** One line for each thing at fault. */
  details?: string[];
  hint?: string;
}

/** A failure to show to the user. Its kind decides the exit code. */
export class CliError extends Error {
  readonly kind: FailureKind;
  readonly details: string[];
  readonly hint: string | undefined;

  constructor(kind: FailureKind, message: string, { details = [], hint }: FailureOptions = {}) {
    super(message);
    this.name = 'CliError';
    this.kind = kind;
    this.details = details;
    this.hint = hint;
  }
}

const kindOfProblem: Record<ErrorCode, FailureKind> = {
  bad_request: 'invalid',
  invalid: 'invalid',
  too_large: 'invalid',
  not_found: 'failed',
  method_not_allowed: 'failed',
  already_exists: 'failed',
  conflict: 'failed',
  stale: 'failed',
  internal: 'failed',
  unauthenticated: 'environment',
  forbidden: 'environment',
  too_many_requests: 'environment',
  upstream_error: 'environment',
  unavailable: 'environment',
};

/** Whatever a command threw, as the failure that the user is shown. */
export function toFailure(error: unknown): CliError {
  if (error instanceof CliError) return error;
  if (error instanceof ApiError) return fromProblem(error);
  if (error instanceof FileError) return new CliError('invalid', error.message);
  return new CliError('failed', error instanceof Error ? error.message : String(error));
}

function fromProblem(error: ApiError): CliError {
  const { code, detail, errors = [], hint = ownHint(error) } = error.problem;
  const lines = errors.map(({ path, message }) =>
    [pointerKeys(path).join('.'), message].filter(Boolean).join(': '),
  );
  const details = lines.length === 1 && detail.includes(errors[0]?.message ?? '') ? [] : lines;
  return new CliError(kindOfProblem[code as ErrorCode] ?? 'failed', withReason(detail, error), {
    details,
    hint,
  });
}

/** `fetch` keeps what went wrong, such as a refused connection or a bad certificate, two causes down. */
function withReason(detail: string, { cause }: ApiError): string {
  if (!(cause instanceof Error)) return detail;
  const { message, code } = (cause.cause ?? cause) as NodeJS.ErrnoException;
  return `${detail.replace(/\.$/, '')}: ${message || code}`;
}

function ownHint({ problem }: ApiError): string | undefined {
  if (problem.status === 0) return 'Start it, or choose another server with --url, HEDDLE_URL or a context.';
  if (problem.status === 401) return 'Set HEDDLE_TOKEN, or give the context a token.';
  return undefined;
}
