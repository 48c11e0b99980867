import { pointerKeys, type ErrorCode, type FieldError } from '../contract/problem.ts';

export interface ErrorDetails {
  hint?: string;
  errors?: FieldError[];
  cause?: unknown;
}

/** A failure that a user can act on. Its message, hint and errors are shown as they are, so they hold no secret. */
export class HeddleError extends Error {
  readonly code: ErrorCode;
  readonly hint: string | undefined;
  readonly errors: FieldError[] | undefined;

  constructor(code: ErrorCode, message: string, { hint, errors, cause }: ErrorDetails = {}) {
    super(message, { cause });
    this.name = 'HeddleError';
    this.code = code;
    this.hint = hint;
    this.errors = errors;
  }
}

/** The first of several field errors as a sentence, with a count of the rest. */
export function summarize(errors: FieldError[]): string {
  const [first = { path: '', message: 'is not valid' }, ...rest] = errors;
  const field = pointerKeys(first.path).join('.') || 'The request';
  return `${field}: ${first.message}${rest.length > 0 ? ` (and ${rest.length} more)` : ''}`;
}

export function invalid(errors: FieldError[], hint?: string): HeddleError {
  return new HeddleError('invalid', summarize(errors), { errors, hint });
}

export function invalidField(path: string, message: string, hint?: string): HeddleError {
  return invalid([{ path, message }], hint);
}

export function notFound(noun: string, name: string): HeddleError {
  return new HeddleError('not_found', `There is no ${noun} "${name}".`);
}

export function hasCode(error: unknown, code: ErrorCode): error is HeddleError {
  return error instanceof HeddleError && error.code === code;
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.message || ((error as NodeJS.ErrnoException).code ?? error.name);
}
