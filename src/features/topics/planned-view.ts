import type { TopicLayout } from '../../adapters/kafka/index.ts';
import type { NewTopic, Topic } from '../../contract/topics/topic.ts';
import { prefixOf, volumeText } from './view.ts';

/** A topic that no sweep has seen, as it was asked for. */
export function plannedView(system: string, request: NewTopic, layout: TopicLayout, now: Date): Topic {
  const { topic, settings = {} } = request;
  return {
    topicId: '',
    kafkaTopicId: '',
    topic,
    system,
    internal: topic.startsWith('_'),
    topicStatus: 'DEACTIVE',
    namespace: request.namespace || prefixOf(topic) || null,
    description: request.description ?? null,
    owner: request.owner ?? null,
    permissions: [],
    schemaId: null,
    schemaName: request.schema ? `${topic}-value` : null,
    schemaVersion: null,
    sourceList: {},
    targetList: {},
    consumeList: [],
    consumers: [],
    lag: 0,
    ...layout,
    underReplicatedPartitions: 0,
    offlinePartitions: 0,
    volume: volumeText(0),
    volumeBytes: 0,
    replicatedBytes: 0,
    volumeReason: null,
    records: 0,
    recordsExact: true,
    recordsReason: null,
    writeRate: null,
    cleanupPolicy: settings['cleanup.policy'] ?? null,
    retentionMs: null,
    settings: Object.entries(settings).map(([name, value]) => ({ name, value, inherited: null })),
    topicCreateDate: now.toISOString(),
    topicCreateDateExact: true,
    topicDeleteDate: null,
    dataCreateDate: null,
    dataUpdateDate: null,
    observedDate: null,
  };
}
