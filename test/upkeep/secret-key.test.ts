import { expect, it, onTestFinished } from 'vitest';
import { FORMAT, formats } from '../../src/platform/format.ts';
import { Leases } from '../../src/platform/lease.ts';
import { createLog } from '../../src/platform/log.ts';
import { Membership } from '../../src/platform/membership.ts';
import { textsIn } from '../../src/platform/rekey.ts';
import { SecretBox, SecretKey } from '../../src/platform/secret-box.ts';
import { startServer } from '../../src/server/index.ts';
import { commandFor } from '../cli/heddle-command.ts';
import { heddleSettings, scratchDatabase, startHeddle, type TestHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';

it('changes the key while servers go on answering, through a stop half-way and a process that was frozen', async () => {
  const db = scratchDatabase();
  const base = heddleSettings({
    kafka: false,
    settings: { HEDDLE_MONGO_URL: `${stack().mongoUrl}/${db.databaseName}`, HEDDLE_LOG_LEVEL: 'silent' },
  });
  const keys = (key: string, old = '') => ({ ...base, HEDDLE_SECRET_KEY: key, HEDDLE_OLD_SECRET_KEYS: old });
  const running = new Set<TestHeddle>();
  const stop = async (server: TestHeddle) => running.delete(server) && server.stop({ keepData: true });
  onTestFinished(async () => {
    await Promise.all([...running].map(stop));
  });
  const start = async (key: string, old?: string) => {
    const server = await startHeddle({ kafka: false, settings: keys(key, old) });
    running.add(server);
    return server;
  };
  // A mask is replaced by the stored secret, so each write opens what the one before has sealed.
  let writes = 0;
  const write = ({ api }: TestHeddle, password = '********') => {
    const config = { host: '127.0.0.1', port: 1, database: 'd', user: 'u', password };
    const body = { type: 'postgres' as const, description: `write ${++writes}`, config };
    return api.call('systems.put', { params: { name: 'shop' }, body });
  };
  const [oldKey, newKey] = [new SecretKey('old'), new SecretKey('new')];
  const sealedWith = async (key: SecretKey) => {
    const documents = ['resources', 'revisions', 'unforeseen'].map((name) =>
      db.collection(name).find().toArray(),
    );
    return [...textsIn(await Promise.all(documents))].flatMap(([, text]) => key.open(text) ?? []);
  };

  const a = await start('old');
  await write(a, 'the password');
  await db.collection('unforeseen').insertOne({ deep: [{ value: oldKey.seal('of a later feature') }] });
  const secrets = new SecretBox('new', ['old']);
  const frozen = new Membership({ db, secrets, leases: new Leases(db), log: createLog('silent') }, 'frozen');
  await frozen.join();
  await db.collection('members').deleteOne({ name: 'frozen' });

  const b = await start('new', 'old');
  await expect.poll(() => new Leases(db).held('loop/rekey/')).toHaveLength(1);
  await write(b);
  await write(a);
  expect(await b.api.call('upkeep.secretKey')).toMatchObject({ state: 'waiting', key: oldKey.id });
  expect(await sealedWith(newKey)).toEqual([]);

  await stop(a);
  await expect
    .poll(() => b.api.call('upkeep.secretKey'))
    .toMatchObject({ state: 'resealing', key: newKey.id });
  await write(b);
  await stop(b);
  await expect(startServer(keys('new'))).rejects.toThrow('still encrypted with an older key');
  await expect(startServer(keys('old'))).rejects.toThrow('another key');

  const c = await start('new', 'old');
  const state = async () => (await write(c).then(() => c.api.call('upkeep.secretKey'))).state;
  await expect.poll(state, { interval: 300 }).toBe('settled');
  expect(await sealedWith(oldKey)).toEqual([]);
  const opened = await sealedWith(newKey);
  expect(opened.filter((text) => text.includes('the password'))).toHaveLength(writes);
  expect(opened).toContain('of a later feature');
  expect((await commandFor(c)('secret-key')).stdout).toContain('no other key is needed');

  await db.collection('unforeseen').insertOne({ late: secrets.seal('on waking') });
  await frozen.refresh();
  expect((await formats(db).findOne(FORMAT))!.oldKeyChecks).toHaveLength(1);
  await frozen.leave();
  await expect.poll(state, { interval: 300 }).toBe('settled');
  expect(await sealedWith(newKey)).toContain('on waking');
  await write(await start('new'));
});
