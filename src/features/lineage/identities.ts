import { posix } from 'node:path';
import type { DatasetRef } from '../../contract/history.ts';
import { nodeId, type LineageNode } from '../../contract/lineage.ts';
import { standardNamespace } from '../datasets/index.ts';
import type { Cluster, Estate, Mover, Sees, Site } from './estate.ts';
import { breadthOf, FilePatterns } from './file-patterns.ts';
import { absentTopicNode, nodeOf } from './nodes.ts';

const FILES = /^(file$|(s3|wasbs|abfss|gs|hdfs):)/;
const SQL = /^(postgres|mysql):/;

function serverOf(namespace: string): string {
  return standardNamespace(namespace).replace(/\/\/(127\.0\.0\.1|\[?::1\]?)(?=:)/, '//localhost');
}

/** Neither a task's nor a sink's spelling of a table tells its letter case, so that is left out. */
function keyOf({ namespace, name }: DatasetRef): string {
  const server = serverOf(namespace);
  if (server === 'file') return `file://${posix.normalize(name)}`;
  return `${server}/${SQL.test(server) ? name.toLowerCase() : name}`;
}

/** Gives one node to each table, folder and topic, however it is named. */
export class Identities {
  readonly #estate: Estate;
  readonly #sees: Sees;
  readonly #nodes = new Map<string, LineageNode>();
  readonly #files = new FilePatterns<LineageNode>();
  readonly #databases: Map<string, Site>;

  /**
   * Files get their nodes in an order: landing zones, what is written, what is read, and of each the broadest first. A
   * later pattern has no node of its own if it meets an earlier one's.
   */
  constructor(estate: Estate, movers: Mover[], sees: Sees) {
    this.#estate = estate;
    this.#sees = sees;
    this.#databases = new Map(estate.databases.toReversed().map((site) => [keyOf(site.dataset), site]));
    for (const { dataset, namespace } of estate.zones) if (sees(namespace)) this.#addFile(dataset, namespace);
    for (const side of ['writes', 'reads'] as const) {
      const files = movers
        .flatMap((mover) => mover[side].filter(({ namespace }) => FILES.test(namespace)))
        .map((dataset) => ({ dataset, breadth: breadthOf(dataset.name) }))
        .sort((a, b) => b.breadth - a.breadth || Number(!a.dataset.system) - Number(!b.dataset.system));
      for (const { dataset } of files) this.#addFile(dataset);
    }
  }

  clusterOf({ namespace, system }: DatasetRef): Cluster | undefined {
    if (!namespace.startsWith('kafka:')) return undefined;
    return this.#estate.clusters.find(({ systems, brokers }) =>
      system
        ? systems.includes(system)
        : brokers.some((broker) => serverOf(`kafka://${broker}`) === serverOf(namespace)),
    );
  }

  /** A pattern of files may meet several nodes. Anything else has one. */
  nodesOf(dataset: DatasetRef): LineageNode[] {
    if (FILES.test(dataset.namespace)) return this.#files.meeting(keyOf(dataset));
    const cluster = this.clusterOf(dataset);
    const listed = cluster?.topics.get(dataset.name);
    if (listed) return [listed.node];
    const id = cluster ? nodeId('topic', dataset.name, cluster.systems[0]) : keyOf(dataset);
    if (!this.#nodes.has(id)) {
      const node = cluster
        ? absentTopicNode(dataset.name, cluster.systems[0]!, `kafka://${cluster.brokers[0]}`, cluster.up)
        : this.#nodeOutside(dataset);
      this.#nodes.set(id, node);
    }
    return [this.#nodes.get(id)!];
  }

  #addFile(dataset: DatasetRef, namespace = this.#namespaceOf(dataset.system)): void {
    const id = keyOf(dataset);
    if (this.#files.meeting(id).length === 0)
      this.#files.set(id, this.#node(dataset, 'file', { dataset, namespace }));
  }

  #nodeOutside(dataset: DatasetRef): LineageNode {
    const { namespace, name, system } = dataset;
    const database = this.#databases.get(keyOf({ ...dataset, name: name.split('.')[0]! }));
    const site = database ?? { dataset, namespace: this.#namespaceOf(system) };
    if (namespace.startsWith('kafka:')) return this.#node(dataset, 'topic', site);
    if (/^https?:/.test(namespace)) return this.#node(dataset, 'api', site);
    return this.#node(dataset, SQL.test(namespace) && !name.includes('.') ? 'database' : 'table', site);
  }

  #node(
    dataset: DatasetRef,
    kind: LineageNode['kind'],
    { dataset: { system }, namespace }: Site,
  ): LineageNode {
    const own = {
      id: keyOf(dataset),
      kind,
      name: dataset.name || '/',
      location: serverOf(dataset.namespace),
    };
    return nodeOf(this.#sees(namespace) ? { ...own, system, namespace } : own);
  }

  #namespaceOf(system: string | null): string | null {
    return (system && this.#estate.namespaces.get(system)) || null;
  }
}
