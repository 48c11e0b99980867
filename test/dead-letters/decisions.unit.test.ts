import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { causeOf } from '../../src/features/dead-letters/cause.ts';
import { Overtaken } from '../../src/features/dead-letters/newer-records.ts';
import { sightingOf } from '../../src/features/dead-letters/sighting.ts';
import { findingOf } from '../../src/features/rejected-rows/evidence.ts';
import { letterFor } from '../../src/features/rejected-rows/letter.ts';
import { isDue } from '../../src/features/rejected-rows/policy.ts';
import { search } from '../../src/features/rejected-rows/search.ts';
import { scrub } from '../../src/features/resources/index.ts';

const SEED = { seed: 7, numRuns: 300 };
const traceOf = (...causes: string[]) =>
  ['org.apache.kafka.connect.errors.ConnectException: Exiting', ...causes].join(
    '\n\tat a.B.c(B.java:1)\nCaused by: ',
  );
const postgres = (message: string) => `org.postgresql.util.PSQLException: ${message}`;
const CONSTRAINT = 'org.hibernate.exception.ConstraintViolationException: error executing work';
const REFUSED = traceOf(
  CONSTRAINT,
  postgres('ERROR: new row for relation "t" violates check constraint "c"'),
);
const DOWN = traceOf(postgres('An I/O error occurred while sending to the backend.'), 'java.io.EOFException');

describe('causes', () => {
  const check = (name: string, row: string) =>
    `PSQLException: ERROR: violates check constraint "${name}" Detail: Failing row contains (${row}).`;

  it.each([
    [check('positive', '1, -5'), check('positive', '22, x)y')],
    [
      "Unrecognized token 'oops': was expecting (JSON) at [line: 1, column: 5]",
      "Unrecognized token 'other': was expecting (JSON) at [line: 2, column: 11]",
    ],
    ['invalid input syntax for type integer: "abc"', 'invalid input syntax for type integer: "de"f"'],
    ['Unknown schema 17', 'Unknown schema 20431'],
  ])('are equal when only the values differ: %s', (one, other) => {
    expect(causeOf('TASK_PUT', one)).toBe(causeOf('TASK_PUT', other));
  });

  it('differ by constraint and by stage', () => {
    const ids = [
      causeOf('TASK_PUT', check('a', '1')),
      causeOf('TASK_PUT', check('b', '1')),
      causeOf('TRANSFORMATION', check('a', '1')),
    ];
    expect(new Set(ids).size).toBe(3);
  });
});

describe('a dead letter', () => {
  const source = {
    topic: 'dlq',
    connector: 'sink',
    scrub: (text: string) => scrub(text, ['a-very-secret-word']),
  };
  const sight = (value: string, at: number, trace = REFUSED) => {
    const raw = { offset: 5, timestamp: 1, key: null, value: Buffer.from(value), headers: [] };
    const { headers = [] } = letterFor(raw, { topic: 'orders', partition: 2 }, { connector: 'sink', trace });
    return sightingOf(source, 0, { ...raw, offset: at, headers })!;
  };

  it('keeps its id when it arrives again, and has another in a topic that was made anew', () => {
    expect(sight('a', 0).origin).toEqual({ topic: 'orders', partition: 2, offset: 5 });
    expect(sight('a', 1).id).toBe(sight('a', 0).id);
    expect(sight('b', 1).id).not.toBe(sight('a', 0).id);
  });

  it('shows no part of a secret, wherever its reason is cut', () => {
    for (let length = 470; length < 500; length++) {
      expect(sight('a', 0, traceOf(`${'x'.repeat(length)} a-very-secret-word`)).reason).not.toContain('a-v');
    }
  });
});

describe('newer records', () => {
  it('are found exactly when one that is not replayed follows a letter with its key', () => {
    const log = fc.array(fc.record({ key: fc.constantFrom('a', 'b', 'c'), replayed: fc.boolean() }), {
      maxLength: 12,
    });
    fc.assert(
      fc.property(log, (entries) => {
        const records = entries.map(({ key, replayed }, offset) => ({
          offset,
          replayed,
          key: Buffer.from(key),
          timestamp: 0,
          value: null,
          headers: [],
        }));
        const letters = records.filter(({ replayed }) => replayed);
        const overtaken = new Overtaken(
          letters.map(({ offset, key }) => ({
            id: String(offset),
            key,
            timestamp: 0,
            origin: { topic: 't', partition: 0, offset },
          })),
        );
        for (const record of records) overtaken.see(0, record);
        const expected = letters.filter(({ offset, key }) =>
          records.slice(offset).some((later) => !later.replayed && later.key.equals(key)),
        );
        expect(new Set(overtaken.conflicts.map(({ id }) => Number(id)))).toEqual(
          new Set(expected.map(({ offset }) => offset)),
        );
      }),
      SEED,
    );
  });
});

