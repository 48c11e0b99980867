import { type KafkaCluster, KafkaError } from '../../adapters/kafka/index.ts';
import type { NewTopic, Topic, TopicChange } from '../../contract/topics/topic.ts';
import type { Clock } from '../../platform/clock.ts';
import { HeddleError, invalidField, messageOf, notFound } from '../../platform/errors.ts';
import {
  type Catalog,
  documentId,
  type Snapshot,
  type TopicDocument,
  type TopicNotes,
} from '../catalog/index.ts';
import type { Schemas } from '../schemas/index.ts';
import type { Systems } from '../systems/index.ts';
import { dependentsOf } from './dependents.ts';
import { plannedView } from './planned-view.ts';
import { topicView } from './view.ts';

export interface TopicParts {
  catalog: Catalog;
  systems: Systems;
  schemas: Schemas;
}

/** The field that each of Kafka's refusals is about. */
const FIELDS: Record<string, string> = {
  INVALID_TOPIC_EXCEPTION: '/topic',
  INVALID_PARTITIONS: '/partitions',
  INVALID_REPLICATION_FACTOR: '/replicationFactor',
  INVALID_CONFIG: '/settings',
};

function withField(error: unknown): never {
  const field = error instanceof KafkaError ? FIELDS[error.kafkaCode ?? ''] : undefined;
  throw field ? invalidField(field, messageOf(error)) : error;
}

async function isGrowth(kafka: KafkaCluster, topic: string, wanted: number): Promise<boolean> {
  const { length } = (await kafka.topic(topic)).partitions;
  if (wanted < length)
    throw invalidField('/partitions', `Kafka cannot remove partitions, and the topic has ${length}`);
  return wanted > length;
}

function hasNotes({ description, owner, namespace }: TopicNotes): boolean {
  return [description, owner, namespace].some((note) => note !== undefined);
}

/** Changes to topics. Every part of a request is checked before any is carried out. */
export class TopicWrites {
  readonly #catalog: Catalog;
  readonly #systems: Systems;
  readonly #schemas: Schemas;
  readonly #clock: Clock;

  constructor(clock: Clock, { catalog, systems, schemas }: TopicParts) {
    this.#clock = clock;
    this.#catalog = catalog;
    this.#systems = systems;
    this.#schemas = schemas;
  }

  async create(system: string, request: NewTopic, dryRun = false): Promise<Topic> {
    const { topic, partitions, replicationFactor, settings, schema, ...notes } = request;
    const kafka = await this.#systems.kafka(system);
    const wanted = { topic, partitions, replicationFactor, settings };
    const subject = `${topic}-value`;
    const layout = await kafka.checkNewTopic(wanted).catch(withField);
    if (schema) await this.#schemas.checkNew(system, subject, schema);
    const planned = plannedView(system, request, layout, this.#clock.now());
    if (dryRun) return planned;

    // The schema goes first, because registering it again is harmless: a request that fails half way can be repeated.
    if (schema) await this.#schemas.register(system, subject, schema);
    if (!(await kafka.createTopic(wanted)))
      throw new HeddleError('already_exists', `The topic "${topic}" already exists.`);
    const kafkaTopicId = (await kafka.topic(topic)).id;
    const id = documentId(system, kafkaTopicId);
    if (hasNotes(notes)) await this.#catalog.setNotes(system, id, notes);
    const snapshot = await this.#catalog.refresh(system, topic);
    const document = snapshot.topics.get(topic);
    return document?.id === id ? topicView(document, snapshot) : { ...planned, topicId: id, kafkaTopicId };
  }

  async update(
    system: string,
    name: string,
    { partitions, settings = {}, ...notes }: TopicChange,
    dryRun = false,
  ): Promise<Topic> {
    const kafka = await this.#systems.kafka(system);
    const [document, before] = await this.#find(system, name);
    const grows = partitions !== undefined && (await isGrowth(kafka, name, partitions));
    const configures = Object.keys(settings).length > 0;
    if (configures) await kafka.checkSettings(name, settings).catch(withField);
    if (dryRun) return topicView(document, before);

    // Partitions go last, as the one change that cannot be undone.
    if (configures) await kafka.changeSettings(name, settings);
    if (grows) await kafka.growTopic(name, partitions).catch(withField);
    if (hasNotes(notes)) await this.#catalog.setNotes(system, document.id, notes);
    const after = await (grows || configures
      ? this.#catalog.refresh(system, name)
      : this.#catalog.snapshot(system));
    return topicView(after.topics.get(name) ?? document, after);
  }

  async delete(system: string, name: string, { dryRun = false, force = false }): Promise<void> {
    const kafka = await this.#systems.kafka(system);
    const { id } = await kafka.topic(name);
    if (!force) {
      // A consumer or a producer that started a moment ago counts too.
      const snapshot = await this.#catalog.refresh(system, name);
      const document = snapshot.topics.get(name);
      const reasons =
        document?.kafkaTopicId === id
          ? dependentsOf(document, snapshot).reasons
          : ['No sweep has seen it yet.'];
      if (reasons.length > 0) {
        throw new HeddleError('conflict', `The topic "${name}" is in use. ${reasons.join(' ')}`, {
          hint: 'Force the deletion to go ahead anyway.',
        });
      }
    }
    if (dryRun) return;
    await kafka.deleteTopic({ name, id });
    await this.#catalog.refresh(system, null);
  }

  /** A topic that was made behind Heddle's back a moment ago is found too. */
  async #find(system: string, name: string): Promise<[TopicDocument, Snapshot]> {
    let snapshot = await this.#catalog.snapshot(system);
    if (!snapshot.topics.has(name)) {
      await (await this.#systems.kafka(system)).topic(name);
      snapshot = await this.#catalog.refresh(system, name);
    }
    const document = snapshot.topics.get(name);
    if (!document) throw notFound('topic', name);
    return [document, snapshot];
  }
}
