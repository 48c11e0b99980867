import type { Collection, Db } from 'mongodb';
import type { Attempt } from './restart-schedule.ts';

const KEPT_ATTEMPTS = 100;

export interface RestartLog {
  /** Newest first. */
  attempts: Attempt[];
  total: number;
}

/** The automatic restarts of each job, by the job's id. */
export class RestartStore {
  readonly #logs: Collection<RestartLog & { _id: string }>;

  constructor(db: Db) {
    this.#logs = db.collection('job_restarts');
  }

  async find(ids: string[], attempts = KEPT_ATTEMPTS): Promise<Map<string, RestartLog>> {
    const logs = await this.#logs
      .find({ _id: { $in: ids } }, { projection: { attempts: { $slice: attempts } } })
      .toArray();
    return new Map(logs.map((log) => [log._id, log]));
  }

  async add(id: string, attempt: Attempt): Promise<void> {
    const $push = { attempts: { $each: [attempt], $position: 0, $slice: KEPT_ATTEMPTS } };
    await this.#logs.updateOne({ _id: id }, { $push, $inc: { total: 1 } }, { upsert: true });
  }

  /** Deletes the logs of jobs that no longer exist. */
  async prune(existing: () => Promise<string[]>): Promise<void> {
    const logged = new Set(await this.#logs.distinct('_id'));
    for (const id of await existing()) logged.delete(id);
    await this.#logs.deleteMany({ _id: { $in: [...logged] } });
  }
}
