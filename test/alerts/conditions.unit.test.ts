import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Job } from '../../src/contract/jobs/job.ts';
import type { SourceStatus } from '../../src/contract/status.ts';
import { readCondition, type Observations } from '../../src/features/alerts/conditions/index.ts';
import { badRows, jobFailed } from '../../src/features/alerts/conditions/jobs.ts';
import { consumerLag, consumerStalled, topicSilent } from '../../src/features/alerts/conditions/kafka.ts';
import { fits, selector } from '../../src/features/alerts/patterns.ts';

describe('a pattern', () => {
  it('fits exactly what its regular expression would', () => {
    const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
    const property = fc.property(text('a', 'b', '.'), text('a', 'b', '.', '*'), (name, pattern) => {
      const expression = new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '.*')}$`);
      expect(fits(name, pattern)).toBe(expression.test(name));
    });
    fc.assert(property, { seed: 5, numRuns: 3000 });
  });

  it('leaves out what a ! names, from everything if nothing else is named', () => {
    const names = ['orders', 'orders.dlq', 'users'];
    expect(names.filter(selector(['orders*', '!*.dlq']))).toEqual(['orders']);
    expect(names.filter(selector(['!*.dlq']))).toEqual(['orders', 'users']);
  });
});

describe('a job', () => {
  it.each([
    ['FAILED', 'holds'],
    ['DEGRADED', 'holds'],
    ['LOST', 'holds'],
    ['UNKNOWN', 'unknown'],
    ['PENDING', 'unknown'],
    ['RUNNING', 'clear'],
    ['PAUSED', 'clear'],
  ] as const)('that is %s gives %s', (status, is) => {
    expect(jobFailed({ name: 'a', status, error: null, tasks: [] }).is).toBe(is);
  });

  it.each([
    ['FAILED', 'Job a has lost 1 of its 1 tasks: Boom'],
    ['RESTARTING', 'Job a is restarting after a failure: Boom'],
  ])('that is DEGRADED with a %s task says so', (state, summary) => {
    const tasks = [{ id: 0, state, worker: null, error: null, trace: null }];
    expect(jobFailed({ name: 'a', status: 'DEGRADED', error: 'Boom', tasks })).toEqual({
      is: 'holds',
      summary,
    });
  });

  const job = { name: 'a', rows: 1093, rowsBad: 507, exact: true, managed: true };
  const before = { rows: 1000, rowsBad: 500 };
  const limit = (abovePercent: number, minRows?: number) =>
    ({ type: 'bad-rows', abovePercent, minRows }) as const;

  it('is judged by the rows of the window alone', () => {
    expect(badRows(job, before, limit(6.9))).toEqual({
      is: 'holds',
      value: 7,
      summary: 'Job a rejected 7 of 100 rows (7%) in 5 minutes.',
    });
    expect(badRows(job, before, limit(7)).is).toBe('clear');
    expect(badRows(job, before, limit(0, 101)).is).toBe('clear');
    expect(badRows(job, job, limit(0)).is).toBe('clear');
  });

  it('is blamed for the bad rows that it was first seen with only if Heddle started it', () => {
    expect(badRows(job, undefined, limit(0)).is).toBe('holds');
    expect(badRows({ ...job, managed: false }, undefined, limit(0)).is).toBe('unknown');
  });

  it('says when its counts are estimates, and gives no verdict on unknown ones', () => {
    expect(badRows({ ...job, exact: false }, before, limit(0))).toMatchObject({
      summary: expect.stringContaining('about 7 of'),
    });
    expect(badRows({ ...job, rowsBad: null }, before, limit(0)).is).toBe('unknown');
    expect(badRows(job, { rows: 1, rowsBad: null }, limit(0)).is).toBe('unknown');
  });

  it.each(['connect', 'counters', 'kafka'] as const)(
    'does not look free of bad rows while %s is down',
    async (down) => {
      const source = (kind: SourceStatus['source']) => ({ source: kind, name: 'e', up: kind !== down });
      const observations = {
        sources: async () => [source('connect'), source('counters'), source('kafka')],
        jobs: async () => [{ ...job, engine: 'e', measuredBy: 'offsets', labels: {} } as Job],
        engineSystems: async () => new Map([['e', 'e']]),
        totalsAt: async () => job,
      } as unknown as Observations;
      const findings = await readCondition(limit(0), observations, new Date());
      expect(findings?.readings).toMatchObject([{ verdict: { is: 'unknown' } }]);
    },
  );
});

describe('a group', () => {
  const group = { group: 'g', topic: 't', members: 1, lag: 10, lagSeconds: 60, waitingSince: 0 };

  it.each([
    [{ aboveRecords: 9 }, {}, 'holds'],
    [{ aboveRecords: 10 }, {}, 'clear'],
    [{ aboveRecords: 10, aboveSeconds: 59 }, {}, 'holds'],
    [{ aboveSeconds: 60 }, {}, 'clear'],
    [{ aboveRecords: 10 }, { lagSeconds: null }, 'clear'],
    [{ aboveRecords: 9, aboveSeconds: 1 }, { lagSeconds: null }, 'holds'],
    [{ aboveRecords: 10, aboveSeconds: 1 }, { lagSeconds: null }, 'unknown'],
    [{ aboveRecords: 0 }, { lag: null }, 'unknown'],
  ])('with the limits %j and %j gives %s', (limits, change, is) => {
    expect(consumerLag({ ...group, ...change }, { type: 'consumer-lag', ...limits }).is).toBe(is);
  });

  it('is stalled only by records that wait, and does not recover by losing its members', () => {
    const verdict = (change: object, now: number, includeEmpty?: boolean) =>
      consumerStalled({ ...group, ...change }, { type: 'consumer-stalled', seconds: 5, includeEmpty }, now)
        .is;
    expect(verdict({}, 4999)).toBe('clear');
    expect(verdict({}, 5000)).toBe('holds');
    expect(verdict({ lag: 0, waitingSince: null }, 5000)).toBe('clear');
    expect(verdict({ lag: null, waitingSince: null }, 5000)).toBe('unknown');
    expect(verdict({ members: 0 }, 5000)).toBe('lingers');
    expect(verdict({ members: 0 }, 5000, true)).toBe('holds');
  });
});

describe('a topic', () => {
  it('is silent from when it was first seen, unless a partition cannot be read', () => {
    const topic = { topic: 't', seenAt: 1000, lastWriteAt: null, partitions: [{ error: null }] };
    const condition = { type: 'topic-silent' as const, seconds: 5, topics: ['t'] };
    expect(topicSilent(topic, condition, 5999).is).toBe('clear');
    expect(topicSilent(topic, condition, 6000)).toEqual({
      is: 'holds',
      summary: 'Nothing has been written to t for at least 5 seconds.',
    });
    expect(topicSilent({ ...topic, partitions: [{ error: 'no leader' }] }, condition, 6000).is).toBe(
      'unknown',
    );
  });
});
