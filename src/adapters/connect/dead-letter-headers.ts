export const ERROR_HEADER_PREFIX = '__connect.errors.';

/** Starts the name of a short-lived copy of a connector, which is no job of its own and works for the one that it copies. */
export const PROBE_PREFIX = 'heddle-probe-';

export interface DeadLetterHeaders {
  /** Where the record was first read. Null when the connector writes no context headers. */
  origin: { topic: string; partition: number; offset: number } | null;
  connector: string | null;
  stage: string | null;
  exceptionClass: string | null;
  message: string | null;
  trace: string | null;
}

/** What Connect wrote about a dead letter. A record that failed twice has two sets of headers, and the last one counts. */
export function readDeadLetter(record: {
  headers: { key: string; value: Buffer | null }[];
}): DeadLetterHeaders {
  const read = (name: string): string | null =>
    record.headers.findLast(({ key }) => key === ERROR_HEADER_PREFIX + name)?.value?.toString() ?? null;
  const [topic, partition, offset] = [
    read('topic'),
    Number(read('partition') ?? NaN),
    Number(read('offset') ?? NaN),
  ];
  return {
    origin:
      topic !== null && Number.isInteger(partition) && Number.isInteger(offset)
        ? { topic, partition, offset }
        : null,
    connector: read('connector.name')?.replace(new RegExp(`^${PROBE_PREFIX}`), '') ?? null,
    stage: read('stage'),
    exceptionClass: read('exception.class.name'),
    message: read('exception.message'),
    trace: read('exception.stacktrace'),
  };
}
