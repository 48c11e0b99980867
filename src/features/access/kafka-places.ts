import { hasCode } from '../../platform/errors.ts';
import type { Catalog, Snapshot } from '../catalog/index.ts';
import { namespaceOf, prefixOf } from '../topics/index.ts';
import type { Place } from './permit.ts';

const TOPIC_SUBJECT = /^(.+)-(?:key|value)$/;

/** The namespaces of one Kafka system's topics, groups and subjects. What is not there yet is placed by its name. */
export class KafkaPlaces {
  readonly #snapshot: Snapshot | undefined;

  private constructor(snapshot: Snapshot | undefined) {
    this.#snapshot = snapshot;
  }

  /** Throws `unavailable` for a cluster that has never been read. */
  static async of(catalog: Catalog, system: string | undefined): Promise<KafkaPlaces> {
    try {
      return new KafkaPlaces(await catalog.snapshot(system));
    } catch (error) {
      if (hasCode(error, 'not_found')) return new KafkaPlaces(undefined);
      throw error;
    }
  }

  topicNames(): string[] {
    return [...(this.#snapshot?.topics.keys() ?? [])];
  }

  topic(name: string): Place {
    const document = this.#snapshot?.topics.get(name);
    return {
      what: `the topic "${name}"`,
      namespace: document ? namespaceOf(document, this.#snapshot!) : prefixOf(name) || null,
    };
  }

  /** Those that will be made, and those that exist, of which some may have been moved. */
  topicsFrom(prefix: string): Place[] {
    const existing = this.topicNames().filter((name) => name.startsWith(prefix));
    return [
      { what: `the topics that start with "${prefix}"`, namespace: prefixOf(prefix) || null },
      ...existing.map((name) => this.topic(name)),
    ];
  }

  /** A group lies wherever it reads. */
  group(name: string): Place[] {
    const what = `the consumer group "${name}"`;
    const topics = [...(this.#snapshot?.groups.get(name)?.topics.keys() ?? [])];
    return topics.length === 0
      ? [{ what, namespace: null }]
      : topics.map((topic) => ({ ...this.topic(topic), what }));
  }

  /** A topic's subject lies with its topic, and a record's in the record's namespace. */
  subject(name: string): Place {
    const topic = TOPIC_SUBJECT.exec(name)?.[1];
    const namespace = topic === undefined ? prefixOf(name) || null : this.topic(topic).namespace;
    return { what: `the subject "${name}"`, namespace };
  }

  /** A topic with no other namespace takes its schema's, so a new schema could move it anywhere. */
  subjectToChange(name: string): Place {
    const topic = TOPIC_SUBJECT.exec(name)?.[1];
    const id = topic && this.#snapshot?.topics.get(topic)?.id;
    const isPinned = !id || prefixOf(topic) || this.#snapshot!.notes.get(id)?.namespace;
    return { ...this.subject(name), ...(!isPinned && { namespace: null }) };
  }
}
