import { compareText } from '../../platform/listing.ts';
import { mapInSlices } from '../../platform/slices.ts';
import type { ClusterDocument, GroupDocument, TopicDocument, TopicNotes } from './documents.ts';
import { type GroupLag, groupLag, type TopicLag } from './lag.ts';
import type { Changes } from './store.ts';

/** One group's reading of one topic. */
export interface Consumer {
  group: GroupLag;
  reading: TopicLag;
}

/** A cluster as one sweep left it, without what is deleted. It never changes, so what is derived from it is kept. */
export class Snapshot {
  readonly system: string;
  readonly cluster: ClusterDocument;
  /** By name, in order of name. So are `groupDocuments` and `groups`. */
  readonly topics: ReadonlyMap<string, TopicDocument>;
  readonly groupDocuments: ReadonlyMap<string, GroupDocument>;
  /** By topic id. */
  readonly notes: ReadonlyMap<string, TopicNotes>;
  #groups: Map<string, GroupLag> | undefined;
  #consumers: Map<string, Consumer[]> | undefined;

  private constructor(parts: Pick<Snapshot, 'system' | 'cluster' | 'topics' | 'groupDocuments' | 'notes'>) {
    this.system = parts.system;
    this.cluster = parts.cluster;
    this.topics = parts.topics;
    this.groupDocuments = parts.groupDocuments;
    this.notes = parts.notes;
  }

  static empty(system: string, cluster: ClusterDocument): Snapshot {
    return new Snapshot({ system, cluster, topics: new Map(), groupDocuments: new Map(), notes: new Map() });
  }

  next(cluster: ClusterDocument, changes: Changes, notes = this.notes): Snapshot {
    const topics = merged(this.topics, changes.topics, ({ topic }) => topic);
    const groupDocuments = merged(this.groupDocuments, changes.groups, ({ group }) => group);
    const next = new Snapshot({ system: this.system, cluster, topics, groupDocuments, notes });
    if (topics === this.topics && groupDocuments === this.groupDocuments && next.time === this.time) {
      next.#groups = this.#groups;
      next.#consumers = this.#consumers;
    }
    return next;
  }

  /** The time that ages and rates are counted to. They stand still while the cluster cannot be read. */
  get time(): number {
    return this.cluster.observedAt ?? 0;
  }

  get groups(): ReadonlyMap<string, GroupLag> {
    return (this.#groups ??= new Map([...this.groupDocuments].map((entry) => this.#withLag(entry))));
  }

  /** Works out `groups` and the consumers ahead of their first use, without holding up requests. */
  async prepared(): Promise<this> {
    this.#groups ??= new Map(await mapInSlices(this.groupDocuments, (entry) => this.#withLag(entry)));
    if (this.#consumers) return this;
    const consumers = new Map<string, Consumer[]>();
    await mapInSlices(this.#groups.values(), (group) => addConsumer(consumers, group));
    this.#consumers = consumers;
    return this;
  }

  consumersOf(topic: string): Consumer[] {
    if (!this.#consumers) {
      this.#consumers = new Map();
      for (const group of this.groups.values()) addConsumer(this.#consumers, group);
    }
    return this.#consumers.get(topic) ?? [];
  }

  /** The largest lag of any group: 0 without groups; null if none has a commit, or the lag of one that has is unknown. */
  lagOf(topic: string): number | null {
    const consumers = this.consumersOf(topic);
    let largest = consumers.length === 0 ? 0 : null;
    for (const { reading } of consumers) {
      if (reading.lag !== null) largest = Math.max(largest ?? 0, reading.lag);
      else if (reading.committedPartitions > 0) return null;
    }
    return largest;
  }

  #withLag([name, group]: [string, GroupDocument]): [string, GroupLag] {
    return [name, groupLag(group, this.topics, this.time)];
  }
}

function addConsumer(byTopic: Map<string, Consumer[]>, group: GroupLag): void {
  for (const [topic, reading] of group.topics) {
    const consumers = byTopic.get(topic);
    if (consumers) consumers.push({ group, reading });
    else byTopic.set(topic, [{ group, reading }]);
  }
}

function merged<T extends { id: string; deletedAt: number | null }>(
  held: ReadonlyMap<string, T>,
  changes: T[],
  nameOf: (document: T) => string,
): ReadonlyMap<string, T> {
  if (changes.length === 0) return held;
  const next = new Map(held);
  let grown = false;
  for (const document of changes) {
    const name = nameOf(document);
    if (document.deletedAt === null) {
      grown ||= !next.has(name);
      next.set(name, document);
    } else if (next.get(name)?.id === document.id) {
      // The id matters: the name may already belong to a topic that was made again.
      next.delete(name);
    }
  }
  return grown ? new Map([...next].sort(([a], [b]) => compareText(a, b))) : next;
}
