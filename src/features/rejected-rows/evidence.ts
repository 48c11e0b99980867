/**
 * Exceptions that stand for SQL states of class 22 (data) or 23 (constraint), or their like in MongoDB: the target was
 * reached, understood the request, and refused what the row holds. Class names do not depend on the server's language.
 */
const REFUSALS = [
  /^org\.hibernate\.exception\.(ConstraintViolation|Data)Exception\b/,
  /^java\.sql\.(SQLIntegrityConstraintViolation|SQLData)Exception\b/,
  /^org\.postgresql\.util\.PSQLException: ERROR: (new row for relation|null value in column|duplicate key value|value too long for type|numeric field overflow|\w+ out of range|invalid input (syntax|value) for)\b/,
  /^java\.sql\.SQLException: (Data truncated for column '|Incorrect \w+ value: '|Check constraint ')/,
  /^com\.mongodb\.Mongo(Bulk)?WriteException\b.*WriteError\{code=(11000|121),/,
];

/** The target takes no row of any table. */
const OUTAGES = [
  /^org\.hibernate\.exception\.JDBCConnectionException\b/,
  /^org\.hibernate\.service\.spi\.ServiceException\b/,
  /^java\.(net\.\w+|io\.EOF|sql\.SQL((Non)?TransientConnection|Recoverable))Exception\b/,
  /^org\.postgresql\.util\.PSQLException: (FATAL: |ERROR: cannot execute \w+ in a read-only|.*No space left on device)/,
  /^java\.sql\.SQLException: (The MySQL server is running with the --|Access denied for user|Sorry, acquisition timeout|Connection is closed)/,
];

/** The target is not well, or is not ready for any row like this one. These outweigh a refusal in the same trace. */
const NOT_THE_ROW = [
  ...OUTAGES,
  /^org\.hibernate\.exception\.(Auth|SQLGrammar|LockAcquisition)Exception\b/,
  /^java\.sql\.SQL(Transient|Timeout)\w*Exception\b/,
  /^java\.sql\.SQLException: Field '.*' doesn't have a default value/,
  /: ERROR: no partition of relation\b/,
];

/** Debezium's words around a failed write, and around a failed change of columns. */
const TABLE_NAMED =
  /^org\.apache\.kafka\.connect\.errors\.ConnectException: .*? for (?:table '(.+)'$|collection 'CollectionId\{.*, name='(.+)'\}'$)/;

const FOREIGN_KEY = /violates foreign key constraint|a foreign key constraint fails/;

export type Finding = 'refused-row' | 'foreign-key' | 'other';

function exceptionsOf(trace: string): string[] {
  return trace.split('\nCaused by: ').map((cause) => cause.split('\n', 1)[0]!);
}

function shows(trace: string, patterns: RegExp[]): boolean {
  return exceptionsOf(trace).some((line) => patterns.some((pattern) => pattern.test(line)));
}

/** What a failed task's stack trace shows. Anything that is not known to be the refusal of a row is `other`. */
export function findingOf(trace: string): Finding {
  if (shows(trace, NOT_THE_ROW) || !shows(trace, REFUSALS)) return 'other';
  return shows(trace, [FOREIGN_KEY]) ? 'foreign-key' : 'refused-row';
}

export function isOutage(trace: string): boolean {
  return shows(trace, OUTAGES);
}

/** The target table that the sink was working on, with or without its schema. Null if the trace does not say. */
export function tableNamedIn(trace: string): string | null {
  const match = exceptionsOf(trace)
    .map((line) => TABLE_NAMED.exec(line))
    .find(Boolean);
  return match?.[1] ?? match?.[2] ?? null;
}

/** Why a failure is no ground for setting a row aside, or null if it is one. */
export function objection(trace: string, foreignKeys: boolean): string | null {
  const finding = findingOf(trace);
  if (finding === 'other') return 'The failure does not show that the target refused a row';
  return finding === 'foreign-key' && !foreignKeys
    ? 'The row breaks a foreign key, and the row that it refers to may only be late'
    : null;
}

/** The sink failed, and not in a way that allows a row to be skipped. The trace may hold secrets. */
export class SinkFailure extends Error {
  readonly trace: string;

  constructor(message: string, trace: string) {
    super(message);
    this.trace = trace;
  }
}
