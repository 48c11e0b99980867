import type { Collection } from 'mongodb';
import type { Platform } from '../../platform/feature.ts';
import type { SecretBox } from '../../platform/secret-box.ts';
import type { DatabaseSystem } from '../databases/index.ts';
import type { Placement } from './layout.ts';
import type { Progress } from './plan.ts';

/** What the reconciler keeps of a pipeline. It is first stored before anything is made outside. */
export interface PipelineState extends Progress {
  /** Of the spec that the tables come from; 0 before the first. */
  revision: number;
  /** Those of removed tables, to delete once no job uses them. */
  staleTopics: string[];
  /** The sinks may add columns, as they have met one that the source no longer has. */
  lenient: boolean;
  warnings: string[];
  error: string | null;
  /** The version of the pipeline for which every job was last found as planned. */
  plannedVersion: number | null;
  kafkaSystem: string;
  /** The source system, encrypted, since the slot must be dropped even if the system is deleted with the pipeline. */
  sealed: string;
}

export interface StoredState extends PipelineState {
  /** By table id. Others write it, so the reconciler never does. */
  placements: Record<string, Placement>;
}

export class PipelineStore {
  readonly #states: Collection<StoredState & { _id: string; fence: number }>;
  readonly #secrets: SecretBox;

  constructor({ db, secrets }: Platform) {
    this.#states = db.collection('pipeline_states');
    this.#secrets = secrets;
  }

  async find(ids: string[]): Promise<Map<string, StoredState>> {
    const found = await this.#states.find({ _id: { $in: ids } }, { projection: { fence: 0 } }).toArray();
    return new Map(found.map(({ _id, ...state }) => [_id, state]));
  }

  /** Throws if a later holder of the lease has written. */
  async save(id: string, fence: number, changes: Partial<PipelineState>): Promise<void> {
    await this.#states.updateOne(
      { _id: id, fence: { $lte: fence } },
      { $set: { ...changes, fence }, $setOnInsert: { placements: {} } },
      { upsert: true },
    );
  }

  async place(id: string, tableIds: string[], placement: Placement): Promise<void> {
    const fields = Object.fromEntries(tableIds.map((table) => [`placements.${table}`, placement]));
    await this.#states.updateOne({ _id: id }, { $set: { ...fields, plannedVersion: null } });
  }

  async delete(id: string): Promise<void> {
    await this.#states.deleteOne({ _id: id });
  }

  seal(source: DatabaseSystem): string {
    return this.#secrets.seal(JSON.stringify(source));
  }

  sourceOf({ sealed }: PipelineState): DatabaseSystem {
    return JSON.parse(this.#secrets.open(sealed)) as DatabaseSystem;
  }
}
