import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { BSON, Double, Long } from 'mongodb';
import { expect, it, onTestFinished } from 'vitest';
import { frame, MAGIC } from '../../src/platform/backup/archive.ts';
import type { Db } from '../../src/platform/mongo.ts';
import { startServer } from '../../src/server/index.ts';
import { createDatabase } from '../batch/database-fixtures.ts';
import { runAgain, runTask, untilInstance } from '../batch/fixtures.ts';
import { commandFor, folderWith, heddleCommand } from '../cli/heddle-command.ts';
import { RUNNING, untilJob, useJobs } from '../jobs/fixtures.ts';
import { heddleSettings, refusal, scratchDatabase, startHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';

const fixtures = useJobs();
const urlOf = ({ databaseName }: Db) => `${stack().mongoUrl}/${databaseName}`;
const on = (db: Db, args: string) => heddleCommand(args, { env: { HEDDLE_MONGO_URL: urlOf(db) } });

/** Every collection's options, indexes and documents, with their exact types. */
async function contentsOf(db: Db, without: string[]) {
  const listed = await db.listCollections({ name: { $not: /^system\./ } }).toArray();
  const entries = listed
    .filter(({ name }) => !without.includes(name))
    .map(async ({ name, ...info }) => {
      const documents = await db.collection(name).find({}, { promoteValues: false }).toArray();
      // A time series keeps no order of fields.
      const texts = documents
        .map((one) =>
          Object.entries(one)
            .map((field) => BSON.EJSON.stringify(field, { relaxed: false }))
            .sort()
            .join(),
        )
        .sort();
      const indexes = new Set(await db.collection(name).indexes());
      return [name, { options: 'options' in info && info.options, indexes, texts }];
    });
  return Object.fromEntries(await Promise.all(entries)) as Record<string, { texts: string[] }>;
}

it('restores every collection as it was, and refuses a damaged file or a database that is in use', async () => {
  const heddle = await startHeddle({ kafka: false });
  const { api, db } = heddle;
  const source = scratchDatabase().client.db(db.databaseName);
  onTestFinished(async () => {
    await source.dropDatabase();
  });
  const config = { host: '127.0.0.1', port: 1, database: 'd', user: 'u', password: 'planted-password' };
  await api.call('systems.create', { body: { name: 'shop', type: 'postgres', config } });
  await api.call('jars.upload', {
    query: { name: 'a.jar' },
    body: zipSync({ 'A.class': randomBytes(600_000) }),
  });
  await db.collection('samples').insertOne({ series: 'a', time: new Date(), values: { rows: 1 } });
  await db
    .collection('unforeseen')
    .insertOne({ long: Long.MAX_VALUE, double: new Double(1), 'a.$b': [null] });

  const folder = folderWith();
  const [live, file] = [join(folder, 'live'), join(folder, 'still')];
  expect((await on(db, `backup ${live}`)).stderr).toContain('Servers were running');
  expect((await on(db, `restore ${live} --replace`)).stderr).toContain('is using the database');
  await heddle.stop({ keepData: true });
  expect(await on(source, `backup ${file}`)).toMatchObject({ code: 0, stderr: '' });
  expect((await on(source, `backup ${file}`)).stderr).toContain('exists already');
  expect((await on(scratchDatabase(), `backup ${file}2`)).stderr).toContain('has never used');
  expect(readdirSync(folder)).toEqual(['live', 'still']);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const whole = readFileSync(file);
  const unzipped = gunzipSync(whole);
  expect(unzipped.includes('planted-password')).toBe(false);
  const target = scratchDatabase();
  const damages = [
    whole.subarray(0, whole.length / 2),
    whole.subarray(0, -1),
    whole.map((byte, index) => (index === 300_000 ? byte ^ 1 : byte)),
    gzipSync(unzipped.subarray(0, -40)),
    gzipSync('something else altogether'),
    Buffer.alloc(0),
  ];
  for (const damaged of damages) {
    writeFileSync(live, damaged);
    const refused = await on(target, `restore ${live}`);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('not a whole backup') });
  }
  expect(await target.listCollections().toArray()).toEqual([]);

  await target.collection('other').insertOne({});
  expect((await on(target, `restore ${file}`)).stderr).toContain('is not empty');
  expect((await heddleCommand(`restore ${file} --check`)).code).toBe(0);
  expect((await on(target, `restore ${file} --replace`)).code).toBe(0);
  const changed = ['format', 'members', 'sessions', 'counters'];
  const restored = await contentsOf(target, changed);
  expect(restored).toEqual(await contentsOf(source, changed));
  expect(restored['jars.chunks']!.texts).toHaveLength(3);
});

it('leaves out what clashes in a live backup, and lets no server use a newer format or half a restore', async () => {
  const [db, file] = [scratchDatabase(), join(folderWith(), 'made')];
  const restore = (version: number, key: Record<string, 1 | 'text'>) => {
    const frames = [
      frame('header', { release: '0', date: new Date(), live: true }),
      frame('collection', { name: 'slots', options: {}, indexes: [{ key, unique: true }] }),
      ...[1, 2].map((_id) => frame('document', BSON.serialize({ _id, slot: 'a' }))),
      frame('end', { format: { version, keyCheck: '' }, documents: 2 }),
    ];
    writeFileSync(file, gzipSync(Buffer.concat([MAGIC, ...frames])));
    return on(db, `restore ${file} --replace`);
  };
  expect((await restore(99, { slot: 1 })).stderr).toContain('has format 99');
  expect((await restore(1, { slot: 1 })).stderr).toContain('Left out 1 document');

  expect((await restore(1, { $refused: 1 })).code).toBe(3);
  const settings = { HEDDLE_MONGO_URL: urlOf(db), HEDDLE_LOG_LEVEL: 'silent' };
  const server = await startServer(heddleSettings({ kafka: false, settings }));
  onTestFinished(() => server.stop());
  expect(await (await fetch(`${server.url}/readyz`)).text()).toContain('was cut off');
});

