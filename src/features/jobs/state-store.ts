import { randomUUID } from 'node:crypto';
import type { Collection, Db } from 'mongodb';
import type { Drift, Job, JobStatus, JobTask } from '../../contract/jobs/job.ts';
import { VersionedCache } from '../../platform/versioned-cache.ts';
import type { JobDatasets, Totals } from './job-engine.ts';
import type { Applied } from './plan.ts';

/** What changes with every sweep while a job moves rows. */
interface Figures {
  /** A copy for reading; the ledger is in the job's newest run. */
  totals: Totals;
  /** The highest totals so far. A correction can lower the totals, and a Prometheus counter must never fall. */
  peak: Pick<Totals, 'rows' | 'rowsBad'>;
  throughput: number | null;
}

/** What the last sweep made of a job. It holds no secret, and only the holder of the engine's lease writes it. */
export interface JobState extends Figures {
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
}

type Standing = Omit<JobState, keyof Figures>;
type StandingDocument = Omit<Standing, 'id'> & { _id: string; version: string; fence: number };

export const standingOf = ({ totals, peak, throughput, ...standing }: JobState): Standing => standing;
export const figuresOf = ({ totals, peak, throughput }: JobState): Figures => ({ totals, peak, throughput });
const toStanding = ({ _id: id, version, fence, ...fields }: StandingDocument): Standing => ({
  id,
  ...fields,
});

/** Each job has a document for what seldom changes. The figures of all of an engine's jobs share one, so a sweep writes them at once. */
export class JobStateStore {
  readonly #standings: Collection<StandingDocument>;
  readonly #figures: Collection<{ _id: string; fence: number; byJob: string }>;
  readonly #brief: VersionedCache<StandingDocument, Standing>;

  constructor(db: Db) {
    this.#standings = db.collection('job_states');
    this.#figures = db.collection('job_figures');
    this.#brief = new VersionedCache(this.#standings, toStanding, { 'tasks.trace': 0 });
  }

  async find(ids: string[]): Promise<Map<string, JobState>> {
    const documents = await this.#standings.find({ _id: { $in: ids } }, { batchSize: 10_000 }).toArray();
    return this.#withFigures(documents.map(toStanding));
  }

  /** Of every job, without the traces. */
  async allBrief(): Promise<Map<string, JobState>> {
    return this.#withFigures(await this.#brief.read({}));
  }

  /** Takes all of an engine's jobs. Call it before `saveStandings`. Throws if a later lease has written. */
  async saveFigures(engine: string, states: JobState[], fence: number): Promise<void> {
    const byJob = JSON.stringify(states.map((state) => [state.id, figuresOf(state)]));
    await this.#figures.replaceOne(
      { _id: engine, fence: { $lte: fence } },
      { fence, byJob },
      { upsert: true },
    );
  }

  /** Throws if a later lease has written one of them. */
  async saveStandings(states: JobState[], fence: number): Promise<void> {
    if (states.length === 0) return;
    await this.#standings.bulkWrite(
      states.map(standingOf).map(({ id: _id, ...standing }) => ({
        replaceOne: {
          filter: { _id, fence: { $lte: fence } },
          replacement: { ...standing, version: randomUUID(), fence },
          upsert: true,
        },
      })),
    );
  }

  async delete(id: string): Promise<void> {
    await this.#standings.deleteOne({ _id: id });
  }

  async deleteFigures(engine: string): Promise<void> {
    await this.#figures.deleteOne({ _id: engine });
  }

  /** Read second and written first, so that a job that is shown as paused has the figures that it was paused with. */
  async #withFigures(standings: Standing[]): Promise<Map<string, JobState>> {
    const documents = await this.#figures.find().toArray();
    const figures = new Map(documents.flatMap(({ byJob }) => JSON.parse(byJob) as [string, Figures][]));
    const states = new Map<string, JobState>();
    for (const standing of standings) {
      const own = figures.get(standing.id);
      if (own) states.set(standing.id, Object.assign({}, standing, own));
    }
    return states;
  }
}
