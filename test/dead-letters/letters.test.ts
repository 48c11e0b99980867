import { describe, expect, it } from 'vitest';
import { letterFor } from '../../src/features/rejected-rows/letter.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { refusal, useHeddle } from '../support/heddle.ts';
import { scratchDir } from '../support/stack.ts';
import { fileSink, record } from './file-sink.ts';
import { createSink, recordsOf } from './fixtures.ts';

const heddle = useHeddle({ connect: true });
const kafka = useKafka();

describe('listing dead letters', () => {
  it('shows each with its origin and reason, grouped by cause, and lets them be dismissed', async () => {
    const headers = [{ key: 'trace', value: Buffer.from('abc') }];
    const records = [
      record('a', '{"ok":1}'),
      record('b', 'oops', { headers }),
      record('c', '{"cut":'),
      record('d', 'wrong', { partition: 1 }),
    ];
    const { params, topic, letters, list, deadLetterTopic } = await fileSink(heddle.api, kafka, records, 3);
    expect(letters).toMatchObject([
      { topic, partition: 0, offset: 1, key: 'b', value: 'oops', stage: 'VALUE_CONVERTER', status: 'OPEN' },
      { partition: 0, offset: 2 },
      { partition: 1, offset: 0 },
    ]);
    expect(letters[0]!.reason).toMatch(/^JsonParseException: Unrecognized token 'oops'/);
    expect(letters[0]!.headers).toEqual({ trace: 'abc' });
    expect(
      (await heddle.api.call('deadLetters.get', { params: { ...params, id: letters[0]!.id } })).trace,
    ).toContain('\tat ');
    expect(await list({ q: "'WRONG'" })).toMatchObject({ total: 1, deadLetterTopic, unread: 0 });
    expect((await list({ offset: 1, limit: 1 })).items).toEqual([letters[1]]);

    const causes = await heddle.api.call('deadLetters.causes', { params });
    expect(causes.items.map(({ count }) => count)).toEqual([2, 1]);
    const body = { all: true, cause: causes.items[0]!.id };
    const dismiss = async (dryRun: boolean) =>
      (await heddle.api.call('deadLetters.dismiss', { params, body: { ...body, dryRun } })).dismissed;
    expect([await dismiss(true), await dismiss(false), await dismiss(false)]).toEqual([2, 2, 0]);
    expect((await list()).items).toEqual([letters[1]]);
    expect((await list({ status: ['DISMISSED'] })).items.map(({ key }) => key)).toEqual(['b', 'd']);
  });

  it('lists once a record that reached the dead-letter topic twice, until retention takes both', async () => {
    const { params, deadLetterTopic, list, letters } = await fileSink(
      heddle.api,
      kafka,
      [record('a', 'oops')],
      1,
    );
    await heddle.api.call('jobs.changeOffsets', { params, body: { reset: true } });
    await expect.poll(() => recordsOf(kafka, deadLetterTopic)).toHaveLength(2);
    expect((await list()).items).toEqual(letters);
    expect((await heddle.api.call('deadLetters.causes', { params })).items).toMatchObject([{ count: 1 }]);

    await kafka.trim(deadLetterTopic, 1);
    expect((await list()).items).toEqual(letters);
    await kafka.trim(deadLetterTopic, 2);
    expect(await list()).toMatchObject({ items: [], total: 0 });
  });

  it("leaves out another connector's letters in a shared topic, and needs a target for those without an origin", async () => {
    const first = await fileSink(heddle.api, kafka, [record('a', 'oops')], 1);
    const shared = {
      'errors.deadletterqueue.topic.name': first.deadLetterTopic,
      'errors.deadletterqueue.context.headers.enable': false,
    };
    const { letters, replay } = await fileSink(heddle.api, kafka, [record('b', 'wrong')], 1, shared);
    expect(letters).toMatchObject([
      { topic: null, offset: null, key: 'b', reason: expect.stringContaining('context.headers') },
    ]);
    expect((await refusal(replay({ all: true }))).errors).toMatchObject([{ path: '/to' }]);
    const to = await kafka.topic();
    expect((await replay({ all: true, to })).replayed).toBe(1);
  });

  it('cuts large letters to their share of a page, and says so', async () => {
    const { name, params, topic, deadLetterTopic, list } = await fileSink(heddle.api, kafka, [], 0);
    await kafka.topic({ topic: deadLetterTopic });
    const large = Buffer.alloc(100_000, 'x');
    const headers = [
      { key: 'large', value: large },
      { key: 'small', value: Buffer.from('kept') },
    ];
    const letters = Array.from({ length: 500 }, (_, offset) =>
      letterFor(
        {
          key: null,
          offset,
          timestamp: -1,
          ...(offset === 0 ? { value: large, headers } : { value: null, headers: [] }),
        },
        { topic, partition: 0 },
        { connector: name, trace: 'Refused' },
      ),
    );
    await kafka.cluster.produce(deadLetterTopic, letters);
    await expect.poll(() => list({ limit: 1 })).toMatchObject({ total: 500, unread: 0 });

    const { items } = await list({ limit: 1000 });
    expect(items).toHaveLength(500);
    expect(items.filter(({ headersTruncated }) => headersTruncated)).toEqual([items[0]]);
    expect(items[0]).toMatchObject({
      value: 'x'.repeat(8388),
      valueInfo: { truncated: true, size: 100_000 },
    });
    expect(items[0]!.headers).toEqual({ small: 'kept' });
    const whole = await heddle.api.call('deadLetters.get', { params: { ...params, id: items[0]!.id } });
    expect(whole).toMatchObject({ value: String(large), headers: { large: String(large) } });
  });

  it('is empty for a job without a dead-letter topic', async () => {
    const config = {
      'connector.class': 'FileStreamSource',
      topic: kafka.name(),
      file: `${scratchDir()}/none`,
    };
    const { params } = await createSink(heddle.api, kafka, config);
    expect(await heddle.api.call('deadLetters.list', { params })).toEqual({
      items: [],
      total: 0,
      deadLetterTopic: null,
      unread: 0,
    });
    expect((await heddle.api.call('deadLetters.replay', { params, body: { all: true } })).replayed).toBe(0);
    expect((await refusal(heddle.api.call('deadLetters.list', { params: { name: 'nobody' } }))).status).toBe(
      404,
    );
  });
});
