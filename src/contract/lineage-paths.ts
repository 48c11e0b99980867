import type { Direction, LineageEdge } from './lineage.ts';

/** Where an edge leads, going one way. */
export function farEnd({ source, target }: LineageEdge, direction: Direction): string {
  return direction === 'upstream' ? source : target;
}

/** The ways that rows take through a graph. */
export class Paths {
  readonly #edges: Record<Direction, Map<string, LineageEdge[]>> = {
    upstream: new Map(),
    downstream: new Map(),
  };

  constructor(edges: LineageEdge[]) {
    for (const edge of edges) {
      for (const [index, id] of [
        [this.#edges.upstream, edge.target],
        [this.#edges.downstream, edge.source],
      ] as const) {
        if (!index.get(id)?.push(edge)) index.set(id, [edge]);
      }
    }
  }

  from(id: string, direction: Direction): LineageEdge[] {
    return this.#edges[direction].get(id) ?? [];
  }

  /** The edges that carry on from one. Through a job that pairs its inputs and outputs, they are only those of the pair. */
  after(edge: LineageEdge, direction: Direction): LineageEdge[] {
    return this.from(farEnd(edge, direction), direction).filter((next) => {
      const [input, output] = direction === 'upstream' ? [next, edge] : [edge, next];
      return output.inputs?.includes(input.source) ?? true;
    });
  }
}
