import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { KafkaCluster, KafkaError } from '../../src/adapters/kafka/index.ts';
import type { ReplayRequest } from '../../src/contract/dead-letters/replay.ts';
import { intentOf } from '../../src/features/dead-letters/delivery.ts';
import { ReplayStore } from '../../src/features/dead-letters/replay-store.ts';
import { letterFor } from '../../src/features/rejected-rows/letter.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { fileSink, record } from './file-sink.ts';
import { openTransaction, recordsOf } from './fixtures.ts';

const heddle = useHeddle({ connect: true, registry: true });
const kafka = useKafka();

describe('replaying dead letters', () => {
  it('writes a mended value with the same key, headers and partition, once, and records it', async () => {
    const headers = ['x', 'y'].map((text) => ({ key: 'hop', value: Buffer.from(text) }));
    const { params, topic, letters, list, replay, written } = await fileSink(
      heddle.api,
      kafka,
      [record('b', 'oops', { headers, partition: 1 })],
      1,
    );
    const { id } = letters[0]!;
    const body = { items: [{ id, value: { mended: true } }] };
    expect(await replay({ ...body, dryRun: true })).toMatchObject({ id: null, replayed: 1, conflicts: [] });
    expect(await recordsOf(kafka, topic, 1)).toHaveLength(1);

    const results = await Promise.all([replay(body), replay(body), replay({ ...body, force: true })]);
    const done = results.find(({ replayed }) => replayed === 1)!;
    expect(results.map(({ skipped }) => skipped).sort((a, b) => a - b)).toEqual([0, 1, 1]);
    expect(done.items).toEqual([{ id, topic, partition: 1, offset: 1, mended: true }]);
    expect((await recordsOf(kafka, topic, 1)).slice(1)).toMatchObject([
      { key: Buffer.from('b'), value: Buffer.from('{"mended":true}'), headers },
    ]);
    await expect.poll(written).toBe('{mended=true}\n');
    expect((await replay({ all: true })).replayed).toBe(0);
    expect((await list({ status: ['REPLAYED'] })).items).toMatchObject([{ id, replayId: done.id }]);
    expect((await heddle.api.call('deadLetters.replays', { params })).items).toMatchObject([
      { id: done.id, status: 'SUCCEEDED', topics: [topic], replayed: 1, mended: 1, forced: false },
    ]);
  });

  it('refuses when a newer record has the same key or another group reads the topic, unless forced', async () => {
    const later = { partition: 1, timestamp: Date.now() + 1000 };
    const records = [
      record('a', 'old'),
      record('a', '{}'),
      record('b', 'one'),
      record('b', 'two'),
      record('c', 'moved'),
      record('c', '{}', later),
      record(null, 'keyless'),
      record(null, '{}'),
    ];
    const { params, topic, letters, replay } = await fileSink(heddle.api, kafka, records, 5);
    const [a, firstB, , c] = letters.map(({ id }) => id);
    const conflicts = async (body: ReplayRequest) =>
      (await replay({ ...body, dryRun: true })).conflicts.map(({ kind, id }) => [kind, id]);
    expect(await conflicts({ all: true })).toEqual([
      ['newer-record', a],
      ['newer-record', c],
    ]);
    expect(await conflicts({ items: [{ id: firstB! }] })).toEqual([['newer-record', firstB]]);
    expect(await refusal(replay({ items: [{ id: a! }] }))).toMatchObject({
      status: 409,
      errors: [{ path: '/items/0' }],
    });

    const keyless = { items: [{ id: letters[4]!.id }] };
    expect(await conflicts(keyless)).toEqual([]);
    const [live, idle] = [unique('live'), unique('idle')];
    await kafka.consume(live, topic, { paused: true });
    await kafka.commit(idle, topic, [1]);
    expect((await refusal(replay(keyless))).detail).toContain(`also read by ${idle}, ${live}`);
    expect(await recordsOf(kafka, topic)).toHaveLength(7);

    expect(await conflicts({ all: true, to: await kafka.topic() })).toEqual([]);
    expect((await replay({ all: true, force: true })).replayed).toBe(5);
    expect((await recordsOf(kafka, topic)).slice(7).map(({ value }) => String(value))).toEqual([
      'old',
      'one',
      'two',
      'moved',
      'keyless',
    ]);
    expect((await heddle.api.call('deadLetters.replays', { params })).items).toMatchObject([
      { forced: true },
    ]);
  });

  it("checks a mended value against the topic's schema, and writes nothing for a bad request", async () => {
    const { topic, letters, replay, deadLetterTopic } = await fileSink(
      heddle.api,
      kafka,
      [record('a', 'oops'), record('b', 'wrong')],
      2,
    );
    const [first, second] = letters.map(({ id }) => ({ id })) as [{ id: string }, { id: string }];
    const to = kafka.name();
    const schema = JSON.stringify({ type: 'record', name: 'Row', fields: [{ name: 'id', type: 'long' }] });
    await heddle.api.call('topics.create', {
      body: { topic: to, partitions: 1, schema: { type: 'AVRO', schema } },
    });
    const refused: [ReplayRequest, string][] = [
      [{}, '/items'],
      [{ all: true, items: [first] }, '/all'],
      [{ items: [first, first] }, '/items/1/id'],
      [{ items: [first, { id: 'unknown' }] }, '/items/1/id'],
      [{ items: [{ ...first, value: 1, valueText: '1' }] }, '/items/0/valueText'],
      [{ all: true, to: unique('missing') }, '/to'],
      [{ all: true, to: deadLetterTopic }, '/to'],
      [{ all: true, to: '__consumer_offsets' }, '/to'],
      [{ items: [first, { ...second, value: { id: 'x' } }], to }, '/items/1/value/id'],
    ];
    for (const [body, path] of refused)
      expect(await refusal(replay(body))).toMatchObject({ status: 422, errors: [{ path }] });
    expect([(await recordsOf(kafka, topic)).length, (await recordsOf(kafka, to)).length]).toEqual([2, 0]);

    await replay({ items: [{ ...first, valueText: '{"id": 1152921504606846977}' }], to });
    expect((await heddle.api.call('records.list', { params: { topic: to } })).items).toMatchObject([
      { key: 'a', value: { id: '1152921504606846977' } },
    ]);
  });

  it('keeps what a failed replay wrote, and leaves the rest open', async () => {
    const { params, list, replay } = await fileSink(
      heddle.api,
      kafka,
      [record('a', 'x'.repeat(200_000)), record('b', 'y'.repeat(400_000))],
      2,
    );
    const to = await kafka.topic({ settings: { 'max.message.bytes': '300000' } });
    expect((await refusal(replay({ all: true, to }))).status).toBe(422);
    expect((await heddle.api.call('deadLetters.replays', { params })).items).toMatchObject([
      { status: 'FAILED', replayed: 1 },
    ]);
    expect((await list()).items.map(({ key }) => key)).toEqual(['b']);
  });

  it('does not repeat what a server wrote just before it died, even behind an open transaction', async () => {
    const records = [record('a', 'oops'), record('b', 'wrong')];
    const { params, letters, replay } = await fileSink(heddle.api, kafka, records, 2);
    const to = await kafka.topic();
    const { id: jobId } = await heddle.api.call('jobs.get', { params });
    const { shelf } = (await heddle.db.collection('dead_letters').findOne({ id: letters[0]!.id }))!;
    const intent = await intentOf(
      kafka.cluster,
      records.map((item, index) => ({ id: letters[index]!.id, topic: to, record: item, mended: false })),
    );
    const transaction = await openTransaction(to);
    await kafka.cluster.produce(to, [records[0]!]);
    await new ReplayStore(heddle.db).begin({
      _id: 'cut-short',
      jobId,
      date: new Date(),
      by: 'someone',
      status: 'RUNNING',
      topics: [to],
      replayed: 0,
      mended: 0,
      forced: false,
      error: null,
      intent: {
        system: 'default',
        shelf,
        ...intent,
        interruption: { error: 'It died.', quietDate: new Date(0) },
      },
    });
    expect((await refusal(replay({ all: true, to }))).detail).toContain('a transaction is open');
    expect((await heddle.api.call('deadLetters.replays', { params })).items).toMatchObject([
      { status: 'RUNNING' },
    ]);

    await transaction.abort();
    await expect.poll(() => recordsOf(kafka, to)).toHaveLength(1);
    const next = await openTransaction(to);
    expect((await replay({ all: true, to })).replayed).toBe(1);
    await next.abort();
    await expect
      .poll(async () => (await recordsOf(kafka, to)).map(({ key }) => String(key)))
      .toEqual(['a', 'b']);
    expect((await heddle.api.call('deadLetters.replays', { params })).items[1]).toMatchObject({
      id: 'cut-short',
      status: 'FAILED',
      replayed: 1,
    });
  });

  it('does not repeat a write that timed out and then took effect', async () => {
    const { params, replay } = await fileSink(heddle.api, kafka, [record('a', 'oops')], 1);
    const to = await kafka.topic();
    const statuses = async () =>
      (await heddle.api.call('deadLetters.replays', { params })).items.map(({ status }) => status);
    // It takes a cluster with a slow replica to get this answer from Kafka.
    const produce = vi
      .spyOn(KafkaCluster.prototype, 'produce')
      .mockRejectedValueOnce(new KafkaError('The request timed out.', 'REQUEST_TIMED_OUT'));
    onTestFinished(() => produce.mockRestore());
    expect((await refusal(replay({ all: true, to }))).status).toBe(503);
    expect((await refusal(replay({ all: true, to }))).status).toBe(409);
    expect(await statuses()).toEqual(['RUNNING']);

    await kafka.cluster.produce(...produce.mock.calls[0]!);
    expect((await replay({ all: true, to })).replayed).toBe(0);
    expect(await statuses()).toEqual(['SUCCEEDED']);
  });

  it('cannot rule out a newer record behind an open transaction', async () => {
    const { topic, replay } = await fileSink(heddle.api, kafka, [record('a', 'oops')], 1);
    const conflicts = async () =>
      (await replay({ all: true, dryRun: true })).conflicts.map(({ kind }) => kind);
    const transaction = await openTransaction(topic);
    await kafka.cluster.produce(topic, [record('a', '{}')]);
    expect(await conflicts()).toEqual(['unchecked']);
    await transaction.abort();
    await expect.poll(conflicts).toEqual(['newer-record']);
  });

  it('replays more than one request takes in several', async () => {
    const records = Array.from({ length: 5200 }, (_, index) => record(`key ${index}`, 'oops'));
    const { name, topic, deadLetterTopic, list, replay } = await fileSink(heddle.api, kafka, [], 0);
    await kafka.topic({ topic: deadLetterTopic });
    // Connect itself would take much longer to write these, each with its stack trace.
    const letters = records.map(({ key, value }, offset) =>
      letterFor(
        { key, value, offset, timestamp: -1, headers: [] },
        { topic, partition: 0 },
        { connector: name, trace: 'Refused' },
      ),
    );
    for (let at = 0; at < letters.length; at += 1300)
      await kafka.cluster.produce(deadLetterTopic, letters.slice(at, at + 1300));
    await expect.poll(() => list({ limit: 1 })).toMatchObject({ total: 5200, unread: 0 });
    const to = await kafka.topic();
    expect(await replay({ all: true, to })).toMatchObject({ replayed: 5000, remaining: 200 });
    expect(await replay({ all: true, to })).toMatchObject({ replayed: 200, remaining: 0 });
    expect((await recordsOf(kafka, to)).map(({ key }) => String(key))).toEqual(
      records.map(({ key }) => String(key)),
    );
  });
});
