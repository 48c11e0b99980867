import { describeConfigsV4 } from '@platformatic/kafka';
import type { Brokers } from './brokers.ts';
import { errorName } from './errors.ts';
import { hasTransactionalProducer } from './partition-reads.ts';
import { isMarker } from './record-reads.ts';
import type { Outcome, Position, TopicSetting } from './types.ts';

export const TOPIC_RESOURCE = 2 as const;
const TOPIC_SOURCE = 1;
const DEFAULT_SOURCE = 5;

export async function topicSettings(
  brokers: Brokers,
  topics: string[],
  names?: string[],
): Promise<Map<string, Outcome<TopicSetting[]>>> {
  if (topics.length === 0) return new Map();
  const resources = topics.map((resourceName) => ({
    resourceType: TOPIC_RESOURCE,
    resourceName,
    configurationKeys: names ?? null,
  }));
  const { results } = await brokers.any((broker) =>
    broker.send(describeConfigsV4.api, resources, true, false),
  );
  return new Map(
    results.map(({ resourceName, errorCode, configs }) => [
      resourceName,
      errorCode
        ? { value: null, error: errorName(errorCode) }
        : { value: configs.map(settingOf), error: null },
    ]),
  );
}

function settingOf(config: describeConfigsV4.DescribeConfigsResponseConfig): TopicSetting {
  const { name, value, configSource, synonyms, readOnly } = config;
  const own = configSource === TOPIC_SOURCE;
  // A broker's setting may have another unit (log.retention.hours for retention.ms); only one in the same unit compares.
  const fallback = synonyms.find((synonym) => synonym.source !== TOPIC_SOURCE);
  const sameUnit = fallback && !/\.(hours|minutes)$/.test(fallback.name);
  return {
    name,
    value: value ?? null,
    source: own ? 'topic' : configSource === DEFAULT_SOURCE ? 'default' : 'broker',
    inherited: (own ? (sameUnit ? fallback.value : null) : value) ?? null,
    readOnly,
  };
}

export async function areCompacted(
  brokers: Brokers,
  topics: string[],
): Promise<Map<string, Outcome<boolean>>> {
  const settings = await topicSettings(brokers, topics, ['cleanup.policy']);
  return new Map(
    [...settings].map(([topic, outcome]) => [
      topic,
      outcome.error === null
        ? { value: outcome.value.some(({ value }) => value?.includes('compact')), error: null }
        : outcome,
    ]),
  );
}

/**
 * Takes the end offsets of partitions that hold records. A leader forgets a producer after a day, so the last entry of
 * each partition is looked at too: after a transaction it is a marker.
 */
export async function areTransactional(
  brokers: Brokers,
  ends: Position[],
): Promise<Map<string, Outcome<boolean>>> {
  const [producers, markers] = await Promise.all([
    hasTransactionalProducer(brokers, ends),
    isMarker(
      brokers,
      ends.map((end) => ({ ...end, offset: end.offset - 1 })),
    ),
  ]);
  const results = new Map<string, Outcome<boolean>>();
  ends.forEach(({ topic }, index) => {
    const outcome: Outcome<boolean> = markers[index] ? { value: true, error: null } : producers[index]!;
    const before = results.get(topic);
    // One transactional partition settles it; short of that, one unknown partition leaves it open.
    if (!before || outcome.value || before.value === false) results.set(topic, outcome);
  });
  return results;
}
