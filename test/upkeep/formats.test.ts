import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { textsIn } from '../../src/platform/rekey.ts';
import { SecretKey } from '../../src/platform/secret-box.ts';
import { restoreBackup } from '../../src/server/backups.ts';
import { heddleSettings, startHeddle } from '../support/heddle.ts';
import { FIXTURE_KEY, FORMATS_DIR, type Recorded } from './format-fixture.ts';

const names = readdirSync(FORMATS_DIR).flatMap((file) => /^(.*)\.heddle$/.exec(file)?.[1] ?? []);

it.each(names)('opens the database that %s wrote, and finds it whole', async (name) => {
  const recorded = gunzipSync(readFileSync(join(FORMATS_DIR, `${name}.json.gz`))).toString();
  const { date, secrets, answers } = JSON.parse(recorded) as Recorded;
  const settings = heddleSettings({ kafka: false, settings: { HEDDLE_SECRET_KEY: FIXTURE_KEY } });
  expect(await restoreBackup(settings, join(FORMATS_DIR, `${name}.heddle`))).toMatchObject({ leftOut: 0 });
  const heddle = await startHeddle({ kafka: false, settings, clock: { now: () => new Date(date) } });
  onTestFinished(() => heddle.stop());
  const { api, db, url } = heddle;

  for (const [path, answer] of Object.entries(answers))
    expect
      .soft({ [path]: await (await fetch(`${url}/api/v1${path}`)).json() })
      .toMatchObject({ [path]: answer });
  const key = new SecretKey(FIXTURE_KEY);
  const stored = [...textsIn(await db.collection('resources').find().toArray())];
  const opened = stored.map(([, text]) => key.open(text)).join();
  expect(secrets.filter((secret) => !opened.includes(secret))).toEqual([]);

  const [before] = (await api.call('history.list', { query: { taskName: 'invoices' } })).items;
  if (before) {
    const step = await api.call('tasks.startStep', { params: { name: 'invoices' } });
    expect(step.deltaExportTimeStampFrom).toBe(before.execution!.window!.deltaExportTimeStampBefore);
  }
  const { changes } = await api.call('upkeep.hold');
  expect(changes).toContainEqual(expect.objectContaining({ kind: 'Engine', action: 'unknown' }));
  expect(heddle.logs.filter((line) => line.startsWith('{"level":"error"'))).toEqual([]);
});
