import { describe, expect, it } from 'vitest';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { untilInstance } from './fixtures.ts';

let time = '2019-09-24T00:00:00Z';
const heddle = useHeddle({ kafka: false, clock: { now: () => new Date(time), fine: () => time } });

const LOW_END = '0001-01-01T00:00:00.0000000Z';
const hour = (number: number) => `2020-01-01T${String(number).padStart(2, '0')}:00:00.0000000Z`;

async function external(spec: Partial<TaskSpec> = {}) {
  const { name } = await heddle.api.call('tasks.create', {
    body: { name: unique('step'), type: 'external', ...spec },
  });
  return name;
}

const start = (name: string) => heddle.api.call('tasks.startStep', { params: { name } });
const end = (name: string, id: number | null, status: 'SUCCEEDED' | 'FAILED' = 'SUCCEEDED', rows?: number) =>
  heddle.api.call('tasks.endStep', { params: { name, auditTrailId: String(id) }, body: { status, rows } });

/** Runs one step at that time, and gives its window. */
async function step(name: string, at: string, status?: 'FAILED') {
  time = at;
  const row = await start(name);
  await end(name, row.auditTrailId, status);
  return [row.deltaExportTimeStampFrom, row.deltaExportTimeStampBefore];
}

async function startBatch(name: string, at: string) {
  time = at;
  return heddle.api.call('task-groups.run', { params: { name }, body: {} });
}

async function batchOf(...specs: Partial<TaskSpec>[]) {
  const { name: group } = await heddle.api.call('task-groups.create', { body: { name: unique('batch') } });
  return [group, ...(await Promise.all(specs.map((spec) => external({ group, ...spec }))))] as [
    string,
    string,
    string,
  ];
}

describe('load windows', () => {
  it('reproduce the published example to the seventh digit', async () => {
    const counters = heddle.db.collection<{ _id: string; last: number }>('counters');
    await counters.insertMany([
      { _id: 'group', last: 3 },
      { _id: 'task', last: 8 },
      { _id: 'execution', last: 16_104 },
    ]);
    const [group, artwork, supplier] = await batchOf(
      { name: 'Source2StageArtworkInMuseum' },
      { name: 'Source2StageSupplier' },
    );
    await startBatch(group, '2019-09-24T13:54:29.6989653Z');
    await step(artwork, '2019-09-24T13:54:30Z');
    await step(supplier, '2019-09-24T13:54:31Z');

    await startBatch(group, '2019-09-24T15:49:57.8288227Z');
    time = '2019-09-24T15:49:57.8734702Z';
    await start(artwork);
    time = '2019-09-24T15:49:58.1498235Z';
    await start(supplier);

    const shared = {
      processStepType: 'DEF',
      loadBatchId: 4,
      highEndTimestamp: '9999-12-31T00:00:00.0000000Z',
      deltaExportTimeStampFrom: '2019-09-24T13:54:29.6989653Z',
      deltaExportTimeStampBefore: '2019-09-24T15:49:57.8288227Z',
      override: null,
    };
    expect((await heddle.api.call('tasks.windows')).items).toEqual([
      {
        ...shared,
        processStepId: 9,
        processStepLabel: artwork,
        auditTrailId: 16_107,
        assertionTimeFrom: '2019-09-24T15:49:57.8734702Z',
      },
      {
        ...shared,
        processStepId: 10,
        processStepLabel: supplier,
        auditTrailId: 16_108,
        assertionTimeFrom: '2019-09-24T15:49:58.1498235Z',
      },
    ]);
  });

  it('run from Low End until a step has succeeded, and preview up to High End', async () => {
    const name = await external();
    expect(await step(name, hour(1), 'FAILED')).toEqual([LOW_END, hour(1)]);
    expect(await step(name, hour(2))).toEqual([LOW_END, hour(2)]);
    expect(await heddle.api.call('tasks.window', { params: { name } })).toMatchObject({
      auditTrailId: null,
      loadBatchId: null,
      deltaExportTimeStampFrom: hour(2),
      deltaExportTimeStampBefore: '9999-12-31T00:00:00.0000000Z',
    });
    expect(await step(name, hour(3))).toEqual([hour(2), hour(3)]);
  });

  it('are read again after a failed batch, unless the step resumes by itself or has since run alone', async () => {
    const [group, ...names] = await batchOf({}, { incremental: { by: 'window', resume: 'step' } }, {}, {});
    const [merging, appending, alone, failing] = names as string[] as [string, string, string, string];
    await startBatch(group, hour(1));
    for (const name of names) await step(name, hour(2));
    await startBatch(group, hour(3));
    for (const name of names) await step(name, hour(4), name === failing ? 'FAILED' : undefined);
    expect(await step(alone, hour(5))).toEqual([hour(1), hour(5)]);

    await startBatch(group, hour(6));
    expect(await step(merging, hour(7))).toEqual([hour(1), hour(6)]);
    expect(await step(appending, hour(7))).toEqual([hour(3), hour(6)]);
    expect(await step(alone, hour(7))).toEqual([hour(5), hour(6)]);
    expect(await step(failing, hour(7))).toEqual([hour(1), hour(6)]);
    const { items } = await heddle.api.call('task-groups.runs', { params: { name: group } });
    expect(items.map(({ status, start: started }) => [status, started])).toEqual([
      ['SUCCEEDED', hour(6)],
      ['FAILED', hour(3)],
      ['SUCCEEDED', hour(1)],
    ]);
  });

  it('do not move for a step that was only marked as succeeded', async () => {
    const [group, name] = await batchOf({});
    await startBatch(group, hour(1));
    await step(name, hour(1));
    const { id: batchRun } = await startBatch(group, hour(2));
    const [waiting] = (await heddle.api.call('task-instances.list', { query: { batchRun } })).items;
    await heddle.api.call('task-instances.mark', {
      params: { id: waiting!.id },
      body: { status: 'SUCCEEDED' },
    });
    expect(await step(name, hour(3))).toEqual([hour(1), hour(3)]);
  });

  it('take an override until a run succeeds with it, and count a bounded one as no progress', async () => {
    const name = await external();
    await step(name, hour(5));
    const body = { from: '2020-01-01T02:00:00.1234567+01:00', before: hour(2) };
    await heddle.api.call('tasks.setOverride', { params: { name }, body });
    expect(await step(name, hour(6), 'FAILED')).toEqual(['2020-01-01T01:00:00.1234567Z', hour(2)]);
    expect(await step(name, hour(7))).toEqual(['2020-01-01T01:00:00.1234567Z', hour(2)]);
    expect(await step(name, hour(8))).toEqual([hour(5), hour(8)]);

    await heddle.api.call('tasks.setOverride', { params: { name }, body: { from: hour(1) } });
    expect(await step(name, hour(9))).toEqual([hour(1), hour(9)]);
    await heddle.api.call('tasks.setOverride', { params: { name }, body: { from: hour(1) } });
    await heddle.api.call('tasks.clearOverride', { params: { name } });
    expect(await step(name, hour(10))).toEqual([hour(9), hour(10)]);
    const backwards = heddle.api.call('tasks.setOverride', {
      params: { name },
      body: { from: hour(2), before: hour(1) },
    });
    expect((await refusal(backwards)).detail).toBe('before: must be later than from');
  });

  it.each([
    [{ stepType: 'ILO' }, hour(9)],
    [{ stepType: 'FUL' }, LOW_END],
    [{ stepType: 'WIL', length: '2h' }, hour(7)],
    [{ lookBack: 3600 }, hour(4)],
  ] as const)('follow %o', async (rules, from) => {
    const name = await external({ incremental: { by: 'window', ...rules } });
    await step(name, hour(5));
    expect(await step(name, hour(9))).toEqual([from, hour(9)]);
  });
});

