import type { Collection, Db } from 'mongodb';
import { isDuplicateKey } from '../../platform/mongo.ts';
import { NO_PROGRESS, type TaskProgress } from './state.ts';

export class ProgressStore {
  readonly #progress: Collection<TaskProgress & { _id: string; version: number }>;

  constructor(db: Db) {
    this.#progress = db.collection('task_progress');
  }

  async get(taskId: string): Promise<TaskProgress> {
    return (await this.of([taskId]))(taskId);
  }

  async of(taskIds: string[]): Promise<(taskId: string) => TaskProgress> {
    const documents = await this.#progress
      .find({ _id: { $in: taskIds } }, { projection: { counted: 0 } })
      .toArray();
    const byId = new Map(
      documents.map(({ _id, version, ...progress }) => [_id, { ...progress, counted: [] }]),
    );
    return (taskId) => byId.get(taskId) ?? NO_PROGRESS;
  }

  /** `change` may run more than once. */
  async update(taskId: string, change: (progress: TaskProgress) => TaskProgress): Promise<TaskProgress> {
    for (;;) {
      const { _id, version, ...progress } = (await this.#progress.findOne({ _id: taskId })) ?? {
        ...NO_PROGRESS,
        _id: taskId,
        version: 0,
      };
      const next = change(progress);
      try {
        // An upsert that does not match meets the existing id.
        await this.#progress.replaceOne(
          { _id, version },
          { ...next, version: version + 1 },
          { upsert: true },
        );
        return next;
      } catch (error) {
        if (!isDuplicateKey(error)) throw error;
      }
    }
  }

  async delete(taskId: string): Promise<void> {
    await this.#progress.deleteOne({ _id: taskId });
  }
}
