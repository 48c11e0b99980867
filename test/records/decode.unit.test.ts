import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MASK } from '../../src/contract/fields.ts';
import { PLAIN_FORMATS, type PlainFormat } from '../../src/contract/schemas/payload.ts';
import { decodeContent, shorten, timestampOf } from '../../src/features/records/decode.ts';
import { encodePlain } from '../../src/features/records/encode.ts';

const decode = (value: Buffer | string, valueFormat?: PlainFormat) =>
  decodeContent({ key: null, value: Buffer.from(value), headers: [] }, null, { valueFormat });

describe('decoding without a schema', () => {
  it.each([
    ['{"a":1}', 'json', { a: 1 }, null],
    ['\uFEFF{"a":1}\r\n', 'json', { a: 1 }, null],
    ['00501', 'text', '00501', null],
    ['42', 'text', '42', null],
    ['', 'text', '', null],
    ['订单 🧵', 'text', '订单 🧵', null],
    ['[INFO] started', 'text', '[INFO] started', null],
    ['{"a":', 'text', '{"a":', expect.stringContaining('cannot be read as JSON')],
    ['\x00\x01\x02', 'bytes', 'AAEC', expect.stringContaining('not text')],
    ['\x00\x00\x00\x00\x07x', 'bytes', 'AAAAAAd4', expect.stringContaining('has no registry')],
  ])('reads %j as %s', async (text, format, value, problem) => {
    expect(await decode(text)).toMatchObject({ value, valueInfo: { format, problem } });
  });

  it('shows JSON that is nested without end as text', async () => {
    const deep = `{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
    expect((await decode(deep)).valueInfo).toMatchObject({
      format: 'text',
      problem: expect.stringContaining('nested'),
    });
  });

  it('gives plain JSON for any bytes in any format, and loses none that are not JSON', async () => {
    const bytes = fc
      .oneof(fc.uint8Array({ maxLength: 9 }), fc.string({ unit: 'binary' }))
      .map((data) => Buffer.from(data));
    await fc.assert(
      fc.asyncProperty(bytes, fc.constantFrom(undefined, ...PLAIN_FORMATS), async (raw, asked) => {
        const { value, valueInfo } = JSON.parse(JSON.stringify(await decode(raw, asked)));
        if (valueInfo.format !== 'json') expect(encodePlain({ value }, valueInfo.format)).toEqual(raw);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('lists repeated headers, and keeps null and binary ones', async () => {
    const headers = [
      { key: 'hop', value: Buffer.from('a') },
      { key: 'hop', value: Buffer.from('b') },
      { key: 'none', value: null },
      { key: '__proto__', value: Buffer.from([0xff]) },
    ];
    expect(JSON.stringify((await decodeContent({ key: null, value: null, headers }, null)).headers)).toBe(
      '{"hop":["a","b"],"none":null,"__proto__":{"base64":"/w=="}}',
    );
  });

  it.each([
    ['task-sink-0', { properties: { 'task.class': 'T', token: 'secret' } }, false],
    ['status-task-sink-0', { state: 'FAILED', trace: 'password=secret', worker_id: 'w' }, false],
    ['session-key', { key: 'secret', algorithm: 'HmacSHA256', 'creation-timestamp': 1 }, false],
    ['task-7', { properties: { title: 'secret santa' } }, true],
  ])("masks the record %s only if it is Connect's own", async (key, json, shown) => {
    const raw = { key: Buffer.from(key), value: Buffer.from(JSON.stringify(json)), headers: [] };
    expect(JSON.stringify(await decodeContent(raw, null)).includes('secret')).toBe(shown);
  });

  it("masks every copy of a dead letter's message and trace, and keeps its origin", async () => {
    const headers = ['exception.message', 'exception.stacktrace', 'exception.stacktrace', 'topic'].map(
      (name) => ({
        key: `__connect.errors.${name}`,
        value: Buffer.from(name === 'topic' ? 'orders' : 'Login failed with hunter2'),
      }),
    );
    expect((await decodeContent({ key: null, value: null, headers }, null)).headers).toEqual({
      '__connect.errors.exception.message': MASK,
      '__connect.errors.exception.stacktrace': [MASK, MASK],
      '__connect.errors.topic': 'orders',
    });
  });

  it('cuts a very long value and says so', async () => {
    const { value, valueInfo } = shorten(await decode(JSON.stringify({ text: 'x'.repeat(300_000) })));
    expect(value).toHaveLength(256 * 1024);
    expect(valueInfo).toMatchObject({ format: 'json', truncated: true, size: 300_011 });
  });
});

it.each([
  [0, '1970-01-01T00:00:00.000Z'],
  [-1, null],
  [1_700_000_000_000_000, null],
])('shows the timestamp %d as %s', (timestamp, shown) => {
  expect(timestampOf({ timestamp })).toBe(shown);
});
