import fc from 'fast-check';
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, it } from 'vitest';
import { Arrivals } from '../../src/features/catalog/arrivals.ts';
import type { WriteMark } from '../../src/features/catalog/documents.ts';
import { withWrite, writeRate } from '../../src/features/catalog/marks.ts';
import { nextTopic } from '../../src/features/catalog/next-topic.ts';
import { same } from '../../src/platform/same.ts';
import { volumeText } from '../../src/features/topics/view.ts';
import { at, partition, topicsWith } from './readings.ts';

const seeded = { seed: 5 };
const DAY_MS = 86_400_000;

function reading(ends: (number | null)[]) {
  const metadata = { name: 't', id: 'id', internal: false, partitions: [] };
  return { metadata, partitions: ends.map(partition), replicatedBytes: 0, sizeError: null };
}
const unused = { schema: null, writers: [], readers: [], hasLiveConsumer: false };

describe('the write rate', () => {
  it('is that of a steady producer, from a trail that stays short', () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 1000 }),
        fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1, maxLength: 300, size: 'max' }),
        (rate, gaps) => {
          let writes: WriteMark[] = [{ time: 0, written: 0 }];
          let time = 0;
          for (const gap of gaps) {
            const before = time;
            time += gap * 1000;
            writes = withWrite(writes, { time, written: (rate * time) / 1000 }, before);
            expect(writes.length).toBeLessThanOrEqual(9);
            expect(writeRate(writes, time)).toBeCloseTo(rate);
          }
        },
      ),
      { ...seeded, numRuns: 30 },
    );
  });

  it('puts a burst after a long rest in the last minute, and falls to 0 with no further write', () => {
    const writes = withWrite([{ time: 0, written: 0 }], { time: DAY_MS, written: 600 }, DAY_MS - 5000);
    expect([writeRate(writes, DAY_MS), writeRate(writes, DAY_MS + 60_000)]).toEqual([10, 0]);
  });

  it('is unknown after one sweep, and after the log was cut back', () => {
    expect(writeRate([{ time: 5, written: 10 }], 5)).toBeNull();
    expect(writeRate(withWrite([{ time: 0, written: 10 }], { time: 5, written: 3 }, 0), 5)).toBeNull();
  });
});

describe("a topic's next document", () => {
  it('is the same one when the cluster reads the same', () => {
    fc.assert(
      fc.property(
        fc.array(fc.array(fc.option(fc.nat(50)), { minLength: 2, maxLength: 2 }), { minLength: 1 }),
        (sweeps) => {
          let document = nextTopic(undefined, reading(sweeps[0]!), {}, unused, at(0));
          sweeps.forEach((ends, index) => {
            document = nextTopic(document, reading(ends), {}, unused, at(index * 10 + 5));
            expect(nextTopic(document, reading(ends), {}, unused, at(index * 10 + 10))).toEqual(document);
          });
        },
      ),
      seeded,
    );
  });

  it('takes no outage of a partition for a write', () => {
    const old = { newestRecordAt: -8 * DAY_MS };
    let document = nextTopic(undefined, reading([null, 7]), old, unused, { ...at(0), watching: false });
    for (const [index, ends] of [
      [100, 7],
      [null, 7],
      [100, 7],
    ].entries()) {
      document = nextTopic(document, reading(ends), old, unused, at(index * 5 + 5));
      expect(document.status).toBe('DEACTIVE');
    }
    expect(writeRate(document.writes, 15_000)).toBe(0);
  });

  it('is active when it was new and not yet served at the sweep before its first, old records', () => {
    const unserved = nextTopic(undefined, reading([null]), {}, unused, at(0));
    expect(nextTopic(unserved, reading([1]), { newestRecordAt: -400 * DAY_MS }, unused, at(5)).status).toBe(
      'ACTIVE',
    );
  });

  it('has no last write when retention had emptied it, and is unused once retention and watching add up to a week', () => {
    const emptied = { ...reading([50]), partitions: [{ ...partition(50), start: 50 }] };
    const config = { cleanupPolicy: 'delete', retentionMs: 6 * DAY_MS, settings: [] };
    const first = nextTopic(undefined, emptied, { config }, unused, { ...at(0), watching: false });
    expect(first).toMatchObject({ lastWriteAt: null, status: 'ACTIVE' });
    expect(nextTopic(first, emptied, {}, unused, at(86_400))).toMatchObject({
      lastWriteAt: null,
      status: 'DEACTIVE',
    });
  });

  it('counts a write that it saw, however old the record says it is', () => {
    const empty = nextTopic(undefined, reading([0]), {}, unused, at(0));
    expect(nextTopic(empty, reading([1]), { newestRecordAt: -400 * DAY_MS }, unused, at(5))).toMatchObject({
      status: 'ACTIVE',
      lastWriteAt: 5000,
    });
  });
});

describe('the estimate of when a record arrived', () => {
  it('is off by no more than one sweep plus its age', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(20), { minLength: 1, maxLength: 400, size: 'max' }), (counts) => {
        const arrivals = new Arrivals();
        const arrived: number[] = [];
        arrivals.observe(topicsWith([0]), 0);
        counts.forEach((count, index) => {
          for (let left = count; left > 0; left--) arrived.push((index + 1) * 5000);
          arrivals.observe(topicsWith([arrived.length]), (index + 1) * 5000);
        });
        const now = counts.length * 5000;
        const wrong = arrived.filter(
          (time, offset) => !(Math.abs(arrivals.timeOf('t', 0, offset)! - time) <= 5000 + now - time),
        );
        expect(wrong).toEqual([]);
      }),
      seeded,
    );
  });

  it('is unknown for a record that was there at the first sweep, or is yet to come', () => {
    const arrivals = new Arrivals();
    arrivals.observe(topicsWith([10]), 1000);
    arrivals.observe(topicsWith([11]), 2000);
    expect([9, 10, 11].map((offset) => arrivals.timeOf('t', 0, offset))).toEqual([null, 1500, null]);
  });
});

it("compares documents as Node's deep comparison does", () => {
  const small = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(null, 0, 1, ''),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('0', 'a'), tie('value'), { noNullPrototype: true }),
    ),
  })).value;
  fc.assert(
    fc.property(
      small,
      small,
      (a, b) => same(a, b) === isDeepStrictEqual(a, b) && same(a, structuredClone(a)),
    ),
    { ...seeded, numRuns: 3000 },
  );
});

it('writes a volume for people', () => {
  expect([0, 999, 1000, 999_999, 1_400_000_000].map(volumeText)).toEqual([
    '0 B',
    '999 B',
    '1.0 kB',
    '1.0 MB',
    '1.4 GB',
  ]);
});
