import type { KafkaCluster, TopicSetting } from '../../adapters/kafka/index.ts';
import type { TopicConfig } from './documents.ts';

/** All the settings of a topic take 3 kB. */
const BATCH = 200;

export class ConfigReader {
  /** Kafka does not say what some settings would be without the topic's own value. Topics that have none show it. */
  readonly #inherited = new Map<string, string | null>();

  /** Null for a topic whose settings Kafka refuses. After any other failure it is left out, and the stored ones stand. */
  async read(kafka: KafkaCluster, topics: string[]): Promise<Map<string, TopicConfig | null>> {
    const configs = new Map<string, TopicConfig | null>();
    for (let at = 0; at < topics.length; at += BATCH) {
      const outcomes = await kafka.settings(topics.slice(at, at + BATCH));
      for (const { value: settings } of outcomes.values()) {
        for (const { name, value, source } of settings ?? [])
          if (source !== 'topic') this.#inherited.set(name, value);
      }
      for (const [topic, { value, error }] of outcomes) {
        if (value) configs.set(topic, this.#configOf(value));
        else if (error === 'TOPIC_AUTHORIZATION_FAILED') configs.set(topic, null);
      }
    }
    return configs;
  }

  #configOf(all: TopicSetting[]): TopicConfig {
    const valueOf = (wanted: string): string | null => all.find(({ name }) => name === wanted)?.value ?? null;
    const retention = valueOf('retention.ms');
    return {
      cleanupPolicy: valueOf('cleanup.policy'),
      retentionMs: retention === null ? null : Number(retention),
      settings: all
        .filter(({ source }) => source === 'topic')
        .map(({ name, value, inherited }) => ({
          name,
          value,
          inherited: inherited ?? this.#inherited.get(name) ?? null,
        }))
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
    };
  }
}
