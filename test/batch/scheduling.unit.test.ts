import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { instanceStatuses } from '../../src/contract/batch/instance.ts';
import { badRowsFile } from '../../src/features/executions/bad-rows-file.ts';
import { afterExecution } from '../../src/features/executions/next-step.ts';
import { backfillSlices } from '../../src/features/instances/backfill.ts';
import type { Instance } from '../../src/features/instances/index.ts';
import { typedMark } from '../../src/features/progress/marks.ts';
import { NO_PROGRESS, withGain } from '../../src/features/progress/state.ts';
import { windowOf } from '../../src/features/progress/windows.ts';
import { slotsFor } from '../../src/features/runners/dispatch.ts';
import { skipReason } from '../../src/features/scheduler/catch-up.ts';
import { dueTicks } from '../../src/features/scheduler/fire.ts';
import { gateOf } from '../../src/features/scheduler/gate.ts';
import type { ScheduleResource } from '../../src/features/schedules/index.ts';
import { ticksBetween } from '../../src/features/schedules/ticks.ts';
import { cycleFrom } from '../../src/features/tasks/links.ts';
import { pathFreezer } from '../../src/features/tasks/paths.ts';
import { secondsBefore, toMoment } from '../../src/platform/moments.ts';

const MINUTE = 60_000;
const ticks = (cron: string, timeZone: string, after: string, through: string) =>
  ticksBetween({ cron, timeZone }, new Date(after), new Date(through), 1000).map((tick) =>
    tick.toISOString().slice(5, 16),
  );

const timings = fc.record({
  cron: fc.constantFrom(
    '*/30 * * * *',
    '30 2 * * *',
    '0 1,2,3 * * *',
    '15 * * * *',
    '0 0 * * SUN',
    '20 */20 1-3 * * *',
  ),
  timeZone: fc.constantFrom(
    'UTC',
    'America/New_York',
    'Australia/Melbourne',
    'Australia/Lord_Howe',
    'Asia/Kolkata',
  ),
});
const nearClockChanges = fc
  .tuple(fc.constantFrom('2024-03-09', '2024-04-06', '2024-10-05', '2024-11-02'), fc.nat(24 * 60))
  .map(([day, minutes]) => new Date(Date.parse(day) + minutes * MINUTE));

