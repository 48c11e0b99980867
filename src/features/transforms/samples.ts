import type { KafkaCluster } from '../../adapters/kafka/index.ts';
import type { ProgramInput } from './runner.ts';

const MAX_PARTITIONS = 50;
const MAX_BYTES = 4 * 2 ** 20;
const MAX_FETCHES = 20;

/** About `count` of a topic's records, an equal share from each partition that has any. Reading them creates no group. */
export async function sampleRecords(
  kafka: KafkaCluster,
  topic: string,
  count: number,
  from: 'newest' | 'oldest',
): Promise<ProgramInput['samples']> {
  const { partitions } = await kafka.topic(topic);
  const spans = (await kafka.spans(partitions))
    .filter(({ start, end }) => start < end)
    .slice(0, MAX_PARTITIONS);

  const share = Math.ceil(count / spans.length);
  const samples: ProgramInput['samples'] = [];
  let bytes = 0;
  for (const { partition, start, end } of spans) {
    let offset = from === 'newest' ? Math.max(start, end - share) : start;
    for (let left = share, fetches = 0; left > 0 && offset < end && fetches < MAX_FETCHES; fetches++) {
      const { records, nextOffset } = await kafka.fetch({ topic, partition, offset }, { maxRecords: left });
      for (const { offset: at, timestamp, value } of records) {
        if ((bytes += value?.length ?? 0) > MAX_BYTES) return samples;
        samples.push({ partition, offset: at, timestamp, value: value?.toString('base64') ?? null });
      }
      [offset, left] = [nextOffset, left - records.length];
    }
  }
  return samples;
}
