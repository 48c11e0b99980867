import type { PartitionsByTopic } from './lag.ts';

const MAX_SPANS = 12;

/** The end offsets that a topic's partitions reached some time between `from` and `to`. */
interface Span {
  from: number;
  to: number;
  ends: number[];
}

/** Remembers, in memory and ever more coarsely, when each topic's records arrived. */
export class Arrivals {
  readonly #spans = new Map<string, Span[]>();
  #before: number | undefined;

  observe(topics: PartitionsByTopic, now: number): void {
    for (const topic of this.#spans.keys()) if (!topics.has(topic)) this.#spans.delete(topic);
    for (const [topic, { partitions }] of topics) {
      const spans = this.#spans.get(topic) ?? [];
      const last = spans.at(-1)?.ends;
      if (last && partitions.every(({ end }, index) => end === null || end === last[index])) continue;
      const ends = partitions.map(({ end }, index) => end ?? last?.[index] ?? Infinity);
      const span = { from: this.#before ?? now, to: now, ends };
      const follows = last?.every((end, index) => end <= (ends[index] ?? -1));
      this.#spans.set(topic, follows ? thinned([...spans, span], now) : [span]);
    }
    this.#before = now;
  }

  /** Null for a record that was there before the first sweep. */
  timeOf(topic: string, partition: number, offset: number): number | null {
    const spans = this.#spans.get(topic) ?? [];
    const index = spans.findIndex(({ ends }) => (ends[partition] ?? 0) > offset);
    if (index < 1) return null;
    const { from, to, ends } = spans[index]!;
    const first = spans[index - 1]!.ends[partition] ?? 0;
    return Math.round(from + ((to - from) * (offset + 0.5 - first)) / (ends[partition]! - first));
  }
}

/** Joins the two neighbours that are shortest for their age, so the error stays a share of the lag. */
function thinned(spans: Span[], now: number): Span[] {
  if (spans.length <= MAX_SPANS) return spans;
  const costs = spans.slice(1, -1).map(({ from }, index) => (spans[index + 2]!.to - from) / (now - from + 1));
  const at = 1 + costs.indexOf(Math.min(...costs));
  return spans.toSpliced(at, 2, { ...spans[at + 1]!, from: spans[at]!.from });
}
