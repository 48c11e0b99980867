/**
 * Exceptions that stand for SQL states of class 22 (data) or 23 (constraint), or their like in MongoDB: the target was
 * reached, understood the request, and refused what the row holds. Class names do not depend on the server's language.
 */
const REFUSALS = [
  /^org\.hibernate\.exception\.(ConstraintViolation|Data)Exception\b/,
  /^java\.sql\.(SQLIntegrityConstraintViolation|SQLData)Exception\b/,
  /^org\.postgresql\.util\.PSQLException: ERROR: (new row for relation|null value in column|duplicate key value|value too long for type|numeric field overflow|\w+ out of range|invalid input (syntax|value) for)\b/,
  /^com\.mongodb\.Mongo(Bulk)?WriteException\b.*WriteError\{code=(11000|121),/,
];

/** The target is not well, or is not ready for any row like this one. These outweigh a refusal in the same trace. */
const NOT_THE_ROW = [
  /^org\.hibernate\.exception\.(JDBCConnection|SQLGrammar|LockAcquisition|Auth)Exception\b/,
  /^java\.(net\.\w+|io\.EOF|sql\.SQL(Transient|NonTransientConnection|Recoverable|Timeout)\w*)Exception\b/,
  /: ERROR: no partition of relation\b/,
];

const FOREIGN_KEY = /violates foreign key constraint|a foreign key constraint fails/;

export type Finding = 'refused-row' | 'foreign-key' | 'other';

/** What a failed task's stack trace shows. Anything that is not known to be the refusal of a row is `other`. */
export function findingOf(trace: string): Finding {
  const exceptions = trace.split('\nCaused by: ').map((cause) => cause.split('\n', 1)[0]!);
  const shows = (patterns: RegExp[]): boolean =>
    exceptions.some((line) => patterns.some((pattern) => pattern.test(line)));
  if (shows(NOT_THE_ROW) || !shows(REFUSALS)) return 'other';
  return shows([FOREIGN_KEY]) ? 'foreign-key' : 'refused-row';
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
