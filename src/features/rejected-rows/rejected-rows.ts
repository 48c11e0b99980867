import { randomUUID } from 'node:crypto';
import type { SetAside } from '../../contract/dead-letters/set-aside.ts';
import { DEFAULT_LIMIT } from '../../contract/list.ts';
import { HeddleError, notFound } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Connect } from '../connect/index.ts';
import type { DeadLetters } from '../dead-letters/index.ts';
import { requireAccess, type Engines } from '../engines/index.ts';
import type { JobResource, Jobs } from '../jobs/index.ts';
import { scrub, secretsOf } from '../resources/index.ts';
import { allowance, isDue } from './policy.ts';
import { requireRefusal, requireSearchable } from './readiness.ts';
import { carryOut } from './runner.ts';
import { SearchStore, searchView, type StoredSearch } from './store.ts';

const SEARCH_LOOP = 'set-aside';
const POLICY = 'policy';

interface Parts {
  jobs: Jobs;
  connect: Connect;
  engines: Engines;
  deadLetters: DeadLetters;
}

function underWay(job: JobResource): HeddleError {
  return new HeddleError('conflict', `Heddle is already looking for a rejected row of "${job.name}".`);
}

/** Sets aside the rows that kill a sink. A search is stored as an order, and a loop carries it out. */
export class RejectedRows {
  readonly #platform: Platform;
  readonly #parts: Parts;
  readonly #store: SearchStore;

  constructor(platform: Platform, parts: Parts) {
    this.#platform = platform;
    this.#parts = parts;
    this.#store = new SearchStore(platform.db);
  }

  /**
   * Orders a search if the job has failed, for as many rows as bring its open dead letters to `maxOpen`.
   * Throws `conflict` if the failure is not the refusal of a row.
   */
  async setAsideUpTo(job: JobResource, maxOpen: number): Promise<'ordered' | 'later' | 'full'> {
    const { jobs, deadLetters } = this.#parts;
    const last = await this.lastSearch(job.id);
    if (!isDue(await jobs.set.view(job), last, this.#platform.clock.now())) return 'later';
    await this.#requireGrounds(job, false);
    const open = await deadLetters.countOpen(job.name);
    if (open === null) return 'later';
    const maxRows = allowance(maxOpen, open);
    if (maxRows === 0) return 'full';
    await this.#order(job, { by: POLICY, maxRows, foreignKeys: false });
    return 'ordered';
  }

  async lastSearch(jobId: string): Promise<StoredSearch | undefined> {
    return (await this.#store.list(jobId, 0, 1))[0];
  }

  feature(): Feature {
    const store = this.#store;
    const { jobs } = this.#parts;
    const everySeconds = this.#platform.config.pollSeconds;
    return {
      prepare: () => store.prepare(),
      handlers: {
        'setAsides.start': async ({ params, body: { maxRows = 1, foreignKeys = false }, caller: by }) => {
          const job = await jobs.set.get(params.name);
          if ((await this.lastSearch(job.id))?.status === 'RUNNING') throw underWay(job);
          await this.#requireGrounds(job, foreignKeys);
          return this.#order(job, { by, maxRows, foreignKeys });
        },
        'setAsides.list': async ({ params, query: { offset = 0, limit = DEFAULT_LIMIT } }) => {
          const { id } = await jobs.set.get(params.name);
          return {
            items: (await store.list(id, offset, limit)).map(searchView),
            total: await store.count(id),
          };
        },
        'setAsides.get': async ({ params }) => {
          const search = await store.find((await jobs.set.get(params.name)).id, params.id);
          if (!search) throw notFound('search', params.id);
          return searchView(search);
        },
      },
      loops: [
        { name: 'set-aside-policy', everySeconds, begin: () => () => this.#applyPolicy() },
        {
          name: SEARCH_LOOP,
          everySeconds,
          keys: async () => [...new Set((await store.unfinished()).map(({ jobId }) => jobId))],
          begin:
            ({ key }) =>
            async (signal) => {
              for (const search of (await store.unfinished()).filter(({ jobId }) => jobId === key)) {
                await carryOut({ ...this.#parts, platform: this.#platform, store }, search, signal);
              }
            },
        },
      ],
    };
  }

  async #requireGrounds(job: JobResource, foreignKeys: boolean): Promise<void> {
    const { jobs, connect } = this.#parts;
    requireAccess((await jobs.engineOf(job)).masked, 'manage');
    const site = await connect.siteOf(job);
    requireSearchable(site, await jobs.set.view(job));
    await requireRefusal(site, foreignKeys, (text) => scrub(text, secretsOf(job)));
  }

  async #order(
    job: JobResource,
    order: Pick<StoredSearch, 'by' | 'maxRows' | 'foreignKeys'>,
  ): Promise<SetAside> {
    const { engine, connector, desiredState } = await this.#parts.jobs.set.view(job);
    const search: StoredSearch = {
      _id: randomUUID(),
      jobId: job.id,
      revision: job.revision,
      desiredState,
      engine,
      connector,
      ...order,
      status: 'RUNNING',
      progress: 'Stopping the job.',
      startDate: this.#platform.clock.now(),
      endDate: null,
      rows: [],
      error: null,
      mayHaveProbe: false,
    };
    if (!(await this.#store.begin(search))) throw underWay(job);
    this.#platform.loops.wake(SEARCH_LOOP, job.id);
    return searchView(search);
  }

  async #applyPolicy(): Promise<void> {
    const chosen = (await this.#parts.jobs.set.all()).filter(
      ({ masked }) => masked.jobConfig?.setAsideRejectedRows,
    );
    await Promise.all(
      chosen.map((job) =>
        this.#consider(job).catch((error: unknown) => {
          if (!(error instanceof HeddleError)) throw error;
          this.#platform.log.debug({ job: job.name, code: error.code }, 'no row is set aside');
        }),
      ),
    );
  }

  async #consider(job: JobResource): Promise<void> {
    if ((await this.setAsideUpTo(job, job.masked.jobConfig?.maxBadRows ?? 0)) !== 'full') return;
    const open = await this.#parts.deadLetters.countOpen(job.name);
    const notice = `The target rejected another row, and the open dead letters (${open}) have reached maxBadRows. Replay or dismiss them, then resume.`;
    await this.#parts.jobs.act(job.name, 'pause', { by: POLICY, notice });
  }
}
