import { describe, expect, test } from 'vitest';
import { useHeddle } from '../support/heddle.ts';
import { useFolder } from './copy-fixtures.ts';

const heddle = useHeddle({ kafka: false });
const { convert, file } = useFolder(heddle);

const CSV = 'id,amount,note\n1,9.5,a\n2,10.50,\n2,10.5,b\nbad\n';

describe.concurrent('checks', () => {
  test('those that hold are recorded, and see the good rows with their types', async () => {
    const { run, text } = await convert('in.csv', CSV, 'out.csv', {
      maxBadRows: 1,
      checks: [
        { type: 'not-null', columns: ['ID'] },
        { type: 'unique', columns: ['id', 'note'] },
        { type: 'min-rows', rows: 3 },
        { type: 'sql', name: 'total', sql: 'SELECT sum(amount) = 30.5 FROM rows;' },
      ],
    });
    expect(text()).toBe(CSV.replace('bad\n', ''));
    expect(
      Object.entries(run.validation)
        .map(([name, { passed }]) => (passed ? name : 'failed'))
        .toSorted((a, b) => a.localeCompare(b)),
    ).toEqual(['max-bad-rows', 'min-rows', 'not-null(ID)', 'row-count', 'total', 'unique(id, note)']);
  });

  test('each that fails is recorded, nothing is written, and there is no retry', async () => {
    const { run, target } = await convert('in.csv', CSV, 'out.csv', {
      attempts: 3,
      checks: [
        { type: 'not-null', columns: ['note'] },
        { type: 'unique', columns: ['amount'] },
        { type: 'sql', sql: 'SELECT max(amount) < 10 FROM rows' },
        { type: 'sql', sql: 'SELECT id FROM rows' },
        { type: 'sql', sql: 'SELECT price > 0 FROM rows' },
      ],
    });
    expect(run).toMatchObject({
      status: 'FAILED',
      execution: { attempt: 1 },
      error: expect.stringContaining('not-null(note) failed'),
    });
    expect(run.validation).toMatchObject({
      'not-null(note)': { passed: false, detail: '1 row with NULL.' },
      'unique(amount)': { passed: false, detail: '1 row repeating an earlier one.' },
      sql: { passed: false, detail: 'It gives false.' },
      'sql 2': { passed: false, detail: 'It must give one value, but gives several.' },
      'sql 3': { passed: false, detail: expect.stringContaining('"price" not found') },
    });
    expect(target.text).toThrow(/ENOENT/);
  });

  test('too few rows are worth another attempt', async () => {
    const { run } = await convert('in.csv', 'id\n', 'out.csv', {
      attempts: 2,
      retryDelaySeconds: 0,
      checks: [{ type: 'min-rows', rows: 1 }],
    });
    expect(run).toMatchObject({
      status: 'FAILED',
      execution: { attempt: 2 },
      error: expect.stringContaining('0 good rows, and 1 needed'),
    });
  });

  test('SQL reads no other file, and changes no row or setting', async () => {
    const other = file('other.csv', 'hidden\n');
    const statements = [
      `SELECT content FROM read_text('${other.location}')`,
      'SET enable_external_access = true',
      'SELECT true; DROP VIEW rows',
    ];
    const { run } = await convert('in.csv', CSV, 'out.csv', {
      checks: statements.map((sql) => ({ type: 'sql', sql })),
    });
    expect(run.validation).toMatchObject({
      sql: { passed: false, detail: expect.stringContaining('Permission Error') },
      'sql 2': { passed: false, detail: expect.stringContaining('single SELECT') },
      'sql 3': { passed: false, detail: expect.stringContaining('single SELECT') },
    });
  });
});
