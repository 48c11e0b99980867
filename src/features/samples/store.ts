import type { CollectionInfo, Db, Document } from 'mongodb';

/** Null is unknown. */
export type Values = Record<string, number | null>;

export interface Sample {
  /** Such as `job/<id>`. */
  series: string;
  time: Date;
  /** Totals and levels, never increments: a sample written twice is harmless, and an idle series needs none. */
  values: Values;
}

const HOUR = 3600;
const DAY = 24 * HOUR;

/** Finest first. Each coarser tier keeps the last sample of every `step` seconds of the tier before it. */
const TIERS = [
  { name: 'samples', step: 0, keepSeconds: 6 * HOUR, granularity: 'seconds' },
  { name: 'samples_5m', step: 300, keepSeconds: 8 * DAY, granularity: 'minutes' },
  { name: 'samples_1h', step: HOUR, keepSeconds: Infinity, granularity: 'hours' },
];
const BATCH = 5000;
/** How late a sample may be written and still be rolled up. */
const GRACE_MS = 60_000;

/** The seconds between the samples that are still kept from this long ago. */
export function resolutionAt(ageSeconds: number): number {
  return (TIERS.find(({ keepSeconds }) => ageSeconds <= keepSeconds + HOUR / 4) ?? TIERS.at(-1)!).step;
}

const lastOfEach = (_id: unknown): Document[] => [
  { $sort: { time: 1 } },
  { $group: { _id, time: { $last: '$time' }, values: { $last: '$values' } } },
];

export class SampleStore {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  /** No tier keeps a sample for longer than `keepDays`. */
  async prepare(keepDays = 100): Promise<void> {
    const existing = await this.#db.listCollections<CollectionInfo>().toArray();
    for (const { name, keepSeconds, granularity } of TIERS) {
      const expireAfterSeconds = Math.min(keepSeconds, Math.round(keepDays * DAY));
      const found = existing.find((collection) => collection.name === name);
      if (found) {
        if (found.options?.expireAfterSeconds !== expireAfterSeconds)
          await this.#db.command({ collMod: name, expireAfterSeconds });
        continue;
      }
      const timeseries = { timeField: 'time', metaField: 'series', granularity };
      await this.#db.createCollection(name, { timeseries, expireAfterSeconds });
      await this.#db.collection(name).createIndex({ series: 1, time: 1 });
    }
  }

  async record(samples: Sample[], tier = 'samples'): Promise<void> {
    if (samples.length > 0)
      await this.#db.collection(tier).insertMany(samples, { ordered: false, forceServerObjectId: true });
  }

  /** A coarser tier holds only copies from the finer ones, so the first that has an answer has the latest. */
  async lastUntil(series: string, time: Date): Promise<Values | undefined> {
    for (const { name } of TIERS) {
      const sample = await this.#db
        .collection<Sample>(name)
        .findOne({ series, time: { $lte: time } }, { sort: { time: -1 } });
      if (sample) return sample.values;
    }
    return undefined;
  }

  /** The last sample in each step up to `to`. Step 0 ends at `from`, and holds the last sample before it. */
  async lastPerStep(
    series: string,
    from: Date,
    to: Date,
    stepMs: number,
  ): Promise<Map<number, Omit<Sample, 'series'>>> {
    const match = { $match: { series, time: { $lte: to } } };
    const step = { $max: [0, { $ceil: { $divide: [{ $subtract: ['$time', from] }, stepMs] } }] };
    const [finest, ...coarser] = TIERS;
    const pipeline = [
      match,
      ...coarser.map(({ name }) => ({ $unionWith: { coll: name, pipeline: [match] } })),
      ...lastOfEach(step),
    ];
    const steps = await this.#db
      .collection(finest!.name)
      .aggregate<Sample & { _id: number }>(pipeline)
      .toArray();
    return new Map(steps.map(({ _id, time, values }) => [Number(_id), { time, values }]));
  }

  /** Copies finished steps to the coarser tiers. A mark moves only after the copy, so a crash repeats and loses nothing. */
  async rollUp(now: Date): Promise<void> {
    const marks = this.#db.collection<{ _id: string; until: Date }>('sample_marks');
    for (const [index, { name, step }] of TIERS.entries()) {
      const finer = TIERS[index - 1];
      if (!finer) continue;
      const stepMs = step * 1000;
      const since = (await marks.findOne({ _id: name }))?.until ?? new Date(0);
      const until = new Date(Math.floor((now.getTime() - GRACE_MS) / stepMs) * stepMs);
      if (until <= since) continue;
      const pipeline = [
        { $match: { time: { $gte: since, $lt: until } } },
        ...lastOfEach({ series: '$series', step: { $floor: { $divide: [{ $toLong: '$time' }, stepMs] } } }),
        { $project: { _id: 0, series: '$_id.series', time: 1, values: 1 } },
      ];
      const batch: Sample[] = [];
      for await (const sample of this.#db
        .collection(finer.name)
        .aggregate<Sample>(pipeline, { allowDiskUse: true })) {
        if (batch.push(sample) === BATCH) await this.record(batch.splice(0), name);
      }
      await this.record(batch, name);
      await marks.updateOne({ _id: name }, { $set: { until } }, { upsert: true });
    }
  }
}
