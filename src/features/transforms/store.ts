import type { Collection, Db } from 'mongodb';
import type { DesiredState } from '../../contract/jobs/job.ts';
import type { SecretBox } from '../../platform/secret-box.ts';
import type { Blueprint } from './blueprint.ts';
import type { Reading } from './counts.ts';
import type { StartingPoint } from './runner.ts';

/** What Heddle has put on Flink for one job. Flink knows only single runs, and forgets those. */
export interface Deployment {
  /** The job's. */
  id: string;
  engine: string;
  connector: string;
  state: DesiredState;
  /** Of the spec that the blueprint was made from. */
  definition: string;
  blueprint: Blueprint;
  /** Holds its checkpoints and savepoints. */
  folder: string;
  start: StartingPoint;
  /** A program takes what fits of the saved state, and leaves the rest. */
  lenient: boolean;
  /** Counts the Flink jobs. With the job's id it makes theirs, so a submission that is sent again is refused. */
  attempt: number;
  /** Heddle has begun to end this attempt. */
  halted: boolean;
  /** Flink's word for how this attempt ended by itself. */
  ended: string | null;
  /** The folder should hold a snapshot, and starting without one would lose or repeat rows. */
  hasState: boolean;
  /** Counts the starts without a snapshot, at each of which the runner's counts begin at zero. */
  lineage: number;
  /** The counts when it was last halted. */
  reading: Reading | null;
  /** A revision that did not start. Trying it again would only interrupt the old one. */
  refused: { revision: number; reason: string } | null;
  /** Kept until the job is gone too, for its last counts. */
  deleted: boolean;
}

export function flinkIdOf({ id, attempt }: Pick<Deployment, 'id' | 'attempt'>): string {
  return id + attempt.toString(16).padStart(8, '0');
}

/** The blueprint is encrypted, since a program's arguments may be secret. */
type Stored = Omit<Deployment, 'id' | 'blueprint'> & { _id: string; blueprint: string };

export class DeploymentStore {
  readonly #deployments: Collection<Stored>;
  readonly #secrets: SecretBox;

  constructor(db: Db, secrets: SecretBox) {
    this.#deployments = db.collection('flink_deployments');
    this.#secrets = secrets;
  }

  async find(id: string): Promise<Deployment | undefined> {
    const stored = await this.#deployments.findOne({ _id: id });
    return stored ? this.#open(stored) : undefined;
  }

  async all(engine?: string): Promise<Deployment[]> {
    return (await this.#deployments.find({ engine }).toArray()).map((stored) => this.#open(stored));
  }

  async save({ id, blueprint, ...fields }: Deployment): Promise<void> {
    const stored = { ...fields, blueprint: this.#secrets.seal(JSON.stringify(blueprint)) };
    await this.#deployments.replaceOne({ _id: id }, stored, { upsert: true });
  }

  async change(id: string, fields: Partial<Omit<Stored, '_id' | 'blueprint'>>): Promise<void> {
    await this.#deployments.updateOne({ _id: id }, { $set: fields });
  }

  /** What a sweep saw of an attempt. It is dropped if a step has got there first. */
  async note(
    { id, attempt }: Deployment,
    fields: Partial<Pick<Stored, 'ended' | 'hasState'>>,
  ): Promise<void> {
    await this.#deployments.updateOne({ _id: id, attempt, halted: false }, { $set: fields });
  }

  async delete(id: string): Promise<void> {
    await this.#deployments.deleteOne({ _id: id });
  }

  #open({ _id: id, blueprint, ...fields }: Stored): Deployment {
    return { id, ...fields, blueprint: JSON.parse(this.#secrets.open(blueprint)) as Blueprint };
  }
}
