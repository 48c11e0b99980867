import type { PayloadInfo } from '../../contract/schemas/payload.ts';
import type { TopicRecord } from '../../contract/schemas/records.ts';
import { toned, type Line } from './text.ts';
import { NOTHING } from './values.ts';

/** A record on one line: where it is, its time, key and value, then its headers if it has any. */
export function recordLine(record: TopicRecord): Line {
  const { partition, offset, timestamp, key, keyInfo, value, valueInfo, headers } = record;
  return [
    toned('dim', `${partition}:${offset}  ${timestamp ?? NOTHING}  `),
    `${keyInfo.format === 'null' ? NOTHING : payloadText(key, keyInfo)}  ${payloadText(value, valueInfo)}`,
    ...(Object.keys(headers).length > 0 ? [toned('dim', `  ${JSON.stringify(headers)}`)] : []),
  ];
}

export function payloadText(
  data: unknown,
  { format, exactJson, problem, truncated, size }: PayloadInfo,
): string {
  if (format === 'null') return '(tombstone)';
  const text = exactJson ?? (typeof data === 'string' ? data : JSON.stringify(data));
  const remarks = [format === 'bytes' && 'base64', problem, truncated && `the start of ${size} bytes`].filter(
    Boolean,
  );
  return remarks.length > 0 ? `${text} (${remarks.join('; ')})` : text;
}
