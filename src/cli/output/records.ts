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

/** A key or a value, followed by what a reader has to know about it. */
export function payloadText(data: unknown, info: PayloadInfo): string {
  if (info.format === 'null') return '(tombstone)';
  const remarks = payloadRemarks(info);
  return remarks ? `${dataText(data, info)} (${remarks})` : dataText(data, info);
}

export function dataText(data: unknown, { exactJson }: PayloadInfo): string {
  return exactJson ?? (typeof data === 'string' ? data : JSON.stringify(data));
}

export function payloadRemarks({ format, problem, truncated, size }: PayloadInfo): string | undefined {
  const remarks = [format === 'bytes' && 'base64', problem, truncated && `the start of ${size} bytes`];
  return remarks.filter(Boolean).join('; ') || undefined;
}
