import { existsSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { useHeddle } from '../support/heddle.ts';
import { badRowsOf, useFolder } from './copy-fixtures.ts';
import { runTask } from './fixtures.ts';

const heddle = useHeddle({ kafka: false });
const { file, convert } = useFolder(heddle);

const CSV = `id,amount,zip,note,paid,day
1,1884518522.1684267241,00501,"",true,2024-02-29
2,-0.1234567891,10115,,false,
3,,,"=1+1, ""Zoë""
€",,1999-12-31
`;

describe.concurrent('formats', () => {
  test.for(['rows.csv', 'rows.json', 'rows.jsonl', 'rows.parquet', 'rows.xlsx', 'rows.jsonl.gz'])(
    'a long decimal, a postal code, NULL and the empty text come back unchanged from %s',
    async (name) => {
      const there = await convert('in.csv', CSV, name);
      const back = await convert(name, there.bytes(), 'out.csv');
      expect(back.text()).toBe(CSV);
      expect(back.run).toMatchObject({ rows: 3, rowsBad: 0, execution: { rowsRead: 3 } });
      expect(back.run.validation).toEqual({
        'row-count': { passed: true, detail: 'Read 3 rows: 3 written, 0 rejected, 0 left out.' },
      });
    },
  );

  test('JSON gets numbers as numbers, and a byte-order mark is no part of the first name', async () => {
    const { text } = await convert('in.csv', `\ufeff${CSV}`, 'out.jsonl');
    expect(text().split('\n')[0]).toBe(
      '{"id":1,"amount":1884518522.1684267241,"zip":"00501","note":"","paid":true,"day":"2024-02-29"}',
    );
  });

  test('several files are read as one, whatever their order of columns, and bad rows name their file', async () => {
    const first = file('a.csv.gz', gzipSync('id,name\n1,Ann\n'));
    file('b [2].csv', 'Name;ID\r\nBo;2\r\nCy;3;more\r\n', first.end.path);
    const target = file('out.csv');
    const { run } = await runTask(heddle, {
      source: { ...first.end, fileName: '*', format: 'csv' },
      target: { ...target.end, delimiter: '\\t' },
    });
    expect(target.text()).toBe('id\tname\n1\tAnn\n2\tBo\n');
    expect(await badRowsOf(heddle, run)).toEqual([
      {
        file: expect.stringContaining('b [2].csv'),
        line: 3,
        column: null,
        reason: 'It has 3 fields instead of 2.',
        text: 'Cy;3;more',
      },
    ]);
  });

  test('binary files are copied byte for byte, and have no rows', async () => {
    const content = Buffer.from([0, 255, 13, 10, 26]);
    const binary = { format: 'binary' } as const;
    const { run, bytes } = await convert('in.bin', content, 'out.bin', { source: binary, target: binary });
    expect(bytes()).toEqual(content);
    expect(run).toMatchObject({
      rows: null,
      validation: { 'file-count': { detail: 'Copied 1 file of 5 bytes in all.' } },
    });
  });

  test('a file that is not Parquet is refused by name, for good', async () => {
    const { run, target } = await convert('in.parquet', CSV, 'out.csv', { attempts: 3 });
    expect(run).toMatchObject({ status: 'FAILED', error: expect.stringMatching(/as Parquet.*in\.parquet/) });
    expect(existsSync(target.location)).toBe(false);
  });
});
