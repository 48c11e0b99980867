import type { DatasetRef } from '../../contract/history.ts';
import { nodeId, type LineageEdge, type LineageNode } from '../../contract/lineage.ts';
import type { Estate, Mover, Reader, Sees } from './estate.ts';
import { Identities } from './identities.ts';
import { withTable } from './nodes.ts';

export interface Graph {
  nodes: Map<string, LineageNode>;
  edges: LineageEdge[];
  /** The nodes of the graph that stand for a dataset. */
  nodesOf(dataset: DatasetRef): LineageNode[];
}

function readEdge(from: LineageNode, to: LineageNode, group: Reader | undefined): LineageEdge {
  const lag = from.kind === 'topic' ? (group?.lags.get(from.name) ?? null) : null;
  return { source: from.id, target: to.id, kind: 'reads', inputs: null, lag };
}

/** `reads` and `writes` have the nodes of each of the mover's datasets, in its order. */
function writeEdges(mover: Mover, reads: LineageNode[][], writes: LineageNode[][]): LineageEdge[] {
  const paired = new Map<number, string[]>();
  for (const [read, write] of mover.pairs ?? [])
    paired.set(write, [...(paired.get(write) ?? []), ...(reads[read] ?? []).map(({ id }) => id)]);

  const edges = new Map<string, LineageEdge>();
  for (const [at, nodes] of writes.entries()) {
    for (const { id: target, kind: what, name } of nodes) {
      const kind = what === 'topic' && name === mover.deadLetterTopic ? 'dead-letters' : 'writes';
      const own = [...(edges.get(target)?.inputs ?? []), ...(paired.get(at) ?? [])];
      // Beside paired outputs, one without a pair is the connector's own, such as its heartbeats.
      const inputs = paired.size > 0 && kind === 'writes' ? [...new Set(own)] : null;
      edges.set(target, { source: mover.node.id, target, kind, inputs, lag: null });
    }
  }
  return [...edges.values()];
}

/**
 * The graph as one caller may see it. A table or a file is in it only if a job or a task that is seen names it, and a
 * group only if all its topics are seen.
 */
export function graphOf(estate: Estate, sees: Sees = () => true): Graph {
  const movers = estate.movers.filter(({ node }) => sees(node.namespace));
  const identities = new Identities(estate, movers, sees);
  const nodes = new Map<string, LineageNode>();
  const edges: LineageEdge[] = [];
  const add = (node: LineageNode): LineageNode => {
    nodes.set(node.id, node);
    return node;
  };
  const seen = (dataset: DatasetRef): LineageNode[] =>
    identities
      .nodesOf(dataset)
      .filter(({ kind, system, namespace }) => kind !== 'topic' || system === null || sees(namespace));

  const groups = new Map(
    estate.clusters.flatMap((cluster) => cluster.groups.map((one) => [one.node.id, one])),
  );
  const ownGroup = ({ group, reads }: Mover): Reader | undefined => {
    const system = group && reads.map((dataset) => identities.clusterOf(dataset)).find(Boolean)?.systems[0];
    return group && system ? groups.get(nodeId('group', group, system)) : undefined;
  };

  for (const mover of movers) {
    const group = ownGroup(mover);
    const node = add(group ? { ...mover.node, lag: group.node.lag } : mover.node);
    const reads = mover.reads.map((dataset) => seen(dataset).map(add));
    const writes = mover.writes.map((dataset) => seen(dataset).map(add));
    for (const input of new Set(reads.flat())) edges.push(readEdge(input, node, group));
    edges.push(...writeEdges(mover, reads, writes));
  }

  const owned = new Set(estate.movers.map(ownGroup));
  for (const cluster of estate.clusters) {
    for (const { node, internal } of cluster.topics.values())
      if (!internal && sees(node.namespace)) add(node);
    for (const group of cluster.groups.filter((one) => !owned.has(one))) {
      const topics = [...group.lags.keys()].flatMap((name) => cluster.topics.get(name)?.node ?? []);
      const namespaces = [...new Set(topics.map(({ namespace }) => namespace))];
      const shown = topics.filter(({ id }) => nodes.has(id));
      if (shown.length === 0 || !namespaces.every(sees)) continue;
      const node = add({ ...group.node, namespace: namespaces.length === 1 ? namespaces[0]! : null });
      edges.push(...shown.map((topic) => readEdge(topic, node, group)));
    }
  }

  const nodesOf: Graph['nodesOf'] = (dataset) => seen(dataset).flatMap(({ id }) => nodes.get(id) ?? []);
  for (const { dataset, table } of estate.tables.filter(({ namespace }) => sees(namespace)))
    for (const node of nodesOf(dataset)) add(withTable(node, table));
  return { nodes, edges, nodesOf };
}
