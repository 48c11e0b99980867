import { describe, expect, it, onTestFinished } from 'vitest';
import { FORMAT, formats } from '../../src/platform/format.ts';
import { Leases } from '../../src/platform/lease.ts';
import { createLog } from '../../src/platform/log.ts';
import { Loops } from '../../src/platform/loop.ts';
import { Members } from '../../src/platform/members.ts';
import { Membership } from '../../src/platform/membership.ts';
import { migrate, type Migration } from '../../src/platform/migrations.ts';
import { SecretBox } from '../../src/platform/secret-box.ts';
import { startServer } from '../../src/server/index.ts';
import { jsonLines, RUNNING, untilJob, useJobs } from '../jobs/fixtures.ts';
import { CheckedClient, heddleSettings, refusal, scratchDatabase, startHeddle } from '../support/heddle.ts';
import { startTcpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';

const fixtures = useJobs();
const secrets = new SecretBox('a key');

describe('the stored format', () => {
  it('is migrated step by step, goes on after a failed step, and shuts out older releases only by a removal', async () => {
    const db = scratchDatabase();
    const run = (migrations: Migration[]) => migrate(db, new Leases(db), secrets, migrations);
    const ran: string[] = [];
    const step = (name: string, needs?: number) => ({ run: async () => void ran.push(name), needs });
    await run([]);
    await expect(run([step('a'), { run: () => Promise.reject(new Error('cut off')) }])).rejects.toThrow(
      'cut off',
    );
    await run([step('a'), step('b')]);
    await run([step('a'), step('b')]);
    expect(ran).toEqual(['a', 'b']);
    await run([]);

    const removing = [step('a'), step('b'), step('c', 2)];
    const members = new Members(db);
    await members.announce({
      _id: 'x',
      name: 'old-host',
      format: 1,
      wantedKey: '',
      sealingKey: '',
      loops: [],
    });
    await expect(run(removing)).rejects.toThrow('older servers still use: old-host');
    await members.remove('x');
    await run(removing);
    await run([step('a')]);
    await expect(run([])).rejects.toThrow('has format 4');
    expect(ran).toEqual(['a', 'b', 'c']);
  });

  it('is refused by a server that is already running, which stops its loops', async () => {
    const heddle = await startHeddle({ kafka: false });
    onTestFinished(() => heddle.stop());
    await formats(heddle.db).updateOne(FORMAT, { $set: { version: 9, needs: 8 } });
    await expect.poll(async () => (await fetch(`${heddle.url}/readyz`)).status).toBe(503);
    expect((await refusal(heddle.api.call('jobs.list'))).detail).toContain('has format 9');
    expect((await heddle.api.call('server.status')).sources[0]!.error).toContain('has format 9');
    await expect.poll(() => new Leases(heddle.db).held('loop/')).toEqual([]);
  });

  it('stops a server with another secret key from starting', async () => {
    const first = await startHeddle({ kafka: false });
    onTestFinished(() => first.stop());
    await expect(
      startServer({ ...first.settings, HEDDLE_SECRET_KEY: 'another', HEDDLE_LOG_LEVEL: 'silent' }),
    ).rejects.toThrow('another key');
  });
});

describe('a lease', () => {
  it('has one holder at a time, and a higher fence for each', async () => {
    const leases = new Leases(scratchDatabase());
    const holders = (await Promise.all([1, 2, 3, 4].map(() => leases.take('x')))).filter(
      (lease) => lease !== null,
    );
    expect(holders.map(({ fence }) => fence)).toEqual([1]);
    await holders[0]!.release();
    expect(holders[0]!.signal.aborted).toBe(true);
    await leases.hold(
      'x',
      () => new Error('busy'),
      async ({ fence }) => expect(fence).toBe(2),
    );
  });

  it('lets one server run a loop, and another take over when that one stops', async () => {
    const db = scratchDatabase();
    const passes: string[] = [];
    const start = (server: string) => {
      const parts = { db, leases: new Leases(db), secrets, log: createLog('silent') };
      const loops = new Loops(parts.leases, new Membership(parts, server), parts.log);
      const pass = async () => {
        if (passes.push(server) === 2) throw new Error('One pass fails, and the loop goes on.');
      };
      loops.start([{ name: 'work', everySeconds: 0.02, begin: () => pass }]);
      onTestFinished(() => loops.stop());
      return loops;
    };
    const first = start('first');
    await expect.poll(() => passes.length).toBeGreaterThan(0);
    start('second');
    await expect.poll(() => passes.length).toBeGreaterThan(20);
    expect(passes).not.toContain('second');
    await first.stop();
    await expect.poll(() => passes.at(-1)).toBe('second');
  });
});

it('says that MongoDB is down, at start and later, and recovers by itself with nothing lost', async () => {
  const mongo = await startTcpProxy(Number(new URL(stack().mongoUrl).port));
  mongo.setDown(true);
  const HEDDLE_MONGO_URL = `mongodb://127.0.0.1:${mongo.port}/${scratchDatabase().databaseName}`;
  const server = await startServer(
    heddleSettings({ connect: true, settings: { HEDDLE_MONGO_URL, HEDDLE_LOG_LEVEL: 'silent' } }),
  );
  onTestFinished(() => server.stop().then(mongo.close));
  const api = new CheckedClient(server);
  const statusOf = async (path: string) => (await fetch(server.url + path)).status;
  const expectOutage = async () => {
    const [health, ready, problem, status, metrics] = await Promise.all([
      statusOf('/healthz'),
      statusOf('/readyz'),
      refusal(api.call('jobs.list')),
      api.call('server.status'),
      fetch(`${server.url}/metrics`).then((response) => response.text()),
    ]);
    expect([health, ready]).toEqual([200, 503]);
    expect(problem).toMatchObject({ status: 503, detail: expect.stringContaining('MongoDB') });
    expect(status).toMatchObject({ healthy: false, sources: [{ source: 'mongodb', up: false }] });
    expect(metrics).toContain('heddle_source_up{source="mongodb",name="heddle"} 0');
  };
  const recover = async () => {
    mongo.setDown(false);
    await expect.poll(() => statusOf('/readyz')).toBe(200);
  };
  await expectOutage();
  await recover();

  const topic = await fixtures.kafka.topic();
  const { name } = await api.call('jobs.create', { body: fixtures.sink(topic) });
  await fixtures.produce(topic, jsonLines(10));
  await untilJob(api, name, { ...RUNNING, rows: 10 });
  mongo.setDown(true);
  await fixtures.produce(topic, jsonLines(10));
  await expectOutage();
  await recover();
  await untilJob(api, name, { ...RUNNING, rows: 20, exact: true });
});
