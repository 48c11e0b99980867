import pLimit from 'p-limit';
import type { KafkaCluster } from '../../adapters/kafka/index.ts';

const AT_ONCE = 16;
const DAY_MS = 86_400_000;

/** Creates the topics that are missing, and corrects the others' retention. One partition keeps a table's changes in order. */
export async function keepTopics(kafka: KafkaCluster, names: string[], days: number | null): Promise<void> {
  const retention = days === null ? '-1' : String(days * DAY_MS);
  const settings = { 'cleanup.policy': 'delete', 'retention.ms': retention, 'retention.bytes': '-1' };
  const { topics } = await kafka.metadata(names);
  const current = await kafka.settings([...topics.keys()], ['retention.ms']);
  await pLimit(AT_ONCE).map(names, async (topic) => {
    if (!topics.has(topic)) await kafka.createTopic({ topic, partitions: 1, settings });
    else if (current.get(topic)?.value?.[0]?.value !== retention) await kafka.changeSettings(topic, settings);
  });
}

export async function deleteTopics(kafka: KafkaCluster, isMeant: (name: string) => boolean): Promise<void> {
  const meant = [...(await kafka.metadata()).topics.values()].filter(({ name }) => isMeant(name));
  await pLimit(AT_ONCE).map(meant, (topic) => kafka.deleteTopic(topic));
}
