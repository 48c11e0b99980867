import { FILE_TOKENS, type FileValues } from '../../contract/batch/arrival.ts';
import type { Extent } from '../loads/index.ts';

export const WINDOW_PLACEHOLDERS = ['{windowFrom}', '{windowBefore}'];
export const PLACEHOLDERS = [
  ...WINDOW_PLACEHOLDERS,
  '{logicalTime}',
  ...FILE_TOKENS.map((token) => `{${token}}`),
];

const VERY_START = '0001-01-01T00:00:00Z';

/** The session's zone is UTC, so it compares rightly with a TIMESTAMP_LTZ too. */
const literal = (time: string): string => `TIMESTAMP '${time.replace('T', ' ').replace(/Z$/, '')}'`;

/** What stands for each placeholder in the SQL. */
export function timeLiterals(logicalTime: Date, extent: Extent, file?: FileValues): Map<string, string> {
  const literals = new Map([['{logicalTime}', literal(logicalTime.toISOString())]]);
  // No literal may be shorter than its placeholder.
  for (const token of file ? FILE_TOKENS : [])
    literals.set(`{${token}}`, `'${file![token].replaceAll("'", "''")}'`.padEnd(token.length + 2));
  if (extent.by !== 'window') return literals;
  return literals
    .set('{windowFrom}', literal(extent.from ?? VERY_START))
    .set('{windowBefore}', literal(extent.before));
}
