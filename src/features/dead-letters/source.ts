import type { KafkaCluster } from '../../adapters/kafka/index.ts';
import { hasCode } from '../../platform/errors.ts';
import { kafkaSystemOf } from '../engines/index.ts';
import { connectorOf, type JobResource, type Jobs } from '../jobs/index.ts';
import { scrub, secretsOf } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';

/** Where one job's dead letters are. */
export interface LetterSource {
  /** Names the dead letters of one connector in one topic. It outlives the job, and not the topic. */
  shelf: string;
  system: string;
  kafka: KafkaCluster;
  topic: string;
  topicId: string;
  connector: string;
  /** The job's consumer group. */
  group: string | null;
  /** Masks the job's secrets in an engine's words. */
  scrub(text: string): string;
}

export interface Located {
  job: JobResource;
  deadLetterTopic: string | null;
  /** Null for a job without a dead-letter topic, and until that topic exists. */
  source: LetterSource | null;
}

export type LetterPlace = Pick<LetterSource, 'system' | 'kafka' | 'topic' | 'connector'> &
  Partial<Pick<LetterSource, 'group' | 'scrub'>>;

/** Null until the topic exists. The connector need not. */
export async function sourceAt(place: LetterPlace): Promise<LetterSource | null> {
  try {
    const { id: topicId } = await place.kafka.topic(place.topic);
    return { group: null, scrub: (text) => text, ...place, topicId, shelf: `${topicId}/${place.connector}` };
  } catch (error) {
    if (hasCode(error, 'not_found')) return null;
    throw error;
  }
}

export async function locate(jobs: Jobs, systems: Systems, name: string): Promise<Located> {
  const job = await jobs.set.get(name);
  const { deadLetterTopic: topic } = await jobs.set.view(job);
  if (topic === null) return { job, deadLetterTopic: null, source: null };
  const engine = await jobs.engineOf(job);
  const system = await kafkaSystemOf(systems, engine.masked);
  const secrets = secretsOf(job);
  const source = await sourceAt({
    system: system.name,
    kafka: systems.clusterOf(system),
    topic,
    connector: connectorOf(job.masked),
    group: jobs.typeOf(engine).groupOf(job.spec),
    scrub: (text) => scrub(text, secrets),
  });
  return { job, deadLetterTopic: topic, source };
}
