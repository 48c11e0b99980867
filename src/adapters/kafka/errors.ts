import { protocolErrors, protocolErrorsCodesById, ResponseError } from '@platformatic/kafka';
import type { ErrorCode } from '../../contract/problem.ts';
import { HeddleError } from '../../platform/errors.ts';

function codeFor(kafkaCode: string | null): ErrorCode {
  if (
    kafkaCode === null ||
    /NOT_AVAILABLE$|^NOT_(LEADER|COORDINATOR|ENOUGH)|_LOAD_|TIMED_OUT/.test(kafkaCode)
  )
    return 'unavailable';
  if (kafkaCode.endsWith('AUTHORIZATION_FAILED')) return 'forbidden';
  if (kafkaCode.startsWith('UNKNOWN_TOPIC')) return 'not_found';
  if (kafkaCode === 'TOPIC_ALREADY_EXISTS') return 'already_exists';
  if (kafkaCode === 'UNKNOWN_MEMBER_ID' || kafkaCode === 'TOPIC_DELETION_DISABLED') return 'conflict';
  return /^INVALID_|TOO_LARGE$|^POLICY_VIOLATION$|OUT_OF_RANGE$/.test(kafkaCode)
    ? 'invalid'
    : 'upstream_error';
}

/** The cluster could not be reached or signed in to (`kafkaCode` is null), or it refused a request. */
export class KafkaError extends HeddleError {
  /** Kafka's name for the refusal, such as `TOPIC_AUTHORIZATION_FAILED`. */
  readonly kafkaCode: string | null;

  constructor(message: string, kafkaCode: string | null = null) {
    super(codeFor(kafkaCode), message);
    this.kafkaCode = kafkaCode;
  }
}

export function errorName(code: number): string {
  return protocolErrorsCodesById[code] ?? `ERROR_${code}`;
}

export function refusal(subject: string, name: string, brokerMessage?: string | null): KafkaError {
  return new KafkaError(`${subject}: ${brokerMessage ?? protocolErrors[name]?.message ?? name}`, name);
}

/** For the `error` of an `Outcome`, which is Kafka's name for a refusal, or why there was no answer. */
export function failureOf(subject: string, error: string): KafkaError {
  return /^[A-Z_\d]+$/.test(error) ? refusal(subject, error) : new KafkaError(`${subject}: ${error}`);
}

export function throwIfRefused(
  subject: string,
  item: { errorCode: number; errorMessage?: string | null } | undefined,
): void {
  if (item?.errorCode) throw refusal(subject, errorName(item.errorCode), item.errorMessage);
}

/** The client libraries wrap the telling message, such as a certificate's fault, in layers of general ones. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof ResponseError) {
    const [first] = error.errors as { serverErrorMessage: string | null; message: string }[];
    return first?.serverErrorMessage ?? first?.message ?? error.message;
  }
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner ? reasonOf(inner) : error.message;
}
