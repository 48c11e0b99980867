import { farEnd, Paths } from '../../contract/lineage-paths.ts';
import {
  directions,
  healths,
  type Direction,
  type GraphQuery,
  type Lineage,
  type LineageEdge,
  type LineageNode,
} from '../../contract/lineage.ts';
import { invalidField } from '../../platform/errors.ts';
import { nodeNamed } from './focus.ts';
import type { Graph } from './graph.ts';

type Part = Pick<Lineage, 'nodes' | 'edges'>;

/** Lower for a node that needs a look sooner. */
export function urgencyOf({ health, rowsBad }: LineageNode): number {
  return 2 * (health ? healths.indexOf(health) : healths.length) + (rowsBad ? 0 : 1);
}

const byId = (a: LineageNode, b: LineageNode): number => (a.id < b.id ? -1 : 1);
const byUrgency = (a: LineageNode, b: LineageNode): number => urgencyOf(a) - urgencyOf(b) || byId(a, b);

interface Reach {
  ways: readonly Direction[];
  depth: number;
  /** The most nodes at one distance. */
  breadth: number;
}

/** It goes by edges, not nodes, since where rows go on from a job depends on the edge that they came by. */
function around(focus: LineageNode, graph: Graph, paths: Paths, { ways, depth, breadth }: Reach): Part {
  const nodes = new Map([[focus.id, { ...focus, distance: 0 }]]);
  const edges = new Set<LineageEdge>();
  for (const way of ways) {
    const [reached, passed] = [new Set([focus.id]), new Set<LineageEdge>()];
    let front = new Set(paths.from(focus.id, way));
    for (let step = 1; step <= depth && front.size > 0; step++) {
      const ends = new Set([...front].map((edge) => farEnd(edge, way)));
      const fresh = [...ends].filter((id) => !reached.has(id)).map((id) => graph.nodes.get(id)!);
      for (const node of fresh.sort(byUrgency).slice(0, breadth)) {
        reached.add(node.id);
        if (step < Math.abs(nodes.get(node.id)?.distance ?? Infinity))
          nodes.set(node.id, { ...node, distance: way === 'upstream' ? -step : step });
      }
      const taken = [...front].filter((edge) => reached.has(farEnd(edge, way)));
      for (const edge of taken) passed.add(edge);
      front = new Set();
      for (const edge of taken)
        for (const next of paths.after(edge, way)) if (!passed.has(next)) front.add(next);
    }
    for (const edge of passed) edges.add(edge);
  }
  return { nodes: [...nodes.values()], edges: [...edges] };
}

/** The sets of linked nodes that fit in `limit` together, each of them whole. */
function chains({ nodes, edges }: Graph, limit: number): Part {
  const paths = new Paths(edges);
  const [met, kept] = [new Set<string>(), new Set<string>()];
  for (const { id: first } of [...nodes.values()].sort(byUrgency)) {
    if (met.has(first)) continue;
    const chain = new Set([first]);
    for (const id of chain) {
      met.add(id);
      for (const way of directions) for (const edge of paths.from(id, way)) chain.add(farEnd(edge, way));
    }
    if (chain.size > 1 && kept.size + chain.size <= limit) for (const id of chain) kept.add(id);
  }
  return {
    nodes: [...kept].map((id) => nodes.get(id)!),
    edges: edges.filter(({ source }) => kept.has(source)),
  };
}

function answer({ nodes, edges }: Part, focus: string | null, total: number): Lineage {
  return { nodes: nodes.sort((a, b) => a.distance! - b.distance! || byId(a, b)), edges, focus, total };
}

/** The part of a graph that a query asks for. */
export function select(graph: Graph, query: GraphQuery): Lineage {
  const { direction = 'both', depth = Infinity, limit = Infinity } = query;
  if (query.focus === undefined) {
    const stray = (['direction', 'depth'] as const).find((field) => query[field] !== undefined);
    if (stray) throw invalidField(`/${stray}`, 'needs a focus');
    const { nodes, edges } = graph;
    return answer(
      nodes.size > limit ? chains(graph, limit) : { nodes: [...nodes.values()], edges },
      null,
      nodes.size,
    );
  }

  const [focus, paths] = [nodeNamed(query.focus, graph), new Paths(graph.edges)];
  const reach: Reach = { ways: direction === 'both' ? directions : [direction], depth, breadth: Infinity };
  let part = around(focus, graph, paths, reach);
  const total = part.nodes.length;
  // It narrows first, so that the far ends stay in sight, and only then shortens.
  while (part.nodes.length > limit) {
    if (reach.breadth > 1) reach.breadth = Math.floor(Math.min(reach.breadth, limit) * 0.75) || 1;
    else reach.depth = Math.min(reach.depth, limit) - 1;
    part = around(focus, graph, paths, reach);
  }
  return answer(part, focus.id, total);
}