describe('ticks', () => {
  it('run a fixed time once across a clock change, and a skipped one when the gap ends', () => {
    expect(ticks('0 2 * * *', 'America/New_York', '2024-03-10', '2024-03-11')).toEqual(['03-10T07:00']);
    expect(ticks('30 2 * * *', 'America/New_York', '2024-03-10', '2024-03-11')).toEqual(['03-10T07:00']);
    expect(ticks('30 1 * * *', 'America/New_York', '2024-11-03', '2024-11-04')).toEqual(['11-03T05:30']);
  });

  it('keep the real pace of an interval when the clock goes back', () => {
    const times = ticksBetween(
      { cron: '*/30 * * * *', timeZone: 'Australia/Melbourne' },
      new Date('2024-04-06T12:00Z'),
      null,
      16,
    );
    expect(times.map((time) => (+time - Date.parse('2024-04-06T12:00Z')) / MINUTE)).toEqual(
      times.map((_, index) => 30 * (index + 1)),
    );
  });

  it('come monthly and on leap days', () => {
    expect(ticks('0 0 1 * *', 'UTC', '2024-01-01', '2024-04-01')).toEqual([
      '02-01T00:00',
      '03-01T00:00',
      '04-01T00:00',
    ]);
    expect(ticksBetween({ cron: '0 0 29 2 *' }, new Date('2024-03-01'), null, 1)).toEqual([
      new Date('2028-02-29'),
    ]);
  });

  it('are the same whenever the scheduler looks, and however few it takes at a time', () => {
    const looks = fc.array(fc.tuple(fc.nat(600), fc.integer({ min: 1, max: 5 })), {
      minLength: 1,
      maxLength: 8,
    });
    const property = fc.property(timings, nearClockChanges, looks, (masked, since, pauses) => {
      const schedule = { masked, control: { since } } as ScheduleResource;
      const fired: Date[] = [];
      let now = since;
      for (const [minutes, most] of pauses) {
        now = new Date(+now + minutes * MINUTE);
        for (let more = true; more;) {
          const due = dueTicks(
            schedule,
            fired.length ? { through: fired.at(-1)!, served: [] } : undefined,
            now,
            most,
          );
          fired.push(...due.map(({ time }) => time));
          more = due.at(-1)?.overtaken ?? false;
        }
      }
      expect(fired).toEqual(ticksBetween(masked, since, now, 10_000));
    });
    fc.assert(property, { seed: 7, numRuns: 150 });
  });

  it('are skipped as catchUp says', () => {
    const now = new Date('2024-01-01T12:00Z');
    const runs = (catchUp: 'all' | 'last' | 'none') =>
      [
        skipReason(catchUp, { time: now, overtaken: false }, now, false),
        skipReason(catchUp, { time: now, overtaken: false }, now, true),
        skipReason(catchUp, { time: new Date(+now - 5 * MINUTE), overtaken: false }, now, false),
        skipReason(catchUp, { time: new Date(+now - 5 * MINUTE), overtaken: true }, now, false),
      ].map((reason) => reason === null);
    expect([runs('all'), runs('last'), runs('none')]).toEqual([
      [true, true, true, true],
      [true, true, true, false],
      [true, false, false, false],
    ]);
  });

  it('cut a backfill into slices with no gap or overlap', () => {
    const property = fc.property(
      timings,
      nearClockChanges,
      fc.integer({ min: 1, max: 2000 }),
      (timing, from, minutes) => {
        const to = new Date(+from + minutes * MINUTE);
        const ranges = backfillSlices(timing, true, from, to).map(({ range }) => range!);
        expect([...ranges.map((range) => range.from), to.toISOString()]).toEqual([
          from.toISOString(),
          ...ranges.map(({ before }) => before),
        ]);
        expect(ranges.filter((range) => range.from >= range.before)).toEqual([]);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 100 });
  });

  it("fill paths zero-padded, in the schedule's zone", () => {
    const task = {
      name: 'a',
      type: 'copy',
      target: { system: 'lake', path: '{yyyy}/{MM}/{dd}/', fileName: '{hh}{mm}.csv' },
    };
    const filled = (zone?: string) =>
      pathFreezer(
        new Date('2024-03-01T05:07:00Z'),
        zone,
      )(task)
        .map(({ value }) => value)
        .join('');
    expect([filled(), filled('America/New_York'), filled('America/Denver')]).toEqual([
      '2024/03/01/0507.csv',
      '2024/03/01/0007.csv',
      '2024/02/29/2207.csv',
    ]);
  });
});

