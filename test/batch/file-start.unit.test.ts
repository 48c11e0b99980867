import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startOf } from '../../src/features/dataflows/file-start.ts';
import { folderWith } from '../cli/heddle-command.ts';

async function start(content: Buffer, format: 'csv' | 'jsonl', bytes: number, encoding?: string) {
  const folder = folderWith({ rows: content });
  const files = [{ path: join(folder, 'rows'), name: 'rows' }];
  const [file] = await startOf({ format, files }, folder, bytes, encoding);
  return readFileSync(file!.path);
}

test.each([
  ['csv', 'a,b\n1,2\n3,4\n', 'a,b\n1,2\n'],
  ['csv', 'a,b\r1,2\r3,4\r', 'a,b\r1,2\r'],
  ['csv', 'a,b\r\n1,22\r\n3,4\r\n', 'a,b\r\n'],
  ['csv', 'a,long,header\n1,2,3\n', 'a,long,header\n1,2,3\n'],
  ['csv', 'a\n1\n"x\ny\nz"\n', 'a\n1\n'],
  ['csv', 'a\n,"\n""\nlong"\n', 'a\n'],
  ['csv', 'a\n"\n"\n2\n3333\n', 'a\n"\n"\n2\n'],
  ['csv', 'a\n5"\n2\n3333\n', 'a\n5"\n2\n'],
  ['jsonl', '{}\n{\r"a":12345}\n', '{}\n'],
] as const)('the start of the %s %j is whole rows', async (format, content, expected) => {
  expect(String(await start(Buffer.from(content), format, 10))).toBe(expected);
});

test.each(['utf-16le', 'UTF-16', 'utf-16be'])('%s is cut between characters', async (encoding) => {
  const encode = (text: string) => {
    const bytes = Buffer.from(text, 'utf16le');
    return encoding.endsWith('be') ? bytes.swap16() : bytes;
  };
  // One of the two bytes of 上 is that of LF.
  const content = encode('\ufeffa\n😀\n上上上上\n');
  expect(await start(content, 'csv', 16, encoding)).toEqual(encode('\ufeffa\n😀\n'));
});

test('an unknown encoding is left for the reader to refuse', async () => {
  expect(String(await start(Buffer.from('a\nb\nc\n'), 'csv', 5, 'klingon'))).toBe('a\nb\n');
});
