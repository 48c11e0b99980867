import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { FetchLimits, Position } from '../../src/adapters/kafka/index.ts';
import { readCursor, writeCursor, type Direction } from '../../src/features/records/cursor.ts';
import { PAGE_BUDGET, scan, type Budget } from '../../src/features/records/scan.ts';
import { edgesOf } from '../../src/features/records/spans.ts';

type Entry = { offset: number; timestamp: number; size: number };

/** Logs with the gaps that compaction leaves, which a real broker will not make on demand. */
function topicOf(logs: Entry[][], tailGap = 0) {
  const spans = logs.map((log, partition) => ({
    topic: 't',
    partition,
    start: 0,
    end: (log.at(-1)?.offset ?? -1) + 1 + tailGap,
  }));
  const cluster = {
    fetches: 0,
    async fetch({ partition, offset }: Position, { maxBytes = 0, maxRecords = 0 }: FetchLimits = {}) {
      cluster.fetches++;
      let bytes = 0;
      const records = logs[partition]!.filter((entry) => entry.offset >= offset)
        .filter((entry, index) => ((bytes += entry.size) <= maxBytes || index === 0) && index < maxRecords)
        .map(({ size, ...entry }) => ({ ...entry, key: null, value: Buffer.alloc(size), headers: [] }));
      const { end } = spans[partition]!;
      const nextOffset = records.length > 0 ? records.at(-1)!.offset + 1 : offset;
      return { records, nextOffset, startOffset: 0, stableOffset: end, endOffset: end };
    },
  };
  return { spans, cluster };
}

function page(
  topic: ReturnType<typeof topicOf>,
  direction: Direction,
  limit: number,
  budget: Budget,
  cursor?: string,
) {
  const from = cursor
    ? readCursor(cursor)
    : { direction, positions: edgesOf(topic.spans, direction === 'forward' ? 'start' : 'end') };
  const keep = async ({ offset, timestamp }: { offset: number; timestamp: number }, partition: number) => ({
    partition,
    offset,
    timestamp,
  });
  return scan(topic.cluster, { spans: topic.spans, from, limit, budget, keep }, new AbortController().signal);
}

async function readAll(
  topic: ReturnType<typeof topicOf>,
  direction: Direction,
  limit: number,
  budget: Budget,
) {
  let last = await page(topic, direction, limit, budget);
  const items = [...last.items];
  for (let pages = 0; last.stoppedBy !== 'end'; pages++) {
    if (pages > 5000) throw new Error('The pages get nowhere.');
    last = await page(topic, direction, limit, budget, writeCursor(last.reached));
    items.push(...last.items);
  }
  return items;
}

const step = fc.record({
  gap: fc.constantFrom(1, 1, 1, 2, 40, 100_000),
  wait: fc.nat(5),
  size: fc.constantFrom(1, 1, 30, 400),
});
const logs = fc.array(
  fc.array(step, { maxLength: 40 }).map((steps) => {
    let [offset, timestamp] = [-1, 0];
    return steps.map(({ gap, wait, size }) => ({
      offset: (offset += gap),
      timestamp: (timestamp += wait),
      size,
    }));
  }),
  { minLength: 1, maxLength: 5 },
);
const directions = fc.constantFrom<Direction>('forward', 'backward');
const limits = fc.integer({ min: 1, max: 30 });

describe('a scan', () => {
  it('gives every record once over its pages, whatever the gaps and the budget', async () => {
    const budgets = fc.record({
      ms: fc.constant(60_000),
      fetchedBytes: fc.integer({ min: 1, max: 4000 }),
      keptBytes: fc.integer({ min: 1, max: 2000 }),
    });
    await fc.assert(
      fc.asyncProperty(
        logs,
        fc.constantFrom(0, 7),
        directions,
        limits,
        budgets,
        async (entries, tailGap, direction, limit, budget) => {
          const items = await readAll(topicOf(entries, tailGap), direction, limit, budget);
          entries.forEach((log, partition) => {
            const offsets = items.filter((item) => item.partition === partition).map(({ offset }) => offset);
            expect(direction === 'forward' ? offsets : offsets.reverse()).toEqual(
              log.map(({ offset }) => offset),
            );
          });
        },
      ),
      { seed: 1, numRuns: 100 },
    );
  });

  it('merges partitions by time', async () => {
    await fc.assert(
      fc.asyncProperty(logs, directions, limits, async (entries, direction, limit) => {
        const times = (await readAll(topicOf(entries), direction, limit, PAGE_BUDGET)).map(
          (item) => item.timestamp,
        );
        expect(times).toEqual(times.toSorted((a, b) => (direction === 'forward' ? a - b : b - a)));
      }),
      { seed: 1 },
    );
  });

  it.each([1, 400_000])(
    'crosses a gap of a billion offsets in few fetches, with records of %i bytes',
    async (size) => {
      const dense = Array.from({ length: 5000 }, (_, offset) => ({ offset, timestamp: 0, size }));
      const topic = topicOf([[...dense, { offset: 1e9, timestamp: 1, size }]]);
      const { items } = await page(topic, 'backward', 3, {
        ...PAGE_BUDGET,
        fetchedBytes: Infinity,
        ms: 60_000,
      });
      expect(items.map(({ offset }) => offset)).toEqual([1e9, 4999, 4998]);
      expect(topic.cluster.fetches).toBeLessThan(120);
    },
  );

  it('shows the other partitions when one fails or never answers', async () => {
    const topic = topicOf([0, 1, 2].map(() => [{ offset: 0, timestamp: 0, size: 1 }]));
    const fetch = topic.cluster.fetch.bind(null);
    topic.cluster.fetch = (position, limit) =>
      [
        () => Promise.reject(new Error('no leader')),
        () => new Promise<never>(() => {}),
        () => fetch(position, limit),
      ][position.partition]!();
    expect(await page(topic, 'backward', 10, { ...PAGE_BUDGET, ms: 50 })).toMatchObject({
      items: [{ partition: 2 }],
      failures: [{ partition: 0, error: 'no leader' }],
      stoppedBy: 'time',
    });
  });
});
