import pLimit from 'p-limit';
import type { ClusterDocument } from './documents.ts';
import { Snapshot } from './snapshot.ts';
import { type CatalogStore, type Changes, DELETED_GROUP_MS } from './store.ts';

const NO_CHANGES: Changes = { topics: [], groups: [] };

/**
 * This server's copy of what is stored for one cluster. Each use checks the number of the last sweep in MongoDB and
 * fetches only what was written since, so every server answers alike without loading the cluster for each request.
 */
export class Mirror {
  readonly #store: CatalogStore;
  readonly #system: string;
  readonly #inTurn = pLimit(1);
  #snapshot: Snapshot | undefined;

  constructor(store: CatalogStore, system: string) {
    this.#store = store;
    this.#system = system;
  }

  async read(): Promise<Snapshot> {
    const cluster = await this.#store.cluster(this.#system);
    const held = this.#snapshot;
    if (held?.cluster.sweep === cluster.sweep && held.cluster.notesVersion === cluster.notesVersion)
      return held;
    return this.#catchUp(false);
  }

  /** Includes what a sweep wrote before it was cut off, which the next one has to compare with. */
  readForSweep(): Promise<Snapshot> {
    return this.#catchUp(true);
  }

  /** Stores a sweep, whose `changes` gave `after`. It has served the requests that `after` still lists. */
  async publish(after: Snapshot, changes: Changes): Promise<void> {
    await this.#store.publish(this.#system, after.cluster, changes);
    await this.#inTurn(() => {
      if (this.#snapshot!.cluster.sweep < after.cluster.sweep) this.#snapshot = after;
    });
  }

  #catchUp(always: boolean): Promise<Snapshot> {
    return this.#inTurn(async () => {
      const cluster = await this.#store.cluster(this.#system);
      const held = this.#snapshot && canFollow(this.#snapshot.cluster, cluster) ? this.#snapshot : undefined;
      const [changes, notes] = await Promise.all([
        always || held?.cluster.sweep !== cluster.sweep
          ? this.#store.changesAfter(this.#system, held?.cluster.sweep ?? null)
          : NO_CHANGES,
        held?.cluster.notesVersion === cluster.notesVersion ? held.notes : this.#store.notes(this.#system),
      ]);
      return (this.#snapshot = (held ?? Snapshot.empty(this.#system, cluster)).next(cluster, changes, notes));
    });
  }
}

/** False once deletions may have expired unseen, or after the database was restored to an earlier state. */
function canFollow(held: ClusterDocument, stored: ClusterDocument): boolean {
  return (
    held.sweep <= stored.sweep && (stored.observedAt ?? 0) - (held.observedAt ?? 0) < DELETED_GROUP_MS / 2
  );
}
