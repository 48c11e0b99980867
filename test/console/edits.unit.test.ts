import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readConfig } from '../../src/console/job-editor/config-keys.ts';
import { formatBytes, formatDuration, formatRate } from '../../src/console/shared/format.ts';
import { changesBetween, parseJson, replayEdits } from '../../src/console/shared/forms/edits.ts';

const seeded = { seed: 7, numRuns: 300 };
const config = fc.dictionary(
  fc.constantFrom('a.b', 'a/b', '$c', 'constructor', 'd'),
  fc.constantFrom('', 'x', 'y', null),
);

test("replayed edits keep my value of each key that I changed, and the other writer's of the rest", () => {
  fc.assert(
    fc.property(config, config, config, (base, mine, theirs) => {
      const [was, own, other, merged] = [base, mine, theirs, replayEdits(base, mine, theirs)].map(
        (one) => new Map(Object.entries(one)),
      );
      for (const key of [base, mine, theirs].flatMap(Object.keys)) {
        expect(merged!.get(key)).toBe((was!.get(key) === own!.get(key) ? other : own)!.get(key));
      }
    }),
    seeded,
  );
});

test('changes are listed by key, whatever the key holds', () => {
  expect(
    changesBetween({ config: { 'a/b': '1', gone: '' } }, { config: { 'a/b': '2', constructor: null } }),
  ).toEqual([
    { op: 'replace', path: '/config/a~1b', from: '1', to: '2' },
    { op: 'remove', path: '/config/gone', from: '' },
    { op: 'add', path: '/config/constructor', to: null },
  ]);
});

test('a number in pasted JSON reaches the engine with the digits that were typed', () => {
  fc.assert(
    fc.property(fc.bigInt(), fc.constantFrom('', '.0', '.10', 'e3'), (whole, tail) => {
      expect(String(readConfig(parseJson(`{"n": ${whole}${tail}}`)).n)).toBe(`${whole}${tail}`);
    }),
    seeded,
  );
});

test("pasted JSON may be in Connect's shape or start with a byte-order mark, but not repeat or nest a key", () => {
  expect(readConfig(parseJson('\uFEFF{"name": "x",\r\n"config": {"topics": "a"}}'))).toEqual({ topics: 'a' });
  expect(() => parseJson('{"topics": "a", "topics": "b"}')).toThrow(/Duplicate key 'topics'/);
  expect(() => readConfig({ topics: ['a'] })).toThrow('“topics”');
});

test('small and borderline figures are not rounded into something misleading', () => {
  expect([0, 0.004, 99.96, 12_345.6].map(formatRate)).toEqual(['0/s', '0.004/s', '100/s', '12,346/s']);
  expect([999, 999_600, 1.4e9].map(formatBytes)).toEqual(['999 B', '1 MB', '1.4 GB']);
  expect([0.2, 59.7, 3605, 90_061].map((seconds) => formatDuration(seconds))).toEqual([
    '0 s',
    '1 min',
    '1 h',
    '1 d 1 h',
  ]);
});
