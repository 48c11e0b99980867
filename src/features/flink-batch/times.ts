import type { Extent } from '../loads/index.ts';

export const WINDOW_PLACEHOLDERS = ['{windowFrom}', '{windowBefore}'];
export const PLACEHOLDERS = [...WINDOW_PLACEHOLDERS, '{logicalTime}'];

const VERY_START = '0001-01-01T00:00:00Z';

/** The session's zone is UTC, so it compares rightly with a TIMESTAMP_LTZ too. */
const literal = (time: string): string => `TIMESTAMP '${time.replace('T', ' ').replace(/Z$/, '')}'`;

/** What stands for each placeholder in the SQL. */
export function timeLiterals(logicalTime: Date, extent: Extent): Map<string, string> {
  const literals = new Map([['{logicalTime}', literal(logicalTime.toISOString())]]);
  if (extent.by !== 'window') return literals;
  return literals
    .set('{windowFrom}', literal(extent.from ?? VERY_START))
    .set('{windowBefore}', literal(extent.before));
}
