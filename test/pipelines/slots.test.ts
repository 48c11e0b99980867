import { afterAll, expect, it } from 'vitest';
import { dropSlot } from '../../src/features/databases/index.ts';
import { addRule } from '../alerts/fixtures.ts';
import { useDatabase } from '../batch/database-fixtures.ts';
import { untilJob, useJobs } from '../jobs/fixtures.ts';
import { useHeddle } from '../support/heddle.ts';

const heddle = useHeddle({ kafka: false, connect: true });
const pg = useDatabase('postgres', heddle);
const fixtures = useJobs();
afterAll(() => dropSlot(pg.system, { slot: pg.name }));

it("shows, alerts on and warns of the log that an imported job's slot holds back, until the slot is dropped", async () => {
  const slot = pg.name;
  const name = fixtures.name('debezium');
  const { host, port, user, password } = pg.system.config;
  await pg.sql(`SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput')`);
  await pg.sql("CREATE TABLE filler AS SELECT repeat('x', 1000) FROM generate_series(1, 2000)");
  await fixtures.connect.create(
    name,
    {
      'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
      'database.hostname': host,
      'database.port': String(port),
      'database.user': user,
      'database.password': password!,
      'database.dbname': pg.name,
      'plugin.name': 'pgoutput',
      'slot.name': slot,
      'topic.prefix': slot,
    },
    'STOPPED',
  );
  await expect.poll(async () => (await heddle.api.call('jobs.list', { query: { q: name } })).total).toBe(1);
  const job = await untilJob(heddle.api, name, {
    managed: false,
    slot: { name: slot, system: pg.name, status: 'reserved', active: false, error: null },
  });
  expect(job.slot!.retainedBytes).toBeGreaterThan(2e6);
  const metric = (owner: string) =>
    `heddle_slot_retained_bytes{system="${pg.name}",slot="${slot}",name="${owner}"}`;
  expect(await heddle.metrics()).toContain(metric(name));

  const { alerts } = await addRule(heddle, {
    condition: { type: 'slot-retention', slots: [slot], aboveBytes: 1e6 },
  });
  const open = async () => (await alerts()).filter(({ state }) => state === 'FIRING');
  await expect.poll(open).toMatchObject([{ subject: { job: name, system: pg.name, slot } }]);

  const warning = expect.stringMatching(
    new RegExp(`It holds [\\d.]+ [MG]B now.*pg_drop_replication_slot\\('${slot}'\\)`),
  );
  const params = { name };
  expect(await heddle.api.call('jobs.pause', { params, query: { dryRun: true } })).toMatchObject({
    desiredState: 'STOPPED',
    slot: { warning },
  });
  const bulk = await heddle.api.call('jobs.bulk', { body: { action: 'stop', names: [name] } });
  expect(bulk.items).toEqual([{ name, error: null, warning }]);
  await heddle.api.call('jobs.delete', { params });

  await expect
    .poll(open)
    .toMatchObject([{ summary: expect.stringContaining('which no job reads any more') }]);
  expect(await heddle.metrics()).toContain(metric(''));
  await dropSlot(pg.system, { slot });
  await expect.poll(open).toEqual([]);
  expect(await heddle.metrics()).not.toContain(`slot="${slot}"`);
});
