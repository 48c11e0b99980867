import { createHash } from 'node:crypto';
import type { DesiredState } from '../../contract/jobs/job.ts';
import type { PipelineJob, PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import type { CatalogTable, DatabaseType, TableName } from '../databases/index.ts';
import type { Resource } from '../resources/index.ts';

export const PIPELINE_LOOP = 'pipeline';

export interface PipelineControl {
  desiredState: Exclude<DesiredState, 'STOPPED'>;
}
export type PipelineResource = Resource<PipelineSpec, PipelineControl>;

/** A source table, and where its rows go. On MySQL a schema is a database. */
export interface Route {
  source: TableName;
  target: TableName;
  /** What its rows have in the origin column. Null if the target has none. */
  origin: string | null;
  /** The source's columns, as last seen. */
  columns: string[];
  /** Those that are not synced. */
  omitted: string[];
  /** Those of MySQL's type FLOAT. */
  floats: string[];
}

export function columnsOf({ columns }: CatalogTable): Pick<Route, 'columns' | 'floats'> {
  return {
    columns: columns.map(({ name }) => name),
    floats: columns.filter(({ declared }) => declared.startsWith('float')).map(({ name }) => name),
  };
}

export interface TrackedTable extends Route {
  /** `done`: all its rows are in its topic. `skipped`: only its log is followed. */
  copy: 'waiting' | 'copying' | 'done' | 'skipped';
}

/** Which sink carries a table. With `none` its changes wait in its topic. */
export type Placement = 'shared' | 'own' | 'none';

export interface Sink {
  job: string;
  connector: string;
  group: string;
}

export interface SyncedTable extends TrackedTable {
  id: string;
  /** Shared by the tables that go into one. */
  targetId: string;
  /** It has one partition. */
  topic: string;
  placement: Placement;
  sharedSink: Sink;
  /** Named even while there is no such job. */
  ownSink: Sink;
  deadLetterTopic: string;
}

export interface End {
  system: string;
  type: DatabaseType;
  host: string;
  port: number;
  database: string;
}

/** What a pipeline has been expanded into. It has no tables until its first pass. */
export interface Layout {
  pipeline: PipelineResource;
  engine: string;
  kafkaSystem: string;
  source: End;
  target: End;
  topicPrefix: string;
  /** Of its replication slot and its publication. */
  slot: string | null;
  sourceJob: string;
  jobs: Pick<PipelineJob, 'name' | 'role'>[];
  tables: SyncedTable[];
}

type Identity = Pick<PipelineResource, 'id' | 'name' | 'masked'>;

export const keyOf = ({ schema, name }: TableName): string => JSON.stringify([schema, name]);

const digest = (text: string, length: number): string =>
  createHash('sha256').update(text).digest('hex').slice(0, length);

export const tableId = ({ id }: Identity, source: TableName): string => digest(id + keyOf(source), 12);

/** The id is in it, so that a pipeline shares nothing with a deleted one of its name. */
export function ownNameOf({ id, name }: Identity): string {
  return `${name.replace(/[^a-z\d]+/gi, '-').slice(0, 60)}-${digest(id, 6)}`.replace(/^-/, '');
}

export const topicPrefixOf = (pipeline: Identity): string =>
  pipeline.masked.topicPrefix ?? ownNameOf(pipeline);

export const slotOf = ({ id }: Identity): string => `heddle_${id}`;

/** As Debezium spells a name in a topic. */
export const inTopic = (name: string): string => name.replace(/[^\w.-]/g, '_');

export function topicOf(pipeline: Identity, { schema, name }: TableName): string {
  return `${topicPrefixOf(pipeline)}.${inTopic(schema)}.${inTopic(name)}`;
}

/** Its topics that hold no table. Those have one more dot. */
export function serviceTopics(pipeline: Identity): { heartbeat: string; schemaHistory: string } {
  const prefix = topicPrefixOf(pipeline);
  return { heartbeat: `${prefix}.heartbeat`, schemaHistory: `${prefix}.schema-history` };
}

export function deadLetterTopicOf(pipeline: Identity, source: TableName): string {
  return `${topicPrefixOf(pipeline)}.rejected.${tableId(pipeline, source)}`;
}

/** `part` starts with the job's role. */
export function jobIdentity(pipeline: Identity, part: string): { name: string; connector: string } {
  return { name: `${pipeline.name}-${part}`, connector: `${ownNameOf(pipeline)}-${part}` };
}

/** A TRUNCATE of one table must not empty a target that others write too, so those have a sink apart. */
export const sharedPart = ({ origin }: Route): string => (origin === null ? 'sink' : 'sink-merged');
export const ownPart = (id: string): string => `sink-${id}`;

export function syncedTables(
  pipeline: Identity,
  tables: TrackedTable[],
  placements: Record<string, Placement>,
): SyncedTable[] {
  const sink = (part: string): Sink => {
    const { name, connector } = jobIdentity(pipeline, part);
    return { job: name, connector, group: `connect-${connector}` };
  };
  return tables.map((table) => {
    const id = tableId(pipeline, table.source);
    return {
      ...table,
      id,
      targetId: digest(`${pipeline.id} target ${keyOf(table.target)}`, 12),
      topic: topicOf(pipeline, table.source),
      placement: placements[id] ?? 'shared',
      sharedSink: sink(sharedPart(table)),
      ownSink: sink(ownPart(id)),
      deadLetterTopic: deadLetterTopicOf(pipeline, table.source),
    };
  });
}