describe('dispatch', () => {
  type Held = Pick<Instance, 'taskId' | 'group' | 'status' | 'taskSlot' | 'groupSlot'>;

  it('keeps every limit when runners decide on stale readings, and starts whatever a limit allows', () => {
    const moves = fc.array(fc.record({ pick: fc.nat(), age: fc.nat(4), retry: fc.boolean() }), {
      maxLength: 80,
    });
    const limit = fc.integer({ min: 1, max: 3 });
    const property = fc.property(moves, limit, limit, (sequence, maxOpen, concurrency) => {
      const all: Held[] = Array.from({ length: 12 }, (_, n) => ({
        taskId: `t${n % 3}`,
        group: 'g',
        status: 'QUEUED',
        taskSlot: null,
        groupSlot: null,
      }));
      const readings: Held[][] = [];
      for (const { pick, age, retry } of sequence) {
        readings.unshift(structuredClone(all.filter(({ taskSlot }) => taskSlot)));
        const one = all[pick % all.length]!;
        const running = () => all.filter(({ status }) => status === 'RUNNING').length;
        const open = () => all.filter(({ taskId, taskSlot }) => taskId === one.taskId && taskSlot).length;
        if (one.status === 'RUNNING') {
          Object.assign(
            one,
            { groupSlot: null },
            retry ? { status: 'RETRYING' } : { status: 'QUEUED', taskSlot: null },
          );
          continue;
        }
        const allowed = running() < concurrency && (one.taskSlot !== null || open() < maxOpen);
        const slots = slotsFor(one, { maxOpen, concurrency }, readings[age] ?? readings[0]!);
        // What the unique indexes do.
        const taken =
          typeof slots === 'string' ||
          all.some(
            (other) =>
              other !== one && (other.taskSlot === slots.taskSlot || other.groupSlot === slots.groupSlot),
          );
        if (!taken) Object.assign(one, slots, { status: 'RUNNING' });
        if (age === 0) expect(!taken).toBe(allowed);
        expect(running()).toBeLessThanOrEqual(concurrency);
        expect(open()).toBeLessThanOrEqual(maxOpen);
      }
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });

  it('gives an instance whose commit is in doubt the slot that it committed from', () => {
    const doubted = { taskId: 't', group: null, taskSlot: null, intent: '{}', intentSlot: 't/1' };
    const limits = { maxOpen: 3, concurrency: undefined };
    expect(slotsFor(doubted, limits, [])).toEqual({ taskSlot: 't/1', groupSlot: null });
    expect(
      slotsFor(doubted, limits, [{ ...doubted, status: 'RUNNING', taskSlot: 't/1', groupSlot: null }]),
    ).toBe('task');
  });

  it('opens a gate only when every ancestor at the tick has succeeded', () => {
    const ancestors = fc.array(
      fc.record({
        name: fc.string(),
        statuses: fc.array(fc.constantFrom(...instanceStatuses), { maxLength: 2 }),
      }),
    );
    const property = fc.property(ancestors, fc.boolean(), (given, replaced) => {
      const done = given.every(({ statuses }) => statuses.length === 0 || statuses.includes('SUCCEEDED'));
      expect(gateOf(given, replaced).to === 'open').toBe(done);
    });
    fc.assert(property, { seed: 7 });
  });

  it('backs off, gives up after the attempts, and does not charge a task for a lost runner', () => {
    const now = new Date(0);
    const delays = (outcome: 'failed' | 'lost' | 'invalid', attempts: number, retryDelaySeconds = 10) => {
      const waited = [];
      let instance: Partial<Instance> = { failures: 0, losses: 0, canceled: false };
      for (;;) {
        instance = {
          ...instance,
          ...afterExecution(instance as Instance, outcome, { attempts, retryDelaySeconds }, now),
        };
        if (instance.status === 'FAILED') return waited;
        waited.push(+instance.notBefore! / 1000);
      }
    };
    expect(delays('failed', 3)).toEqual([10, 20]);
    expect(delays('failed', 4, 1000)).toEqual([1000, 2000, 3600]);
    expect(delays('invalid', 3)).toEqual([]);
    expect(delays('lost', 1)).toEqual([0, 0, 0]);
  });

  it('finds a cycle of groups exactly when there is one', () => {
    const property = fc.property(
      fc.array(fc.subarray([0, 1, 2, 3, 4]), { minLength: 5, maxLength: 5 }),
      (edges) => {
        const groups = new Map(
          edges.map((to, from) => [
            `${from}`,
            { name: `${from}`, dependsOn: to.map((group) => ({ group: `${group}` })) },
          ]),
        );
        let reached = edges[0]!;
        for (let round = 0; round < 5; round++)
          reached = [...new Set([...reached, ...reached.flatMap((n) => edges[n]!)])];
        const way = cycleFrom('0', groups);
        expect(way !== undefined).toBe(reached.includes(0));
        for (const [index, name] of (way ?? []).slice(1).entries())
          expect(edges[Number(way![index])]).toContain(Number(name));
      },
    );
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});

describe('windows', () => {
  const lowEnd = toMoment('0001-01-01T00:00:00Z');
  const at = (second: number) => toMoment(new Date(1e12 + second * 1000));

  it('leave no gap over any successes and failures, and with resume: step no overlap', () => {
    // A run alone may also fall between a batch's start and its step.
    const runs = fc.array(
      fc.record({
        inBatch: fc.boolean(),
        aloneFirst: fc.boolean(),
        succeeds: fc.boolean(),
        othersSucceed: fc.boolean(),
      }),
      { maxLength: 25 },
    );
    const property = fc.property(runs, fc.constantFrom('batch', 'step'), (sequence, resume) => {
      let [progress, covered, clock] = [NO_PROGRESS, lowEnd, 0];
      let batchStart: string | null = null;
      const run = (end: string, succeeds: boolean, solo: boolean) => {
        const window = windowOf(
          { stepType: 'DEF', resume, lookBackSeconds: 0, lengthSeconds: 0 },
          { ...progress, lowEnd, end, batchStart },
        );
        if (!succeeds || !window.progress) return false;
        if (resume === 'step') expect(window.from).toBe(covered);
        expect(window.from <= covered).toBe(true);
        if (window.before > covered) covered = window.before;
        progress = withGain(
          progress,
          { instanceId: end, by: '', rows: 0, rowsBad: 0, window: { before: window.before, solo } },
          new Date(),
        );
        return true;
      };
      for (const { inBatch, aloneFirst, succeeds, othersSucceed } of sequence) {
        const start = at(++clock);
        if (inBatch && aloneFirst) run(at(++clock), true, true);
        if (run(start, succeeds, !inBatch) && inBatch && othersSucceed) batchStart = start;
        if (succeeds) expect(covered >= start).toBe(true);
      }
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });

  it('keep all seven digits, and stay within the calendar', () => {
    expect(secondsBefore('2019-09-24T13:54:29.6989653Z', 90)).toBe('2019-09-24T13:52:59.6989653Z');
    expect(toMoment('2019-09-24T15:54:29.69896+02:00')).toBe('2019-09-24T13:54:29.6989600Z');
    expect(secondsBefore(at(0), 1e12)).toBe(lowEnd);
  });
});

describe('a watermark', () => {
  const gain = {
    instanceId: 'a',
    by: 'execution 1',
    rows: 5,
    rowsBad: 1,
    moved: { mark: { type: 'integer', value: '9', column: 'id' }, memory: null, basis: 0 },
  } as const;

  it('moves once however often its gain is applied, and not over one that was set meanwhile', () => {
    const once = withGain(NO_PROGRESS, gain, new Date());
    expect(withGain(once, gain, new Date())).toMatchObject({
      rows: 5,
      rowsBad: 1,
      basis: 1,
      mark: { value: '9' },
    });
    expect(withGain({ ...NO_PROGRESS, basis: 1 }, gain, new Date())).toMatchObject({ rows: 5, mark: null });
  });

  it('is typed as it looks, and refused if it cannot be one of the cursor', () => {
    const types = ['12', '2024-01-31 10:00:00.000001+02', '2024-01-31', 'A-12'].map(
      (value) => typedMark({ value }, null)?.type,
    );
    expect(types).toEqual(['integer', 'timestamp', 'timestamp', 'text']);
    for (const value of ['01/02/2024', '2024-02-30', 'now'])
      expect(() => typedMark({ value }, { type: 'timestamp', value: '2024-01-01' })).toThrow(
        'must be a time',
      );
  });
});

it('writes bad rows as CSV that a spreadsheet reads as text', async () => {
  async function* chunks() {
    yield [{ file: null, line: 3, column: '@a', reason: 'it is "wrong"', text: '=1+1,x\ny' }];
  }
  let text = '';
  for await (const piece of badRowsFile(chunks(), 'csv')) text += piece;
  expect(text).toBe(`file,line,column,reason,text\n,3,"'@a","it is ""wrong""","'=1+1,x\ny"\n`);
});

it('a watermark is refused when it is set if no run could read it as a time', () => {
  expect(() => typedMark({ value: '2026-01-31T09:30:00+25:00', type: 'timestamp' }, null)).toThrow(
    /must be a time/,
  );
});
