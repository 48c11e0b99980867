import { protocolErrors, protocolErrorsCodesById, ResponseError } from '@platformatic/kafka';

/** The cluster could not be reached or signed in to (`kafkaCode` is null), or it refused a request. */
export class KafkaError extends Error {
  /** Kafka's name for the refusal, such as `TOPIC_AUTHORIZATION_FAILED`. */
  readonly kafkaCode: string | null;

  constructor(message: string, kafkaCode: string | null = null) {
    super(message);
    this.kafkaCode = kafkaCode;
  }
}

export function errorName(code: number): string {
  return protocolErrorsCodesById[code] ?? `ERROR_${code}`;
}

export function refusal(subject: string, name: string, brokerMessage?: string | null): KafkaError {
  return new KafkaError(`${subject}: ${brokerMessage ?? protocolErrors[name]?.message ?? name}`, name);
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
