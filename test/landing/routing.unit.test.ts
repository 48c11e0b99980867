import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { EntitySpec } from '../../src/contract/landing/entity.ts';
import { dateOf } from '../../src/features/landing/patterns.ts';
import { isPartial } from '../../src/features/landing/places.ts';
import { Router } from '../../src/features/landing/router.ts';
import { pathFreezer, withPaths } from '../../src/features/tasks/index.ts';

const NOW = new Date('2026-03-01T12:00:00Z');
const DATED = 'o_(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d)\\.csv';
const entity = (name: string, pattern: string, more: Partial<EntitySpec> = {}): EntitySpec => ({
  name,
  pattern,
  landingZone: 'inbox',
  format: 'csv',
  target: { system: 'db' },
  ...more,
});
const day = fc
  .date({ min: new Date('2020-01-01'), max: new Date('2030-01-01'), noInvalidDate: true })
  .map((date) => date.toISOString().slice(0, 10));

describe('routing', () => {
  it('matches the whole name, or the whole path if the pattern has a folder', () => {
    const router = new Router([entity('any', 'a\\.csv|b\\.csv'), entity('eu', 'eu/c\\.csv')], []);
    const paths = ['us/a.csv', 'a.csv.bak', 'xb.csv', 'eu/c.csv', 'c.csv'];
    expect(paths.map((path) => router.route(path, NOW).entity)).toEqual(['any', null, null, 'eu', null]);
  });

  it('gives each day to one of two entities that take turns', () => {
    fc.assert(
      fc.property(day, day, (last, date) => {
        const next = new Date(Date.parse(last) + 86_400_000).toISOString().slice(0, 10);
        const router = new Router(
          [entity('old', DATED, { validTo: last }), entity('new', DATED, { validFrom: next })],
          [],
        );
        expect(router.route(`o_${date}.csv`, NOW)).toMatchObject({
          entity: date <= last ? 'old' : 'new',
          date: new Date(date),
        });
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  it.for([
    { year: '2026', month: '02', day: '30' },
    { year: '26', month: '02', day: '03' },
    { year: '2026', month: 'Jan' },
    { year: '2026', month: '1', day: '1', hour: '24' },
  ])('takes %j for no date', (groups) => expect(dateOf(groups)).toBeTypeOf('string'));

  it('cuts off a pattern that takes for ever, and goes on with other files', () => {
    const router = new Router([entity('slow', '(a+)+b')], []);
    expect(router.route('a'.repeat(60), NOW).refusal).toContain('too slow');
    expect(router.route('aab', NOW).entity).toBe('slow');
  });

  it('knows the names of what is still being written', () => {
    const partial = ['a.csv.filepart', 'a.PART', '.a.csv.x1Yz', '~$a.xlsx', 'a.csv._COPYING_', '_temporary'];
    expect([...partial, 'parts.csv', 'a.tmp.csv'].filter(isPartial)).toEqual(partial);
  });
});

describe("a file's folder and name", () => {
  const file = {
    assetId: '1',
    system: 'lake',
    folderPath: 'in/a b',
    fileName: 'x&y=?{MM}.csv',
    rawFolder: 'raw/1',
  };
  const filled = (source: object, arrived = file) => {
    const task = { name: 't', type: 'copy', source: { system: 'lake', ...source } };
    return withPaths(task, pathFreezer(NOW, 'UTC', arrived)(task)).source;
  };

  it('are one value each in a URL', () => {
    expect(filled({ url: 'files/{folderPath}?name={fileName}' })?.url).toBe(
      'files/in%2Fa%20b?name=x%26y%3D%3F%7BMM%7D.csv',
    );
  });

  it('lead to the raw copy only where a task reads the file itself', () => {
    expect(filled({ path: '{folderPath}/', fileName: '{fileName}' })?.path).toBe('raw/1');
    expect(filled({ fileName: '{fileName}' }, { ...file, folderPath: '' })?.path).toBe('raw/1');
    expect(filled({ path: '{folderPath}', fileName: 'index.csv' })?.path).toBe('in/a b');
  });
});
