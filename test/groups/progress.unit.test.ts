import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { GroupDocument } from '../../src/features/catalog/documents.ts';
import { type GroupLag, groupLag } from '../../src/features/catalog/lag.ts';
import { nextCommits, nextGroup } from '../../src/features/catalog/next-group.ts';
import { at, topicsWith } from '../topics/readings.ts';

const member = { memberId: 'm', instanceId: null, clientId: 'c', host: 'h', assignment: [] };

interface State {
  ends: (number | null)[];
  commits: number[];
  error?: string;
}

/** The group after each sweep, five seconds apart, up to this second. */
function follow(seconds: number, stateAt: (second: number) => State): GroupLag[] {
  let document: GroupDocument | undefined;
  return Array.from({ length: seconds / 5 + 1 }, (_, index) => {
    const time = at(index * 5);
    const { ends, commits, error = null } = stateAt(index * 5);
    const topics = topicsWith(ends);
    const offsets = commits.map((offset, partition) => ({ topic: 't', partition, offset })).reverse();
    const reading = {
      group: 'g',
      type: 'classic',
      state: 'Stable',
      coordinator: 1,
      members: [member],
      offsets,
      error,
    };
    document = nextGroup(document, reading, nextCommits(document, reading, topics, time.now), topics, time);
    return groupLag(document, topics, time.now);
  });
}

const progresses = (groups: GroupLag[]) => [...new Set(groups.map(({ progress }) => progress))];

describe("a group's progress", () => {
  it('is steady for a consumer that keeps up and commits once a minute', () => {
    const groups = follow(900, (second) => ({
      ends: [100 * second + 50],
      commits: [6000 * Math.floor(second / 60)],
    }));
    expect(progresses(groups)).toEqual(['UNKNOWN', 'STEADY']);
    expect(groups.at(-1)!.trend.consumeRate).toBe(100);
  });

  it('is falling behind, then catching up, as its speed changes', () => {
    const groups = follow(1200, (second) => ({
      ends: [100 * second + 100_000],
      commits: [second < 600 ? 50 * second : 200 * second - 90_000],
    }));
    expect(progresses(groups)).toEqual(['UNKNOWN', 'FALLING_BEHIND', 'STEADY', 'CATCHING_UP']);
  });

  it('is stalled by one partition that does not move', () => {
    const groups = follow(120, (second) => ({ ends: [second, 10], commits: [second, 3] }));
    expect(groups.slice(-2).map(({ progress }) => progress)).toEqual(['STEADY', 'STALLED']);
  });

  it('is not stalled by the first record after a quiet day', () => {
    const groups = follow(86_400, (second) => ({ ends: [second < 86_400 ? 10 : 11], commits: [10] }));
    expect(progresses(groups)).toEqual(['CAUGHT_UP', 'UNKNOWN']);
  });

  it('is unknown while its commits cannot be read, and stays stalled across that', () => {
    const groups = follow(200, (second) =>
      second === 150 ? { ends: [9], commits: [], error: 'NOT_COORDINATOR' } : { ends: [9], commits: [1] },
    );
    expect(groups.slice(29, 32).map(({ progress, lag }) => [progress, lag])).toEqual([
      ['STALLED', 8],
      ['UNKNOWN', null],
      ['STALLED', 8],
    ]);
  });
});

it('never has a negative lag or rate, and changes nothing when a sweep reads the same', () => {
  const state = fc.record({
    ends: fc.tuple(fc.option(fc.nat(30)), fc.option(fc.nat(30))),
    commits: fc.array(fc.nat(40), { maxLength: 2 }),
  });
  fc.assert(
    fc.property(fc.array(state, { minLength: 1, maxLength: 30 }), (states) => {
      const groups = follow(states.length * 10 - 5, (second) => states[Math.floor(second / 10)]!);
      groups.forEach(({ lag, trend, document }, index) => {
        expect(Math.min(lag ?? 0, trend.consumeRate ?? 0)).toBeGreaterThanOrEqual(0);
        if (index % 2 === 1) expect(document).toEqual(groups[index - 1]!.document);
      });
    }),
    { seed: 5 },
  );
});
