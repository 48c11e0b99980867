import { expect, test } from 'vitest';
import { breakIfDue, earthquakeLines } from '../../src/cli/local/demo/data.ts';
import { feed } from '../../src/cli/local/demo/feed.ts';

function isJson(line: string) {
  try {
    JSON.parse(line);
    return true;
  } catch {
    return false;
  }
}

test('every earthquake is JSON unless its turn has come, whichever way it is then broken', async () => {
  const lines = await earthquakeLines();
  expect(lines).toHaveLength(1707);
  const validAt = (count: number) => lines.filter((line) => isJson(breakIfDue(line, count))).length;
  expect([1, 49, 50, 51, 100, 150].map(validAt)).toEqual([1707, 1707, 0, 1707, 0, 0]);
});

test('a feed starts over at its end, repeats a failed item, and reports an outage once', async () => {
  const stopping = new AbortController();
  const written: string[] = [];
  const failures: unknown[] = [];
  let attempts = 0;
  const write = async (item: string, count: number) => {
    if ([2, 3, 4].includes(++attempts)) throw new Error('down');
    if (written.push(`${count}${item}`) === 3) stopping.abort();
  };
  const onFailure = (error: unknown) => void failures.push(error);
  await feed({ items: ['a', 'b'], perSecond: 1000, write, onFailure }, stopping.signal);
  expect(written).toEqual(['1a', '2b', '3a']);
  expect(failures).toEqual([new Error('down')]);
});
