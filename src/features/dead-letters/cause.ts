import { createHash } from 'node:crypto';

/** What changes from row to row. Names in double quotes, such as a constraint's, tell causes apart and stay. */
const ROW_VALUES = [
  /\b(Detail|Where): .*/s,
  /(?<=: )".*"/s,
  /(?<!\w)'.*'/s,
  /\[.*\]/s,
  /\(.*\)/s,
  /\{.*\}/s,
  /-?\b\d[\w.:+-]*/g,
];

/** Equal for failures whose reasons differ only in the values of the row. */
export function causeOf(stage: string | null, reason: string): string {
  const pattern = ROW_VALUES.reduce((text, values) => text.replace(values, '_'), reason);
  return createHash('sha256').update(`${stage}\n${pattern}`).digest('hex').slice(0, 12);
}
