import { expect, it, onTestFinished } from 'vitest';
import { isMongoDown, openDatabase } from '../../src/platform/mongo.ts';
import { startMongo } from '../../src/stack/index.ts';
import { scratchDir } from '../support/stack.ts';

it('keeps every write that MongoDB answered for, when that is killed at once, and knows the outage for one', async () => {
  const mongo = await startMongo({ dir: scratchDir() });
  const db = openDatabase(mongo.url);
  onTestFinished(() => db.client.close().then(() => mongo.kill()));
  // A kill seldom falls between an answer and its flush, so the flushes are counted too.
  const flushes = async () => (await db.admin().serverStatus()).wiredTiger.log['log sync operations'];
  const before = await flushes();
  for (let id = 0; id < 199; id++) await db.collection('writes').insertOne({ id });
  expect((await flushes()) - before).toBeGreaterThanOrEqual(199);
  await db.collection('writes').insertOne({ id: 199 });
  await mongo.kill();
  await expect(db.collection('lost').insertMany([{}, {}])).rejects.toSatisfy(isMongoDown);
  await mongo.start();
  await expect.poll(() => db.collection('writes').countDocuments(), { timeout: 15_000 }).toBe(200);
});

it("takes a broken pipe for an outage only if it is the driver's", () => {
  const brokenIn = (file: string) =>
    Object.assign(new Error('ended'), { code: 'EPIPE', stack: `Error: ended\n at ${file}` });
  expect(isMongoDown(brokenIn('node_modules/mongodb/lib/cmap/connection.js'))).toBe(true);
  expect(isMongoDown(brokenIn('node_modules/pg/lib/connection.js'))).toBe(false);
});
