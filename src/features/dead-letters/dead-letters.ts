import { readDeadLetter } from '../../adapters/connect/index.ts';
import type {
  DeadLetter,
  DeadLetterDetail,
  LetterPage,
  LetterQuery,
} from '../../contract/dead-letters/letter.ts';
import type { DismissRequest, DismissResult, ReplayRequest } from '../../contract/dead-letters/replay.ts';
import { DEFAULT_LIMIT } from '../../contract/list.ts';
import type { RetryRequest, RetryResult } from '../../contract/pipelines/tables.ts';
import { notFound } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Handlers } from '../../platform/http/handlers.ts';
import { sortOrder } from '../../platform/listing.ts';
import type { Jobs } from '../jobs/index.ts';
import type { Records } from '../records/index.ts';
import { parseExact } from '../schemas/index.ts';
import type { Systems } from '../systems/index.ts';
import { LetterStore, type Tally } from './letter-store.ts';
import type { RowOf } from './newer-records.ts';
import { ReplayStore } from './replay-store.ts';
import { Replayer, type Asker } from './replayer.ts';
import { checkSelection, requireAll } from './selection.ts';
import { catchUp, tidy, withRecords } from './shelves.ts';
import { locate, type LetterSource, type Located } from './source.ts';
import { letterView } from './view.ts';

const READ_BUDGET_MS = 2000;
/** The characters that the letters of a page share for their values, and again for their keys and their headers. */
const PAGE_ROOM = 4 * 2 ** 20;
const NO_LETTERS = { items: [], total: 0, unread: 0 };

interface Parts {
  jobs: Jobs;
  records: Records;
  systems: Systems;
}

/** The records stay in Kafka. MongoDB holds an index of them, which each request first brings up to date. */
export class DeadLetters {
  readonly #platform: Platform;
  readonly #parts: Parts;
  readonly #store: LetterStore;
  readonly #replays: ReplayStore;
  readonly #replayer: Replayer;

  constructor(platform: Platform, parts: Parts) {
    this.#platform = platform;
    this.#parts = parts;
    this.#store = new LetterStore(platform.db);
    this.#replays = new ReplayStore(platform.db);
    this.#replayer = new Replayer(platform, { ...parts, store: this.#store, replays: this.#replays });
  }

  /** How many of a job's dead letters are neither replayed nor dismissed. Null while some are unread. */
  async countOpen(name: string): Promise<number | null> {
    const { source } = await this.#locate(name);
    return (await this.tally(source))?.open ?? null;
  }

