import { describe, expect, it, onTestFinished } from 'vitest';
import type { SetAsideRequest } from '../../src/contract/dead-letters/set-aside.ts';
import { SearchStore } from '../../src/features/rejected-rows/store.ts';
import { refusal, useHeddle } from '../support/heddle.ts';
import { startTcpProxy } from '../support/proxy.ts';
import { scratchDir, stack } from '../support/stack.ts';
import { createSink, recordsOf, untilStatus, worker } from './fixtures.ts';
import { openLetters, PASSWORD, range, usePayments, valueOf } from './payments.ts';

const heddle = useHeddle({ connect: true });
const payments = usePayments();

const start = (name: string, body: SetAsideRequest = {}) =>
  heddle.api.call('setAsides.start', { params: { name }, body });
const jobOf = (name: string) => heddle.api.call('jobs.get', { params: { name } });

async function ended(name: string, { id }: { id: string }) {
  const read = () => heddle.api.call('setAsides.get', { params: { name, id } });
  await expect.poll(async () => (await read()).status, { timeout: 100_000 }).not.toBe('RUNNING');
  return read();
}

describe('setting a rejected row aside', () => {
  it('finds a rejected first record among partitions that are still being written to', async () => {
    const { name, topic, write, ids } = await payments.create(heddle.api, [
      range(1, 20),
      [-21, ...range(22, 9)],
      range(31, 10),
    ]);
    await untilStatus(heddle.api, name, 'FAILED');
    const search = await start(name);
    expect((await refusal(start(name))).detail).toContain('already looking');
    let next = 41;
    await expect
      .poll(
        async () => {
          await write([[next++], [], [next++]]);
          return (await heddle.api.call('setAsides.list', { params: { name } })).items[0]?.status;
        },
        { interval: 250, timeout: 100_000 },
      )
      .not.toBe('RUNNING');

    const { status, error, rows } = await ended(name, search);
    expect({ status, error }).toEqual({ status: 'SUCCEEDED', error: null });
    expect(rows).toMatchObject([
      { topic, partition: 1, offset: 0, reason: expect.stringContaining('"positive"') },
    ]);
    await expect.poll(ids).toEqual(range(1, next - 1).filter((id) => id !== 21));
    const letter = await heddle.api.call('deadLetters.get', { params: { name, id: rows[0]!.id } });
    expect(letter).toMatchObject({ stage: 'TASK_PUT', value: { payload: { amount: -21 } }, headers: {} });
    await expect
      .poll(() => jobOf(name))
      .toMatchObject({ status: 'RUNNING', notice: null, rows: next - 2, rowsBad: 1 });
    expect(await worker().names()).not.toContain(`heddle-probe-${name}`);
    expect(JSON.stringify([letter, heddle.logs])).not.toContain(PASSWORD);
  });

  it('does not blame a committed row for the refusal of an aborted one', async () => {
    const { name, topic, ids } = await payments.create(heddle.api, [[]]);
    const transactions = [[-1, 'abort'], [2], [-3], [4], [-5, 'abort']];
    await payments.kafka.transactions(
      topic,
      transactions.map((entries) => entries.map((entry) => String(valueOf(entry)))),
    );
    await untilStatus(heddle.api, name, 'FAILED');
    expect(await ended(name, await start(name, { maxRows: 5 }))).toMatchObject({
      status: 'SUCCEEDED',
      rows: [{ offset: 5 }],
    });
    expect(await ids()).toEqual([2, 4]);
    const group = `connect-${name}`;
    expect((await payments.kafka.cluster.committedOffsets([group])).get(group)!.offsets).toMatchObject([
      { offset: 12 },
    ]);
  });

  it('tells the rejected rows from an unreadable record just before them, and stops at maxBadRows', async () => {
    const tooLong = { id: 6, amount: 6, note: 'far too long' };
    const { name, params, ids, deadLetterTopic } = await payments.create(
      heddle.api,
      [[1, 2, 'not json', -4, 5, tooLong, 7, -8]],
      {
        jobConfig: { setAsideRejectedRows: true, maxBadRows: 3 },
      },
    );
    await expect
      .poll(() => jobOf(name), { timeout: 100_000 })
      .toMatchObject({ desiredState: 'PAUSED', notice: expect.stringContaining('open dead letters (3)') });
    expect(await openLetters(heddle.api, name)).toEqual(['0:2', '0:3', '0:5']);
    const { items } = await heddle.api.call('deadLetters.causes', { params });
    expect(items.map(({ stage }) => String(stage)).sort()).toEqual([
      'TASK_PUT',
      'TASK_PUT',
      'VALUE_CONVERTER',
    ]);

    await heddle.api.call('deadLetters.dismiss', { params, body: { all: true } });
    await heddle.api.call('jobs.resume', { params });
    await expect.poll(() => openLetters(heddle.api, name)).toEqual(['0:7']);
    await expect.poll(ids).toEqual([1, 2, 5, 7]);
    await expect.poll(() => jobOf(name)).toMatchObject({ status: 'RUNNING', rows: 4, rowsBad: 4 });
    // The unreadable record was in the batch that failed, so it reached the dead-letter topic more than once.
    expect((await recordsOf(payments.kafka, deadLetterTopic)).length).toBeGreaterThan(4);
  });

  it('skips nothing when the database is down, the table is missing or a permission is lost', async () => {
    const proxy = await startTcpProxy(stack().postgres.port);
    onTestFinished(() => proxy.close());
    const { name, params, table, ids, deadLetterTopic } = await payments.create(heddle.api, [[-1, 2]], {
      port: proxy.port,
      config: { 'connection.pool.timeout': 1 },
    });
    const faults = [
      {
        says: /permission denied/,
        on: `REVOKE INSERT ON ${table} FROM ${payments.role}`,
        off: `GRANT INSERT ON ${table} TO ${payments.role}`,
      },
      {
        says: /table|relation/i,
        on: `ALTER TABLE ${table} RENAME TO gone`,
        off: `ALTER TABLE gone RENAME TO ${table}`,
      },
      { says: /does not start/ },
    ];
    for (const { says, on, off } of faults) {
      // Each fault begins after the row was refused, so that the search itself meets it.
      await expect.poll(async () => (await jobOf(name)).error).toContain('"positive"');
      if (on) await payments.sql(on);
      else proxy.setDown(true);
      expect(await ended(name, await start(name))).toMatchObject({
        status: 'FAILED',
        rows: [],
        error: expect.stringMatching(says),
      });

      await untilStatus(heddle.api, name, 'FAILED');
      expect((await refusal(start(name))).detail).toContain('does not show that the target refused a row');
      if (off) await payments.sql(off);
      else proxy.setDown(false);
      await heddle.api.call('jobs.restart', { params });
    }
    expect(await recordsOf(payments.kafka, deadLetterTopic)).toEqual([]);

    await expect.poll(async () => (await jobOf(name)).error).toContain('"positive"');
    await payments.sql(`ALTER TABLE ${table} DROP CONSTRAINT positive`);
    expect(await ended(name, await start(name))).toMatchObject({ status: 'SUCCEEDED', rows: [] });
    expect(await ids()).toEqual([1, 2]);
  });

  it('leaves the policy idle when the database goes down under a running sink', async () => {
    const proxy = await startTcpProxy(stack().postgres.port);
    onTestFinished(() => proxy.close());
    const { name, params, write, ids } = await payments.create(heddle.api, [[1]], {
      port: proxy.port,
      jobConfig: { setAsideRejectedRows: true, maxBadRows: 10 },
    });
    await expect.poll(ids).toEqual([1]);
    proxy.setDown(true);
    await write([[2, 3]]);
    await expect
      .poll(() => heddle.logs.some((line) => line.includes(name) && line.includes('no row is set aside')))
      .toBe(true);
    proxy.setDown(false);
    await heddle.api.call('jobs.restart', { params });
    await expect.poll(ids).toEqual([1, 2, 3]);
    expect((await heddle.api.call('setAsides.list', { params })).total).toBe(0);
  });

  it('sets aside a row that breaks a foreign key only when told to, in a sink with topics.regex', async () => {
    await payments.sql('CREATE TABLE notes (note text PRIMARY KEY)');
    const { name, ids } = await payments.create(heddle.api, [[1, { id: 2, amount: 2, note: 'late' }]], {
      rules: 'REFERENCES notes',
      byPattern: true,
    });
    await untilStatus(heddle.api, name, 'FAILED');
    expect((await refusal(start(name))).detail).toContain('may only be late');
    expect((await ended(name, await start(name, { foreignKeys: true }))).rows).toMatchObject([{ offset: 1 }]);
    expect(await ids()).toEqual([1]);
  });

  it('moves past a row that was copied just before a crash, without copying it again', async () => {
    const { name, topic, ids, deadLetterTopic } = await payments.create(heddle.api, [[-1, 2]]);
    await untilStatus(heddle.api, name, 'FAILED');
    const { id: jobId, revision, desiredState, engine, connector } = await jobOf(name);
    const rows = [{ id: 'copied', topic, partition: 0, offset: 0, reason: 'Refused' }];
    await new SearchStore(heddle.db).begin({
      _id: 'cut-short',
      jobId,
      revision,
      desiredState,
      engine,
      connector,
      by: 'someone',
      maxRows: 1,
      foreignKeys: false,
      status: 'RUNNING',
      progress: '',
      startDate: new Date(),
      endDate: null,
      rows,
      error: null,
      mayHaveProbe: true,
    });
    expect(await ended(name, { id: 'cut-short' })).toMatchObject({ status: 'SUCCEEDED', rows });
    await expect.poll(ids).toEqual([2]);
    expect(await recordsOf(payments.kafka, deadLetterTopic)).toEqual([]);
  });

  it('gives up and deletes its probe when someone stops the job', async () => {
    const { name, params } = await payments.create(heddle.api, [range(-20, 20)]);
    await untilStatus(heddle.api, name, 'FAILED');
    const search = await start(name, { maxRows: 20 });
    await expect.poll(() => worker().names()).toContain(`heddle-probe-${name}`);
    await heddle.api.call('jobs.stop', { params });
    expect(await ended(name, search)).toMatchObject({
      status: 'FAILED',
      error: 'The job was paused or stopped.',
    });
    expect(await worker().names()).not.toContain(`heddle-probe-${name}`);
  });

  it('refuses a sink that it cannot run one record at a time', async () => {
    const config = {
      'connector.class': 'FileStreamSink',
      topics: await payments.kafka.topic(),
      file: `${scratchDir()}/out`,
    };
    const { name } = await createSink(heddle.api, payments.kafka, config);
    expect(await refusal(start(name))).toMatchObject({
      status: 409,
      detail: expect.stringContaining('one record at a time'),
    });
  });
});
