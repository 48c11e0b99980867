import { expect, it, onTestFinished } from 'vitest';
import { isMongoDown, openDatabase } from '../../src/platform/mongo.ts';
import { startMongo } from '../../src/stack/index.ts';
import { scratchDir } from '../support/stack.ts';

it('keeps every write that MongoDB answered for, when that is killed at once, and knows the outage for one', async () => {
  const mongo = await startMongo({ dir: scratchDir() });
  const db = openDatabase(mongo.url);
  onTestFinished(() => db.client.close().then(() => mongo.kill()));
  for (let id = 0; id < 200; id++) await db.collection('writes').insertOne({ id });
  await mongo.kill();
  await expect(db.collection('lost').insertMany([{}, {}])).rejects.toSatisfy(isMongoDown);
  await mongo.start();
  await expect.poll(() => db.collection('writes').countDocuments(), { timeout: 15_000 }).toBe(200);
});
