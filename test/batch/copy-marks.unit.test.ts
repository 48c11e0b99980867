import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import type { Incremental } from '../../src/contract/batch/incremental.ts';
import { later, lookingBack, positionOf, textOf } from '../../src/features/copy/extent/marks.ts';
import { select } from '../../src/features/copy/extent/select.ts';
import type { Advance } from '../../src/features/loads/index.ts';
import { openWorkshop } from './copy-workshop.ts';

const workshop = openWorkshop();
afterAll(workshop.close);

const time = (value: string) => ({ type: 'timestamp', value }) as const;
const nanos = fc.bigInt(-(10n ** 19n), 10n ** 20n);

test('a time keeps every digit between its text and its position', () => {
  fc.assert(
    fc.property(nanos, (position) => positionOf(time(textOf(position, 'timestamp'))) === position),
    { seed: 1 },
  );
  expect(positionOf(time('1970-01-01 01:00:00.00001+01'))).toBe(10_000n);
  expect(textOf(lookingBack(0n, 'timestamp', 1e12), 'timestamp')).toBe('0001-01-01T00:00:00.0000000Z');
});

test('a mark never moves backwards', () => {
  const integer = (value: bigint) => ({ type: 'integer', value: String(value) }) as const;
  fc.assert(
    fc.property(nanos, nanos, (a, b) => {
      expect(later(integer(a), integer(b))).toEqual(integer(a > b ? a : b));
      const [own, other] = [time(textOf(a, 'timestamp')), time(textOf(b, 'timestamp'))];
      expect(later(own, other)).toBe(a >= b ? own : other);
    }),
    { seed: 2 },
  );
});

/** Each run adds rows, which are up to `lookBack` steps behind the newest so far, and may then drop the old ones. */
const history = fc.record({
  lookBack: fc.nat(2),
  runs: fc.array(
    fc.record({
      rows: fc.array(fc.tuple(fc.integer({ min: -2, max: 2 }), fc.nat(2)), { maxLength: 4 }),
      drop: fc.boolean(),
    }),
    { minLength: 3, maxLength: 5 },
  ),
});

test('with a key, every row that is no later than lookBack is loaded exactly once', async () => {
  const spell = (second: number, zone: number) =>
    `${new Date(Date.UTC(2024, 0, 1, zone, 0, second)).toISOString().slice(0, 19)}.0000001+0${zone}:00`;
  await fc.assert(
    fc.asyncProperty(history, async ({ lookBack, runs }) => {
      const incremental: Incremental = { by: 'watermark', column: 'at', key: ['id'], lookBack };
      let state: Advance = { mark: null, memory: null };
      const [all, loaded]: [string[], unknown[]] = [[`0,${spell(0, 0)}`], []];
      let newest = 0;
      for (const { rows, drop } of runs) {
        const first = drop && state.mark && rows.length > 0 ? all.length : 0;
        const seconds = rows.map(([step]) => newest + Math.max(step, -lookBack));
        seconds.forEach((second, at) => all.push(`${all.length},${spell(second, rows[at]![1])}`));
        newest = Math.max(newest, ...seconds);
        const relation = await workshop.relationOf('a.csv', ['id,at', ...all.slice(first)].join('\n'));
        const selection = await select(
          relation,
          { incremental, extent: { by: 'watermark', ...state } },
          workshop,
        );
        loaded.push(...(await workshop.contentOf(relation)).rows.map(({ id }) => id));
        state = await selection.advance();
        expect(positionOf(state.mark!)).toBe(positionOf(time(spell(newest, 0))));
      }
      expect(loaded).toEqual([...all.keys()]);
    }),
    { seed: 3, numRuns: 8 },
  );
});
