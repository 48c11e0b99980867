import type { GraphQuery, Lineage, LineageNode, NodeQuery } from '../../contract/lineage.ts';
import type { Page } from '../../contract/list.ts';
import type { Feature } from '../../platform/feature.ts';
import { listPage } from '../../platform/listing.ts';
import type { Estate, Sees } from './estate.ts';
import { graphOf } from './graph.ts';
import { readEstate, type EstateParts } from './read-estate.ts';
import { select, urgencyOf } from './selection.ts';

/** What reads and writes what. Nothing is stored for it: each answer is derived from the state of the other features. */
export class LineageGraph {
  readonly #parts: EstateParts;
  #reading: Promise<Estate> | undefined;

  constructor(parts: EstateParts) {
    this.#parts = parts;
  }

  /** What `sees` refuses is left out before anything is followed, searched or counted. */
  async graph(query: GraphQuery, sees?: Sees): Promise<Lineage> {
    // Requests that overlap share one reading.
    this.#reading ??= readEstate(this.#parts).finally(() => (this.#reading = undefined));
    return select(graphOf(await this.#reading, sees), query);
  }

  async nodes(query: NodeQuery, sees?: Sees): Promise<Page<LineageNode>> {
    const { focus, direction, depth, kind, health } = query;
    const { nodes } = await this.graph({ focus, direction, depth }, sees);
    const kept = nodes.filter(
      (node) => node.kind === (kind ?? node.kind) && node.health === (health ?? node.health),
    );
    return listPage(kept, query, {
      sort: 'health',
      searched: ({ name, location, system, namespace }) => [name, location, system, namespace],
      sortValues: { health: urgencyOf },
    });
  }

  feature(): Feature {
    return {
      handlers: {
        'lineage.get': ({ query, sees }) => this.graph(query, sees),
        'lineage.nodes': ({ query, sees }) => this.nodes(query, sees),
      },
    };
  }
}
