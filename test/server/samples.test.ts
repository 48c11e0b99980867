import type { CollectionInfo } from 'mongodb';
import { expect, it } from 'vitest';
import { ratePerSecond, Samples } from '../../src/features/samples/index.ts';
import { SampleStore } from '../../src/features/samples/store.ts';
import type { Platform } from '../../src/platform/feature.ts';
import { scratchDatabase } from '../support/heddle.ts';

const MINUTE = 60_000;

it('answers from the roll-ups once the samples themselves have expired', async () => {
  const db = scratchDatabase();
  const store = new SampleStore(db);
  await store.prepare();
  const start = Math.floor(Date.now() / (60 * MINUTE) - 3) * 60 * MINUTE;
  const at = (minutes: number) => new Date(start + minutes * MINUTE);
  await store.record(
    [1, 2, 7, 61, 64].map((minute) => ({ series: 'a', time: at(minute), values: { rows: minute } })),
  );
  const rows = async () =>
    [...(await store.lastPerStep('a', at(5), at(125), 30 * MINUTE))]
      .sort(([a], [b]) => a - b)
      .map(([step, { values }]) => [step, values.rows]);
  expect(await rows()).toEqual([
    [0, 2],
    [1, 7],
    [2, 64],
  ]);

  await store.rollUp(at(170));
  await store.rollUp(at(171));
  await db.collection('samples').deleteMany({});
  expect(await rows()).toEqual([
    [0, 2],
    [1, 7],
    [2, 64],
  ]);
  expect(await db.collection('samples_5m').countDocuments()).toBe(3);
  await db.collection('samples_5m').deleteMany({});
  expect(await rows()).toEqual([
    [1, 7],
    [2, 64],
  ]);
});

it('gives a steady flow a steady rate, however sweeps fall into steps', async () => {
  const now = new Date();
  const samples = new Samples({
    db: scratchDatabase(),
    clock: { now: () => now },
    config: { pollSeconds: 5 },
  } as Platform);
  const at = (second: number) => new Date(now.getTime() - 300_000 + second * 1000);
  await samples.record(
    Array.from({ length: 61 }, (_, sweep) => ({
      series: 'a',
      time: at(sweep * 5),
      values: { rows: sweep * 100 },
    })),
  );
  const { points } = await samples.read('a', { from: at(0).toISOString(), step: 12 });
  expect(new Set(points.map((point) => ratePerSecond(point, 'rows')))).toEqual(new Set([20]));
});

it('keeps no sample for longer than the days that are set, also in collections that exist', async () => {
  const db = scratchDatabase();
  const daysKept = async (sampleDays: number) => {
    await new Samples({ db, config: { sampleDays } } as Platform).feature().prepare!();
    const tiers = await db.listCollections<CollectionInfo>({ type: 'timeseries' }).toArray();
    return tiers.map(({ options }) => Number(options!.expireAfterSeconds) / 86_400).sort((a, b) => a - b);
  };
  expect(await daysKept(400)).toEqual([0.25, 8, 400]);
  expect(await daysKept(2)).toEqual([0.25, 2, 2]);
});
