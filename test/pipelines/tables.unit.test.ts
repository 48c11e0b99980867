import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Position } from '../../src/adapters/kafka/index.ts';
import type { DeadLetter } from '../../src/contract/dead-letters/letter.ts';
import type { Job } from '../../src/contract/jobs/job.ts';
import { Overtaken } from '../../src/features/dead-letters/newer-records.ts';
import { rejectedRowView, rowOfKey } from '../../src/features/pipeline-tables/change-event.ts';
import {
  MAX_OWN_SINKS,
  newlyMissed,
  recovered,
  suspects,
} from '../../src/features/pipeline-tables/decisions.ts';
import { movesOf, type HandoverParts } from '../../src/features/pipeline-tables/handover.ts';
import type { Reading } from '../../src/features/pipeline-tables/reading.ts';
import { FRESH, type Change, type Sink, type TableState } from '../../src/features/pipeline-tables/store.ts';
import { tableView } from '../../src/features/pipeline-tables/view.ts';
import type { Placement, SyncedTable } from '../../src/features/pipelines/index.ts';
import { findingOf } from '../../src/features/rejected-rows/index.ts';

const SEED = { seed: 7, numRuns: 300 };
const RUNNING = { status: 'RUNNING', desiredState: 'RUNNING' } as Job;
const sink = (name: string) => ({ job: name, connector: name, group: name });

function reading(
  name: string,
  progress: object = {},
  state: Partial<TableState> = {},
  table: Partial<SyncedTable> = {},
): Reading {
  const both = { source: { schema: 'public', name }, target: { schema: 'dw', name } };
  const sinks = { placement: 'shared', sharedSink: sink('shared'), ownSink: sink('own') };
  return {
    table: { id: name, topic: name, copy: 'done', ...both, ...sinks, ...table } as SyncedTable,
    state: { ...FRESH, copyEnd: 0, ...state },
    job: RUNNING,
    progress: { start: 0, at: 0, end: 1, delaySeconds: 1, observedAt: 0, ...progress },
    rejected: { open: 0, total: 0 },
  };
}

const traceOf = (...causes: string[]) =>
  ['a.B: Exiting', ...causes].join('\n\tat a.B.c(B.java:1)\nCaused by: ');
const flushing = (table: string) =>
  `org.apache.kafka.connect.errors.ConnectException: Failed to flush records for table '${table}'`;

describe('a move between sinks', () => {
  const SINKS = ['shared', 'own'] as const;
  const event = fc.oneof(
    fc.record({ is: fc.constant('pass'), crashAfter: fc.integer({ min: 0, max: 12 }) }),
    fc.record({ is: fc.constant('goal'), goal: fc.constantFrom<Placement>('shared', 'own', 'none') }),
    fc.record({ is: fc.constantFrom('plan', 'connect', 'write') }),
  );

  it('writes each record once and in order, wherever Heddle crashes and however late the sinks follow', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(event, { maxLength: 80, size: 'max' }), async (events) => {
        let [state, placement, planned] = [FRESH, 'shared' as Placement, 'shared' as Placement];
        let [calls, readers] = [0, ['shared'] as Sink[]];
        const commits: Record<string, number> = { shared: 0, own: 0 };
        const written: number[] = [];
        const outside =
          <A extends unknown[], R>(work: (...input: A) => R) =>
          async (...input: A) => {
            if (calls-- <= 0) throw new Error('crash');
            return work(...input);
          };
        const jobs = () =>
          SINKS.filter((name) => name === planned).map((name) => ({
            name,
            masked: { connectorConfig: { topics: 't' } },
          }));
        const parts = {
          layout: { pipeline: {} },
          store: {
            change: outside((_: string, [change]: Change[]) => (state = { ...state, ...change![1] })),
          },
          pipelines: { place: outside((_: string, __: string, to: Placement) => (placement = to)) },
          jobs: { set: { all: outside(jobs), find: outside(() => undefined) } },
          kafka: {
            metadata: outside(() => ({ brokers: [{ id: 1 }] })),
            groups: outside(() => ({
              value: readers.map((name) => ({ name, state: 'Stable' })),
              error: null,
            })),
            members: outside(
              () => new Map(readers.map((name) => [name, { value: [{ assignment: [{ topic: 't' }] }] }])),
            ),
            topic: outside(() => ({ id: 'id' })),
            createTopic: outside(() => true),
            commitsOf: outside((group: string) => [{ topic: 't', offset: commits[group] }]),
            commitOffsets: async (group: string, [position]: Position[]) =>
              void (commits[group] = position!.offset),
          },
        } as unknown as HandoverParts;
        const happen = async (next: (typeof events)[number]) => {
          if ('goal' in next) state = { ...state, goal: next.goal };
          if (next.is === 'plan') planned = placement;
          if (next.is === 'connect') readers = SINKS.filter((name) => name === planned);
          if (next.is === 'write') for (const name of readers) written.push(commits[name]!++);
          if (!('crashAfter' in next)) return;
          calls = next.crashAfter;
          for (const move of movesOf(parts, [reading('t', {}, state, { placement })]))
            await move.make().catch((error: Error) => expect(error.message).toBe('crash'));
        };

        for (const next of events) await happen(next);
        for (let round = 0; round < 6; round++)
          for (const next of [
            { is: 'pass', crashAfter: 99 },
            { is: 'plan' },
            { is: 'connect' },
            { is: 'write' },
          ] as const)
            await happen(next);
        expect(placement).toBe(state.goal);
        expect(written).toEqual(written.map((_, index) => index));
      }),
      SEED,
    );
  });
});

