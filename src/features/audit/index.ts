import { AsyncLocalStorage } from 'node:async_hooks';
import { Counter, Gauge } from 'prom-client';
import type { Identity } from '../../contract/sign-in.ts';
import { notFound } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { Reply, type Peer, type Visit } from '../../platform/http/handlers.ts';
import type { Resources, StoredChange } from '../resources/index.ts';
import { Backlog } from './backlog.ts';
import {
  callerEntry,
  endedEntries,
  endingOf,
  isDryRun,
  mayChange,
  newEntry,
  parametersOf,
  visitEntry,
  withChange,
  type Ending,
} from './entry.ts';
import { auditFile } from './export.ts';
import { Refusals } from './refusals.ts';
import { AuditStore } from './store.ts';

const DAY_MS = 86_400_000;

type Next = () => Promise<unknown>;

/** The name or the id of what a request made. */
function nameIn(answer: unknown): string | null {
  const data = (answer instanceof Reply ? answer.data : answer) as Record<string, unknown> | undefined;
  return [data?.topic, data?.id, data?.name].find((value) => typeof value === 'string') ?? null;
}

/**
 * The resources that the request in progress has changed; gone once it has been answered.
 * It is not a field: on Node 20, every one that was ever used slows each promise of the process.
 */
const inProgress = new AsyncLocalStorage<{ changes?: StoredChange[] }>();

/** The trail of changes and refusals. */
export class Audit {
  readonly #platform: Platform;
  readonly #store: AuditStore;
  readonly #backlog: Backlog;
  readonly #refusals = new Refusals();
  readonly #recorded = new WeakSet<Visit>();
  readonly #refused: Counter<'code'>;

  constructor(platform: Platform, resources: Resources) {
    this.#platform = platform;
    this.#store = new AuditStore(platform.db);
    const backlog = new Backlog((entries) => this.#store.save(entries), platform.log);
    this.#backlog = backlog;
    resources.onChange((change) => this.#changed(change));
    this.#refused = new Counter({
      name: 'heddle_refusals_total',
      help: 'Requests that this server refused, by error code.',
      labelNames: ['code'],
      registers: [platform.processMetrics],
    });
    platform.processMetrics.registerMetric(
      new Gauge({
        name: 'heddle_audit_backlog_entries',
        help: 'Audit entries that this server has yet to store.',
        registers: [],
        collect() {
          this.set(backlog.size);
        },
      }),
    );
  }

  signedIn(identity: Identity, peer: Peer): Promise<void> {
    const entry = callerEntry(this.#platform.clock.now(), identity, peer, 'sign-in');
    this.#backlog.put([{ ...entry, parameters: { groups: identity.groups } }]);
    return this.#backlog.flush();
  }

  /** It must come before every feature that refuses. */
  feature(): Feature {
    const { clock, config } = this.#platform;
    const [store, backlog] = [this.#store, this.#backlog];
    const expire = (): Promise<void> =>
      store.expire(new Date(clock.now().getTime() - config.auditDays * DAY_MS));
    return {
      prepare: () => store.prepare(),
      intercept: (visit, next) => this.#watchRefusal(visit, next),
      loops: [{ name: 'audit-expiry', everySeconds: 3600, begin: () => expire }],
      close: () => backlog.close(),
      handlers: {
        'audit.list': ({ query }) => backlog.flush().then(() => store.list(query)),
        'audit.export': ({ query }) =>
          backlog.flush().then(() => auditFile(store.oldestFirst(query), query.format)),
        async 'audit.get'({ params: { id } }) {
          const entry = await store.find(id);
          if (!entry) throw notFound('audit entry', id);
          return entry;
        },
      },
    };
  }

  /** It must come after every feature that refuses, since it reads the body. */
  recorder(): Feature {
    return { intercept: (visit, next) => (mayChange(visit) ? this.#watchChange(visit, next) : next()) };
  }

  async #watchRefusal(visit: Visit, next: Next): Promise<unknown> {
    try {
      return await next();
    } catch (error) {
      const ending = endingOf(error);
      if (ending.outcome !== 'REFUSED') throw error;
      this.#refused.inc({ code: ending.code! });
      if (!this.#recorded.has(visit))
        this.#backlog.put([
          this.#refusals.add({ ...visitEntry(this.#platform.clock.now(), visit), ...ending }),
        ]);
      throw error;
    }
  }

  /** The entry is stored before the change is made, so that no crash leaves a change without one. */
  async #watchChange(visit: Visit, next: Next): Promise<unknown> {
    const input = await visit.input();
    if (isDryRun(visit, input)) return next();
    const begun = {
      ...visitEntry(this.#platform.clock.now(), visit),
      parameters: parametersOf(visit, input),
    };
    await this.#store.save([{ ...begun, outcome: 'UNKNOWN' }]);
    this.#recorded.add(visit);

    const request: { changes?: StoredChange[] } = { changes: [] };
    let ending: Ending = { outcome: 'SUCCEEDED', code: null, reason: null };
    try {
      const answer = await inProgress.run(request, next);
      begun.name ??= nameIn(answer);
      return answer;
    } catch (error) {
      ending = endingOf(error);
      begun.name ??= nameIn(begun.parameters);
      throw error;
    } finally {
      this.#backlog.put(endedEntries(begun, request.changes!, ending));
      delete request.changes;
      await this.#backlog.flush();
    }
  }

  #changed(change: StoredChange): void {
    const changes = inProgress.getStore()?.changes;
    if (changes) changes.push(change);
    else
      this.#backlog.put([
        withChange(newEntry(this.#platform.clock.now(), change.by ?? 'heddle', 'internal'), change),
      ]);
  }
}
