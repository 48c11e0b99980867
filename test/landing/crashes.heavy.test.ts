import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { createDatabase } from '../batch/database-fixtures.ts';
import { startHeddle } from '../support/heddle.ts';
import { openDatabase } from '../../src/platform/mongo.ts';
import { folderZone } from './fixtures.ts';
import { until } from '../support/until.ts';

it('loses no file and loads none twice when the server is killed at one step after another', async () => {
  const first = await startHeddle({ kafka: false });
  const { settings } = first;
  const [db, zone] = [await createDatabase('postgres', first), await folderZone(first)];
  onTestFinished(() => db.drop());
  await zone.entity({ target: { system: db.name, table: 'orders' } });
  await first.stop({ keepData: true });
  const mongo = openDatabase(settings.HEDDLE_MONGO_URL!);
  onTestFinished(() => mongo.client.close());

  zone.drop('a.csv', 'id\n1\n2\n');
  for (const step of ['planned', 'committed', 'ended']) {
    const server = spawn(process.execPath, ['test/landing/doomed-server.mjs', step], {
      env: { ...process.env, ...settings },
      stdio: 'inherit',
    });
    onTestFinished(() => void server.kill('SIGKILL'));
    expect(await once(server, 'exit')).toEqual([null, 'SIGKILL']);
    expect(existsSync(zone.landed('a.csv'))).toBe(true);
    // Saves waiting out the leases.
    await mongo.collection('leases').updateMany({}, { $set: { expires: new Date(0) } });
    await mongo.collection('task_instances').updateMany({}, { $set: { leaseUntil: new Date(0) } });
  }

  const last = await startHeddle({ kafka: false, settings });
  onTestFinished(() => last.stop());
  await until(() => expect(existsSync(zone.landed('a.csv'))).toBe(false));
  expect((await db.sql('SELECT id FROM orders ORDER BY id')).flat()).toEqual(['1', '2']);
  expect((await last.api.call('assets.list', {})).items).toMatchObject([
    { status: 'LOADED', duplicates: 0, loads: [{ rows: 2 }] },
  ]);
});
