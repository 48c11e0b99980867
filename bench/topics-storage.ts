import { SampleStore } from '../src/features/samples/store.ts';
import { openDatabase } from '../src/platform/mongo.ts';

const TOPICS = 50;
const HOUR = 3600;
const DAY = 24 * HOUR;
/** Each tier as a topic that is written between all sweeps fills it, at the default of 5 s. */
const TIERS = [
  { name: 'samples', stepSeconds: 5, keptSeconds: 6 * HOUR },
  { name: 'samples_5m', stepSeconds: 300, keptSeconds: 8 * DAY },
  { name: 'samples_1h', stepSeconds: HOUR, keptSeconds: 100 * DAY },
];

export interface StorageFigures {
  /** What a topic that is always written adds in a day, before anything expires. */
  bytesPerDay: number;
  /** What it holds once every tier is full. */
  bytesKept: number;
  /** The documents of a topic and of its share of the groups. */
  documentBytes: number;
}

/** Bytes on disk, indexes included. The samples are made up, with about 100 records a second and a random lag. */
export async function measureStorage(mongoUrl: string, topics: number): Promise<StorageFigures> {
  const db = openDatabase(`${mongoUrl}/topics-${topics}`);
  const filled = db.client.db('filled');
  const store = new SampleStore(filled);
  const bytesOf = async (database: typeof db, name: string): Promise<number> => {
    await db.admin().command({ fsync: 1 });
    const { storageSize, totalIndexSize } = await database.command({ collStats: name });
    return Number(storageSize) + Number(totalIndexSize);
  };
  try {
    await store.prepare();
    const figures = { bytesPerDay: 0, bytesKept: 0 };
    for (const { name, stepSeconds, keptSeconds } of TIERS) {
      const written = Array.from({ length: TOPICS }, () => 0);
      for (let second = 0; second < keptSeconds; second += stepSeconds) {
        const time = new Date(Date.now() + second * 1000);
        const samples = written.map((before, index) => {
          const records = (written[index] = before + Math.round(stepSeconds * (50 + 100 * Math.random())));
          const values = {
            volumeBytes: records * 137,
            records,
            written: records,
            lag: Math.round(1000 * Math.random()),
          };
          return { series: `topic/${String(index).padStart(24, '0')}`, time, values };
        });
        await store.record(samples, name);
      }
      const bytes = (await bytesOf(filled, name)) / TOPICS;
      figures.bytesKept += bytes;
      figures.bytesPerDay += (bytes * DAY) / keptSeconds;
    }
    return {
      ...figures,
      documentBytes: ((await bytesOf(db, 'topics')) + (await bytesOf(db, 'groups'))) / topics,
    };
  } finally {
    await db.client.close();
  }
}
