import type { Span } from '../../adapters/kafka/index.ts';
import { HeddleError } from '../../platform/errors.ts';
import { isObject } from '../schemas/index.ts';

const SET_IT = 'Set the watermark, or clear it to start over.';

/** A topic's watermark. One that a user has typed need not name the topic's id. */
export interface TopicMark {
  topicId: string | undefined;
  /** The next offset, by partition. */
  offsets: Map<number, number>;
}

/** A partition as it is now. Past `end`, up to `latest`, an open transaction hides the records. */
export type Log = Span & { latest: number };

export function parseMark(text: string): TopicMark {
  const refusal = new HeddleError(
    'invalid',
    'The watermark of a topic must be JSON with the next offset by partition, such as {"0":120,"1":98}.',
    { hint: SET_IT },
  );
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    throw refusal;
  }
  if (!isObject(parsed)) throw refusal;
  const { topicId, ...given } = parsed;
  if (topicId !== undefined && typeof topicId !== 'string') throw refusal;
  const offsets = Object.entries(given).map(([partition, offset]) => {
    if (!/^\d+$/.test(partition) || !Number.isSafeInteger(offset) || Number(offset) < 0) throw refusal;
    return [Number(partition), Number(offset)] as const;
  });
  return { topicId, offsets: new Map(offsets) };
}

export function markAfter(topicId: string, spans: Span[]): string {
  return JSON.stringify({
    ...Object.fromEntries(spans.map(({ partition, end }) => [partition, end])),
    topicId,
  });
}

export function lossOf({ topic, partition, start, end }: Span): string {
  return `Offsets ${start} to ${end - 1} of partition ${partition} of ${topic} were deleted before they were read.`;
}

/** What lies past a mark, and in words what should and is gone. A partition that the mark lacks is read from its start. */
export function resume(mark: TopicMark, topicId: string, logs: Log[]): { spans: Span[]; losses: string[] } {
  const { topic } = logs[0]!;
  const isSame = (mark.topicId ?? topicId) === topicId;
  const losses = isSame
    ? []
    : [`The watermark is of another topic than today's ${topic}, as after it was deleted and made again.`];
  const offsets = isSame ? mark.offsets : new Map<number, number>();
  for (const [partition, next] of offsets) {
    const latest = logs[partition]?.latest;
    if (next <= (latest ?? -1)) continue;
    const fact = latest === undefined ? 'does not exist' : `ends at ${latest}`;
    const message = `The watermark is at offset ${next} of partition ${partition} of ${topic}, which ${fact}.`;
    throw new HeddleError('invalid', message, { hint: SET_IT });
  }
  const spans = logs.map(({ partition, start, end }) => {
    const next = offsets.get(partition) ?? 0;
    if (next < start) losses.push(lossOf({ topic, partition, start: next, end: start }));
    return { topic, partition, start: Math.max(start, next), end: Math.max(end, next) };
  });
  return { spans, losses };
}
