import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/platform/mongo.ts';
import { spawnHeddle } from '../support/heddle-process.ts';
import { heddleSettings } from '../support/heddle.ts';
import { worker } from './fixtures.ts';
import { openLetters, range, usePayments } from './payments.ts';

const payments = usePayments();
const PATIENT = { timeout: 150_000, interval: 250 };

it(
  'delivers every good row and sets aside only the bad ones, although Heddle is killed half way',
  { timeout: 300_000 },
  async () => {
    const settings = heddleSettings({ connect: true });
    onTestFinished(async () => {
      const db = openDatabase(settings.HEDDLE_MONGO_URL!);
      await db.dropDatabase();
      await db.client.close();
    });
    // The first record of a partition, two in a row, and the last record of a partition.
    const bad = [1, 120, 121, 300];
    const partitions = [1, 101, 201].map((from) =>
      range(from, 100).map((id) => (bad.includes(id) ? -id : id)),
    );
    const first = await spawnHeddle(settings);
    const { name, params, ids } = await payments.create(first.api, partitions, {
      config: { 'tasks.max': 2 },
      jobConfig: { setAsideRejectedRows: true, maxBadRows: 10 },
    });

    await expect
      .poll(async () => (await openLetters(first.api, name)).length, PATIENT)
      .toBeGreaterThanOrEqual(2);
    await first.kill('SIGKILL');
    expect(await worker().names()).toContain(`heddle-probe-${name}`);

    const { api } = await spawnHeddle(settings);
    await expect
      .poll(() => api.call('jobs.get', { params }), PATIENT)
      .toMatchObject({ status: 'RUNNING', notice: null, rows: 296, rowsBad: 4 });
    expect(await ids()).toEqual(range(1, 300).filter((id) => !bad.includes(id)));
    expect(await openLetters(api, name)).toEqual(['0:0', '1:19', '1:20', '2:99']);
    const { items } = await api.call('setAsides.list', { params });
    expect(items).toMatchObject([{ by: 'policy', status: 'SUCCEEDED', progress: '4 rows were set aside.' }]);
    expect(await worker().names()).not.toContain(`heddle-probe-${name}`);
  },
);
