import type { Task } from '../../contract/batch/task.ts';
import type { Job } from '../../contract/jobs/job.ts';
import { nodeId, type LineageNode } from '../../contract/lineage.ts';
import { tablePhases, type PipelineTable, type TablePhase } from '../../contract/pipelines/tables.ts';
import { recordsOf, type GroupLag, type Snapshot, type TopicDocument } from '../catalog/index.ts';
import { namespaceOf, prefixOf, recordsReason, writeRateOf } from '../topics/index.ts';

type Health = NonNullable<LineageNode['health']>;

/** Any other status is idle. STOPPED means more for a group and for a table than for a job. */
const STATUSES: Partial<Record<Health, string[]>> = {
  failed: ['FAILED', 'LOST', 'STALLED'],
  warning: ['DEGRADED', 'RETRYING', 'FALLING_BEHIND', 'MISSING'],
  unknown: ['UNKNOWN', 'PENDING', 'WAITING'],
  ok: [
    'RUNNING',
    'QUEUED',
    'SUCCEEDED',
    'ACTIVE',
    'CAUGHT_UP',
    'CATCHING_UP',
    'STEADY',
    'COPYING',
    'FOLLOWING',
  ],
};
const HEALTHS = new Map(
  Object.entries(STATUSES).flatMap(([health, all]) => all.map((status) => [status, health as Health])),
);

export function nodeOf(given: Pick<LineageNode, 'id' | 'kind' | 'name'> & Partial<LineageNode>): LineageNode {
  const { id, kind, name, location = null, system = null, namespace = null, type = null } = given;
  const { status = null, error = null, rate = null, rows = null, rowsBad = null, lag = null } = given;
  const { health = status === null ? null : (HEALTHS.get(status) ?? 'idle'), exact = true } = given;
  const place = { id, kind, name, location, system, namespace, type };
  return Object.assign(place, { status, health, error, rate, rows, rowsBad, exact, lag, distance: null });
}

export function jobNode(job: Job): LineageNode {
  const { name, namespace, connectorType: type, status, error, throughput: rate, rows, rowsBad, exact } = job;
  const id = nodeId('job', name);
  return nodeOf({ id, kind: 'job', name, namespace, type, status, error, rate, rows, rowsBad, exact });
}

function rateOf(last: Task['lastInstance']): number | null {
  if (last?.status !== 'SUCCEEDED' || last.rows === null || !last.startDate || !last.endDate) return null;
  const seconds = Math.max(1, (Date.parse(last.endDate) - Date.parse(last.startDate)) / 1000);
  return Number((last.rows / seconds).toPrecision(4));
}

export function taskNode(task: Task): LineageNode {
  const { name, namespace, type, rows, rowsBad, openInstance, lastInstance } = task;
  const status = task.disabled && !openInstance ? 'DISABLED' : (task.status ?? 'NEVER_RUN');
  const [id, rate] = [nodeId('task', name), rateOf(lastInstance)];
  const { error } = openInstance ?? lastInstance ?? {};
  return nodeOf({ id, kind: 'task', name, namespace, type, status, error, rate, rows, rowsBad });
}

/** A cluster's last snapshot. While it is not `up`, nothing in it counts as current. */
export interface Sighting {
  snapshot: Snapshot;
  up: boolean;
  location: string;
}

export function topicNode(document: TopicDocument, { snapshot, up, location }: Sighting): LineageNode {
  const { system } = snapshot;
  return nodeOf({
    id: nodeId('topic', document.topic, system),
    kind: 'topic',
    name: document.topic,
    location,
    system,
    namespace: namespaceOf(document, snapshot),
    status: up ? document.status : 'UNKNOWN',
    rate: up ? writeRateOf(document, snapshot) : null,
    rows: up ? recordsOf(document) : null,
    exact: recordsReason(document) === null,
  });
}

/** A topic that a job or a task names, and that has not been seen in its cluster. */
export function absentTopicNode(name: string, system: string, location: string, up: boolean): LineageNode {
  const [id, namespace] = [nodeId('topic', name, system), prefixOf(name) || null];
  return nodeOf({ id, kind: 'topic', name, location, system, namespace, status: up ? 'MISSING' : 'UNKNOWN' });
}

export function groupNode(group: GroupLag, { snapshot: { system }, up }: Sighting): LineageNode {
  const { progress, document, trend, lag } = group;
  const identity = { id: nodeId('group', group.group, system), kind: 'group', name: group.group } as const;
  if (!up) return nodeOf({ ...identity, system, status: 'UNKNOWN' });
  const health = progress === 'STOPPED' ? 'warning' : undefined;
  const rate = document.error === null ? trend.consumeRate : null;
  return nodeOf({ ...identity, system, status: progress, health, error: document.error, rate, lag });
}

/** Adds what a pipeline knows of its target. Where several tables go into one, the counts add up and the worst phase shows. */
export function withTable(node: LineageNode, table: PipelineTable): LineageNode {
  const isFirst = node.status === null;
  const sum = (known: number | null, own: number | null): number | null =>
    isFirst ? own : known === null || own === null ? null : known + own;
  const counted = {
    ...node,
    rows: sum(node.rows, table.rows),
    rowsBad: sum(node.rowsBad, table.rejectedRows),
    lag: sum(node.lag, table.pendingRows),
    exact: node.exact && table.exact,
  };
  if (!isFirst && tablePhases.indexOf(node.status as TablePhase) <= tablePhases.indexOf(table.phase))
    return counted;
  const health = table.phase === 'STOPPED' ? 'failed' : (HEALTHS.get(table.phase) ?? 'idle');
  return { ...counted, status: table.phase, health, error: health === 'failed' ? table.reason : null };
}
