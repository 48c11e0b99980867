import type { KafkaCluster } from '../../../adapters/kafka/index.ts';

const RECHECK_MS = 10_000;

/** Which topics have more offsets than records. A topic is looked at again only after it has grown. */
export class SparseTopics {
  #known = new Map<string, { size: number; sparse: boolean; checked: number }>();

  /** `sizes` has the sum of each topic's end offsets. */
  async among(kafka: KafkaCluster, sizes: Map<string, number>): Promise<Set<string>> {
    const now = performance.now();
    const due = [...sizes].flatMap(([topic, size]) => {
      const known = this.#known.get(topic);
      return size > 0 && (!known || (known.size !== size && now - known.checked >= RECHECK_MS)) ? topic : [];
    });
    const dense = due.length > 0 ? await kafka.denseTopics(due) : new Set();
    this.#known = new Map([...this.#known].filter(([topic]) => sizes.has(topic)));
    for (const topic of due)
      this.#known.set(topic, { size: sizes.get(topic)!, sparse: !dense.has(topic), checked: now });
    return new Set([...this.#known].flatMap(([topic, { sparse }]) => (sparse ? topic : [])));
  }
}
