import type { DatasetRef } from '../../contract/history.ts';
import type { LineageNode } from '../../contract/lineage.ts';
import type { PipelineTable } from '../../contract/pipelines/tables.ts';
import type { Usage } from '../datasets/index.ts';

/** Whether the caller may view a namespace. */
export type Sees = (namespace: string | null) => boolean;

/** A job or a task. */
export interface Mover extends Pick<Usage, 'reads' | 'writes' | 'pairs' | 'group'> {
  node: LineageNode;
  deadLetterTopic: string | null;
}

export interface Reader {
  node: LineageNode;
  /** By the name of each topic that it reads. */
  lags: Map<string, number | null>;
}

export interface Cluster {
  /** The Kafka systems that lead to it. The first names its nodes. */
  systems: string[];
  /** Each as host:port. */
  brokers: string[];
  /** Whether it can be read, so that a topic that it does not list is missing. */
  up: boolean;
  /** By name, the internal ones too. */
  topics: Map<string, { node: LineageNode; internal: boolean }>;
  groups: Reader[];
}

/** A dataset, with the namespace of whatever declares it. */
export interface Site {
  dataset: DatasetRef;
  namespace: string | null;
}

/** Everything that the graph is made of, as it is stored. */
export interface Estate {
  movers: Mover[];
  clusters: Cluster[];
  databases: Site[];
  zones: Site[];
  /** By system. */
  namespaces: Map<string, string | null>;
  /** The tables of pipelines, each with its target and its pipeline's namespace. */
  tables: (Site & { table: PipelineTable })[];
}