describe('evidence', () => {
  it.each([
    ['refused-row', REFUSED],
    ['refused-row', traceOf(CONSTRAINT, postgres('FEHLER: neue Zeile verletzt Check-Constraint'))],
    ['refused-row', traceOf(postgres('ERROR: value too long for type character varying(5)'))],
    [
      'foreign-key',
      traceOf(
        CONSTRAINT,
        postgres('ERROR: insert or update on table "t" violates foreign key constraint "f"'),
      ),
    ],
    ['other', DOWN],
    ['other', ''],
    ['other', traceOf(CONSTRAINT, 'java.net.SocketException: Connection reset')],
    ['other', traceOf(CONSTRAINT, postgres('ERROR: no partition of relation "t" found for row'))],
    ['other', traceOf(postgres('ERROR: could not extend file "base/1": No space left on device'))],
    ['other', traceOf(postgres('ERROR: cannot execute INSERT in a read-only transaction'))],
    [
      'other',
      traceOf(
        `java.sql.BatchUpdateException: Batch entry 0 INSERT ('${CONSTRAINT}') was aborted`,
        postgres('ERROR: deadlock detected'),
      ),
    ],
  ])('is %s in case %#', (finding, trace) => {
    expect(findingOf(trace)).toBe(finding);
  });
});

describe('the search', () => {
  const row = fc.constantFrom('good', 'good', 'bad');
  const trouble = fc.constantFrom('none', 'none', 'none', 'none', 'down');

  it('sets aside only bad rows, within its limit, and all of them unless the target goes down', async () => {
    const scenario = [
      fc.array(fc.array(row, { maxLength: 8 }), { maxLength: 4 }),
      fc.array(trouble),
      fc.integer({ min: 1, max: 12 }),
    ] as const;
    await fc.assert(
      fc.asyncProperty(...scenario, async (partitions, troubles, maxRows) => {
        const offsets = partitions.map(() => 0);
        const setAside: string[] = [];
        const pending = [...troubles];
        const outcome = await search(
          partitions.map((rows, partition) => ({ topic: 't', partition, offset: 0, end: rows.length })),
          { maxRows, foreignKeys: false, window: 500 },
          {
            report: async () => {},
            trial: async ({ partition }) => {
              const [rows, from] = [partitions[partition]!, offsets[partition]!];
              if (pending.shift() === 'down') return { from, reached: from, trace: DOWN };
              const bad = rows.indexOf('bad', from);
              offsets[partition] = bad < 0 ? rows.length : bad;
              return { from, reached: offsets[partition], trace: bad < 0 ? null : REFUSED };
            },
            setAside: async ({ partition, offset }) => {
              setAside.push(partitions[partition]![offset]!);
              return (offsets[partition] = offset + 1);
            },
          },
        ).catch(() => 'gave up');
        const bad = partitions
          .flat()
          .filter((kind) => kind === 'bad')
          .slice(0, maxRows);
        expect(setAside).toEqual(outcome === 'gave up' ? bad.slice(0, setAside.length) : bad);
        expect(outcome === 'gave up').toBe(
          troubles.slice(0, troubles.length - pending.length).includes('down'),
        );
      }),
      SEED,
    );
  });

  it('does not blame a good row whose commit was lost', async () => {
    const trials = [0, 3, 3].map((reached, index) => ({ from: index < 2 ? 0 : 3, reached, trace: REFUSED }));
    const setAside: number[] = [];
    await search(
      [{ topic: 't', partition: 0, offset: 0, end: 4 }],
      { maxRows: 1, foreignKeys: false, window: 500 },
      {
        report: async () => {},
        trial: async () => trials.shift()!,
        setAside: async ({ offset }) => setAside.push(offset),
      },
    );
    expect(setAside).toEqual([3]);
  });
});

describe('the policy', () => {
  const failed = { status: 'FAILED', settled: true, desiredState: 'RUNNING' } as const;

  it('rests for a minute after a search that got nowhere, and leaves a paused job alone', () => {
    const fruitless = { endDate: new Date(0), rows: [] };
    expect([59_000, 60_000].map((ms) => isDue(failed, fruitless, new Date(ms)))).toEqual([false, true]);
    expect(isDue({ ...failed, desiredState: 'PAUSED' }, undefined, new Date())).toBe(false);
  });
});