it('changes nothing outside after a restore until an admin has seen what it would change', async () => {
  let now = Date.parse('2031-01-01T00:30:00Z');
  const clock = { now: () => new Date(now + performance.now()) };
  const first = await startHeddle({ connect: true, clock });
  const shop = await createDatabase('postgres', first);
  onTestFinished(() => shop.drop());
  await shop.sql('CREATE TABLE marks (id serial)', 'CREATE TABLE copies (id int)');
  const job = fixtures.sink(await fixtures.kafka.topic(), { jobConfig: { onDrift: 'revert' } });
  await first.api.call('jobs.create', { body: job });
  await first.api.call('schedules.create', { body: { name: 'daily', cron: '0 0 * * *', catchUp: 'all' } });
  const sql = 'INSERT INTO marks DEFAULT VALUES';
  await runTask(first, { name: 'mark', type: 'sql', target: { system: shop.name }, sql, schedule: 'daily' });
  await runTask(first, {
    name: 'copy',
    source: { system: shop.name, format: 'table', table: 'marks' },
    target: { system: shop.name, format: 'table', table: 'copies' },
    incremental: { by: 'watermark', column: 'id' },
  });
  await untilJob(first.api, job.name, RUNNING);
  // An instance that is in the backup as queued, and that commits after it.
  const { items: runners } = await first.api.call('runners.list');
  for (const { name } of runners) await first.api.call('runners.disable', { params: { name } });
  const queued = await first.api.call('tasks.run', { params: { name: 'mark' }, body: {} });
  const file = join(folderWith(), 'backup');
  await on(first.db, `backup ${file}`);

  for (const { name } of runners) await first.api.call('runners.enable', { params: { name } });
  await untilInstance(first, queued.id, 'SUCCEEDED');
  const { run: lastBefore } = await runAgain(first, 'mark');
  await first.stop();
  await fixtures.connect.configure(job.name, { ...(await fixtures.configOf(job.name))!, 'tasks.max': '1' });
  now += 2 * 86_400_000;
  await heddleCommand(`restore ${file}`, { env: first.settings });
  const heddle = await startHeddle({ settings: first.settings, clock });
  onTestFinished(() => heddle.stop());
  const { api, db } = heddle;
  for (const { name } of runners) await api.call('runners.enable', { params: { name } });

  const running = async () =>
    (await db.collection<{ _id: string }>('leases').distinct('_id', { holder: { $ne: '' } })).sort();
  await expect.poll(running).toContain('loop/roll-up/');
  const review = await api.call('upkeep.hold');
  expect(review.changes.filter(({ name }) => [job.name, 'mark', 'copy'].includes(name))).toMatchObject([
    { kind: 'Job', action: 'revert', detail: 'Its engine differs in /connectorConfig/tasks.max.' },
    { name: 'copy', action: 'go back', detail: 'It goes on from 1.', risk: expect.stringContaining('twice') },
    { name: 'mark', detail: 'Unfinished instances: 1. Missed ticks: 2, from 2031-01-02T00:00:00.000Z.' },
  ]);
  const waiting = review.loops.map(({ name }) => name);
  expect(waiting).toEqual(expect.arrayContaining(['engine', 'scheduler', 'landing', 'notify', 'replays']));
  expect((await running()).filter((lease) => waiting.includes(lease.split('/')[1]!))).toEqual([]);
  expect((await api.call('server.status')).hold).toMatchObject({ backupDate: review.backupDate });
  expect(await heddle.metrics()).toContain('heddle_on_hold 1');
  const command = commandFor(heddle);
  expect(await command('hold release')).toMatchObject({ code: 2, stderr: expect.stringContaining('revert') });
  expect(await refusal(api.call('upkeep.release', { body: { id: 'unseen' } }))).toMatchObject({
    status: 409,
  });
  expect(await fixtures.configOf(job.name)).toHaveProperty(['tasks.max']);

  expect((await command('hold release --yes')).code).toBe(0);
  expect((await api.call('server.status')).hold).toBeNull();
  await untilInstance(heddle, queued.id, 'SUCCEEDED');
  const { run } = await runAgain(heddle, 'mark');
  expect(run.execution!.auditTrailId).toBeGreaterThan(lastBefore.execution!.auditTrailId + 4);
  const succeeded = { query: { taskName: 'mark', status: ['SUCCEEDED' as const] } };
  await expect.poll(async () => (await api.call('task-instances.list', succeeded)).total).toBe(5);
  // Three before the restore, two missed ticks and the last run. The queued instance found its receipt.
  expect(await shop.sql('SELECT count(*) FROM marks')).toEqual([['6']]);
  await expect.poll(() => fixtures.configOf(job.name)).not.toHaveProperty(['tasks.max']);
});
