import type { Collection } from 'mongodb';
import type { Sketch } from '../../contract/batch/dataflows.ts';
import type { Platform } from '../../platform/feature.ts';
import type { SecretBox } from '../../platform/secret-box.ts';

export interface StoredDraft {
  operators: Sketch;
  /** The version that it was begun from; 0 if none was published. */
  base: number;
  date: Date;
  by: string;
}

/** A draft for each task that has one. Its operators are encrypted, as a spec is. */
export class DraftStore {
  readonly #drafts: Collection<Omit<StoredDraft, 'operators'> & { _id: string; sealed: string }>;
  readonly #secrets: SecretBox;

  constructor({ db, secrets }: Platform) {
    this.#drafts = db.collection('dataflow_drafts');
    this.#secrets = secrets;
  }

  async find(taskId: string): Promise<StoredDraft | undefined> {
    const document = await this.#drafts.findOne({ _id: taskId });
    if (!document) return undefined;
    const { _id, sealed, ...fields } = document;
    return { ...fields, operators: JSON.parse(this.#secrets.open(sealed)) as Sketch };
  }

  async save(taskId: string, { operators, ...fields }: StoredDraft): Promise<void> {
    await this.#drafts.replaceOne(
      { _id: taskId },
      { ...fields, sealed: this.#secrets.seal(JSON.stringify(operators)) },
      { upsert: true },
    );
  }

  /** Given `date`, it spares a draft that was saved at another time. */
  async delete(taskId: string, date?: Date): Promise<void> {
    await this.#drafts.deleteOne({ _id: taskId, date });
  }

  async keepOnly(taskIds: string[], savedBefore: Date): Promise<void> {
    await this.#drafts.deleteMany({ _id: { $nin: taskIds }, date: { $lt: savedBefore } });
  }
}
