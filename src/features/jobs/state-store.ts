import type { Collection, Db } from 'mongodb';
import type { Drift, Job, JobStatus, JobTask } from '../../contract/jobs/job.ts';
import type { JobDatasets, Totals } from './job-engine.ts';
import type { Applied } from './plan.ts';

/** What the last sweep made of a job. It holds no secret, and only the holder of the engine's lease writes it. */
export interface JobState {
  id: string;
  applied: Applied;
  status: JobStatus;
  statusDate: string;
  direction: Job['direction'];
  tasks: JobTask[];
  error: string | null;
  /** Why the last step failed. */
  stepError: string | null;
  drift: Drift | null;
  datasets: JobDatasets;
  /** A copy for reading; the ledger is in the job's newest run. */
  totals: Totals;
  /** The highest totals so far. A correction can lower the totals, and a Prometheus counter must never fall. */
  peak: Pick<Totals, 'rows' | 'rowsBad'>;
  throughput: number | null;
}

export class JobStateStore {
  readonly #states: Collection<Omit<JobState, 'id'> & { _id: string; fence: number }>;

  constructor(db: Db) {
    this.#states = db.collection('job_states');
  }

  /** `brief` leaves out the traces. */
  async find(ids: string[], brief = false): Promise<Map<string, JobState>> {
    const projection = { fence: 0, ...(brief && { 'tasks.trace': 0 }) };
    const documents = await this.#states
      .find({ _id: { $in: ids } }, { projection, batchSize: 10_000 })
      .toArray();
    return new Map(documents.map(({ _id: id, ...state }) => [id, { id, ...state }]));
  }

  /** Throws if a later lease has written one of them. */
  async save(states: JobState[], fence: number): Promise<void> {
    if (states.length === 0) return;
    await this.#states.bulkWrite(
      states.map(({ id: _id, ...state }) => ({
        replaceOne: {
          filter: { _id, fence: { $lte: fence } },
          replacement: { ...state, fence },
          upsert: true,
        },
      })),
    );
  }

  async delete(id: string): Promise<void> {
    await this.#states.deleteOne({ _id: id });
  }
}