  /** Null while some are unread. */
  async tally(source: LetterSource | null): Promise<Tally | null> {
    if (source && (await catchUp(this.#store, source, READ_BUDGET_MS)) > 0) return null;
    return (source && (await this.storedTallies([source.shelf])).get(source.shelf)) ?? { open: 0, total: 0 };
  }

  /** By shelf, as far as each has been read, and without a request to Kafka. */
  storedTallies(shelves: string[]): Promise<Map<string, Tally>> {
    return this.#store.tallies(shelves);
  }

  async page(source: LetterSource | null, query: LetterQuery): Promise<Omit<LetterPage, 'deadLetterTopic'>> {
    const { status = ['OPEN'], cause, q, sort = '-arrival', offset, limit = DEFAULT_LIMIT } = query;
    if (!source) return NO_LETTERS;
    const unread = await catchUp(this.#store, source, READ_BUDGET_MS);
    const filter = { shelf: source.shelf, status, cause, q };
    const letters = await this.#store.find(filter, { ...sortOrder(sort), offset, limit });
    const decode = await this.#parts.records.decoder(source.system);
    const room = Math.floor(PAGE_ROOM / letters.length);
    const views = new Map<string, DeadLetter>();
    for await (const [letter, record] of withRecords(this.#store, source, letters)) {
      views.set(letter.id, await letterView(decode, letter, record, room));
    }
    const items = letters.flatMap(({ id }) => views.get(id) ?? []);
    return { items, total: await this.#store.count(filter), unread };
  }

  async dismiss(source: LetterSource | null, request: DismissRequest, asker: Asker): Promise<DismissResult> {
    checkSelection(request);
    if (source) return this.#replayer.dismiss(source, request, asker);
    requireAll(request.items ?? [], new Set());
    return { dryRun: request.dryRun ?? false, dismissed: 0 };
  }

  /** For a topic of changes to rows. Keep its other writers still meanwhile, or a newer change may slip in unseen. */
  async retry(
    source: LetterSource | null,
    request: RetryRequest,
    rowOf: RowOf,
    asker: Asker,
  ): Promise<RetryResult> {
    checkSelection(request);
    if (source) return this.#replayer.retry(source, request, rowOf, asker);
    requireAll(request.items ?? [], new Set());
    return { dryRun: request.dryRun ?? false, retried: 0, superseded: 0, skipped: 0, remaining: 0 };
  }

  feature(): Feature {
    return {
      prepare: async () => {
        await this.#store.prepare();
        await this.#replays.prepare();
      },
      handlers: this.#handlers(),
      loops: [
        {
          name: 'replays',
          everySeconds: 15,
          begin: () => (signal) => this.#replayer.settleAbandoned(signal),
        },
        { name: 'dead-letter-shelves', everySeconds: 3600, begin: () => () => this.#tidy() },
      ],
    };
  }

  #handlers(): Handlers {
    return {
      'deadLetters.list': async ({ params, query }) => {
        const { source, deadLetterTopic } = await this.#locate(params.name);
        return { ...(await this.page(source, query)), deadLetterTopic };
      },
      'deadLetters.get': ({ params }) => this.#get(params.name, params.id),
      'deadLetters.causes': async ({
        params,
        query: { status = ['OPEN'], offset = 0, limit = DEFAULT_LIMIT },
      }) => {
        const { source, deadLetterTopic } = await this.#locate(params.name);
        if (!source) return { ...NO_LETTERS, deadLetterTopic };
        const unread = await catchUp(this.#store, source, READ_BUDGET_MS);
        return {
          ...(await this.#store.causes({ shelf: source.shelf, status }, offset, limit)),
          deadLetterTopic,
          unread,
        };
      },
      'deadLetters.replay': async ({ params, body, bodyText, caller: by, signal }) => {
        checkSelection(body);
        const { job, source } = await this.#locate(params.name);
        // The parsed body holds long numbers as strings, and would write them as such.
        const { items } = parseExact(bodyText ?? '{}') as ReplayRequest;
        const exact = body.items?.map((item, index) => ({ ...item, value: items?.[index]?.value }));
        if (source)
          return this.#replayer.replay(source, { ...body, items: exact }, { jobId: job.id, by, signal });
        requireAll(body.items ?? [], new Set());
        return {
          id: null,
          dryRun: body.dryRun ?? false,
          replayed: 0,
          skipped: 0,
          remaining: 0,
          items: [],
          conflicts: [],
        };
      },
      'deadLetters.dismiss': async ({ params, body, caller: by, signal }) => {
        const { job, source } = await this.#locate(params.name);
        return this.dismiss(source, body, { jobId: job.id, by, signal });
      },
      'deadLetters.replays': async ({ params, query: { offset = 0, limit = DEFAULT_LIMIT } }) =>
        this.#replays.page((await this.#parts.jobs.set.get(params.name)).id, offset, limit),
    };
  }

  #locate(name: string): Promise<Located> {
    return locate(this.#parts.jobs, this.#parts.systems, name);
  }

  async #get(name: string, id: string): Promise<DeadLetterDetail> {
    const { source } = await this.#locate(name);
    if (source) {
      await catchUp(this.#store, source, READ_BUDGET_MS);
      const letters = await this.#store.find({ shelf: source.shelf, ids: [id] });
      for await (const [letter, record] of withRecords(this.#store, source, letters)) {
        const { trace } = readDeadLetter(record);
        const view = await letterView(await this.#parts.records.decoder(source.system), letter, record);
        return { ...view, trace: trace && source.scrub(trace) };
      }
    }
    throw notFound('dead letter', id);
  }

  async #tidy(): Promise<void> {
    const { systems } = this.#parts;
    for (const shelf of await this.#store.shelves()) {
      const system = await systems.clusters.find(shelf.system);
      await (
        system ? tidy(this.#store, shelf, systems.clusterOf(system)) : this.#store.dropShelf(shelf._id)
      ).catch((err: unknown) =>
        this.#platform.log.debug({ err, shelf: shelf._id }, 'dead letters were not tidied'),
      );
    }
  }
}