describe('a failed shared sink', () => {
  const tables = [
    reading('idle', { at: 1 }),
    reading('gone', {}, {}, { placement: 'own' }),
    ...[1, 2, 3, 4, 5, 6].map((age) => reading(`t${age}`, { delaySeconds: age })),
  ];
  const ALTERING = `org.apache.kafka.connect.errors.ConnectException: Error while checking and applying table changes for collection 'CollectionId{realm='null', namespace='dw', name='t3'}'`;

  it.each([
    [traceOf(flushing('t2')), ['t2']],
    [traceOf(flushing('dw.t2')), ['t2']],
    [traceOf(ALTERING), ['t3']],
    [traceOf(flushing('gone')), []],
    [traceOf('java.lang.NullPointerException'), ['t6', 't5', 't4', 't3', 't2']],
    [traceOf(flushing('t2'), 'java.io.EOFException'), []],
    [traceOf(flushing('t2'), 'org.postgresql.util.PSQLException: FATAL: terminating connection'), []],
    [traceOf('org.hibernate.service.spi.ServiceException: Unable to create requested service'), []],
  ])('gives up the right tables in case %#', (trace, expected) => {
    expect(suspects(tables, trace).map(({ table }) => table.id)).toEqual(expected);
  });

  it.each([
    ["Data truncated for column 'note' at row 1", 'refused-row'],
    ["Incorrect integer value: 'hello' for column 'note' at row 1", 'refused-row'],
    ["Field 'x' doesn't have a default value", 'other'],
    ['The MySQL server is running with the --read-only option', 'other'],
  ])('reads MySQL\'s "%s" as %s', (message, finding) => {
    expect(findingOf(traceOf(flushing('t'), `java.sql.SQLException: ${message}`))).toBe(finding);
  });

  it('takes calm tables back early when no sink is free', () => {
    const now = new Date();
    const apart = Array.from({ length: MAX_OWN_SINKS }, () =>
      reading('t', {}, { goal: 'own', calmDate: now }),
    );
    expect(recovered(apart.slice(1), now)).toEqual([]);
    expect(recovered(apart, now)).toHaveLength(MAX_OWN_SINKS);
  });
});

describe('the view of a table', () => {
  const around = { paused: false, maxRejectedRows: 5, source: RUNNING, copy: undefined };

  it('is copying until the target has the last copied row', () => {
    expect([4, 5].map((at) => tableView(reading('t', { at, end: 9 }, { copyEnd: 5 }), around).phase)).toEqual(
      ['COPYING', 'FOLLOWING'],
    );
  });

  it('has no counts without offsets, and fails with its source', () => {
    expect(tableView({ ...reading('t'), progress: null }, around)).toMatchObject({
      phase: 'UNKNOWN',
      rows: null,
      exact: false,
    });
    const source = { ...RUNNING, status: 'FAILED', error: 'No slot' } as Job;
    expect(tableView(reading('t'), { ...around, source })).toMatchObject({
      phase: 'FAILED',
      reason: expect.stringContaining('No slot'),
    });
  });

  it('counts what retention removed once, and not as rows', () => {
    const missed = newlyMissed(reading('t', { at: 3, start: 10, end: 12 }))!;
    expect(newlyMissed(reading('t', { at: 3, start: 10, end: 12 }, { missed }))).toBeNull();
    expect(tableView(reading('t', { at: 12, start: 10, end: 12 }, { missed }), around)).toMatchObject({
      phase: 'FAILED',
      reason: expect.stringContaining('removed 7 changes'),
      rows: 5,
    });
    expect(tableView(reading('t', {}, { missed, missedAccepted: 7 }), around).phase).toBe('FOLLOWING');
  });
});

describe('a rejected row', () => {
  const keyOf = (type: string, id: number) =>
    Buffer.from(JSON.stringify({ schema: { type }, payload: { id } }));

  it.each([
    ['a change of its row, whatever the schema of the key', keyOf('int64', 1), 1],
    ['a truncation', null, 1],
    ['no change of another row', keyOf('int32', 2), 0],
  ])('is superseded by %s', (_, key, conflicts) => {
    const origin = { topic: 't', partition: 0, offset: 0 };
    const overtaken = new Overtaken([{ id: 'a', key: keyOf('int32', 1), timestamp: 0, origin }], rowOfKey);
    overtaken.see(0, { key, offset: 1, timestamp: 0, value: null, headers: [] });
    expect(overtaken.conflicts).toHaveLength(conflicts);
  });

  it('shows dates and times as text, and a value that was cut as null', () => {
    const fields = ['Date', 'MicroTimestamp', 'Timestamp'].map((field) => ({
      field,
      name: `io.debezium.time.${field}`,
    }));
    const before = { Date: 1, MicroTimestamp: -1, Timestamp: '9223372036825200000' };
    const value = {
      schema: { fields: [{ field: 'op' }, { field: 'before', fields }] },
      payload: { op: 'd', before },
    };
    expect(rejectedRowView({ value } as DeadLetter)).toMatchObject({
      operation: 'delete',
      row: { ...before, Date: '1970-01-02', MicroTimestamp: '1969-12-31T23:59:59.999999' },
    });
    expect(rejectedRowView({ value: '{"schema' } as DeadLetter)).toMatchObject({
      operation: null,
      row: null,
    });
  });
});