describe('an external task', () => {
  it('has a history document for each step, one step at a time, and is never retried', async () => {
    const name = await external({ attempts: 3 });
    const first = await start(name);
    expect((await refusal(start(name))).status).toBe(409);
    expect((await end(name, first.auditTrailId, 'FAILED')).status).toBe('FAILED');
    const second = await start(name);
    const ended = await end(name, second.auditTrailId, 'SUCCEEDED', 12);
    expect(await end(name, second.auditTrailId, 'SUCCEEDED', 12)).toEqual(ended);
    expect((await refusal(end(name, second.auditTrailId, 'FAILED'))).status).toBe(409);
    expect((await refusal(end(name, 1))).status).toBe(404);

    const { items } = await heddle.api.call('history.list', { query: { taskName: name, kind: 'batch' } });
    expect(items).toMatchObject([
      { status: 'SUCCEEDED', rows: 12, rowsBad: null, execution: { window: second } },
      { status: 'FAILED', rows: null },
    ]);
    expect(await heddle.api.call('tasks.get', { params: { name } })).toMatchObject({
      rows: 12,
      rowsBad: null,
    });
  });

  it('fails a step that its tool never ends, and lets an operator cancel one', async () => {
    const [silent, canceled] = [await external({ timeoutSeconds: 1 }), await external()];
    const idOf = async (name: string) => {
      await start(name);
      return (await heddle.api.call('tasks.get', { params: { name } })).openInstance!.id;
    };
    const params = { id: await idOf(canceled) };
    expect((await heddle.api.call('task-instances.cancel', { params, body: {} })).status).toBe('CANCELED');
    expect(await untilInstance(heddle, await idOf(silent))).toMatchObject({
      status: 'FAILED',
      error: 'Its tool did not end the step in time.',
    });
    expect((await start(silent)).deltaExportTimeStampFrom).toBe(LOW_END);
  });
});
