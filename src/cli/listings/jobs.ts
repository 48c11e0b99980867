import type { Job, JobSlot } from '../../contract/jobs/job.ts';
import { changeLines } from '../output/changes.ts';
import { fields } from '../output/fields.ts';
import { table } from '../output/table.ts';
import { linesOf, section, type Line } from '../output/text.ts';
import { count, decimal, shortened, status } from '../output/values.ts';
import type { Listing } from './listing.ts';

export const jobViews: Pick<Listing<'jobs.list', 'jobs.get'>, 'columns' | 'describe' | 'deleteWarning'> = {
  columns: {
    NAME: (job) => job.name,
    STATUS: (job) => status(job.status),
    TYPE: (job) => job.connectorType,
    TASKS: ({ tasks }) => `${tasks.filter((task) => task.state === 'RUNNING').length}/${tasks.length}`,
    ROWS: (job) => count(job.rows, job.exact),
    BAD: (job) => count(job.rowsBad, job.exact),
    'ROWS/S': (job) => decimal(job.throughput),
    NOTE: (job) => shortened(noteOn(job), 160),
  },
  describe: describeJob,
  deleteWarning: (job) => job.slot?.warning,
};

export function slotText({ name, system, status: state, retainedBytes, error }: JobSlot): string {
  if (retainedBytes === null) return `${name}: ${error ?? state ?? 'not read yet'}`;
  return `${name} in ${system}, ${state}, holding back ${retainedBytes} bytes of log`;
}

/** The one thing most worth knowing about a job. */
function noteOn(job: Job): string | null {
  if (job.status === 'UNKNOWN' && job.lastSeen) return `Last seen ${job.lastSeen}`;
  const drift = job.drift && `Drift: ${job.drift.kind} on the engine`;
  return job.error ?? job.notice ?? drift ?? (job.managed ? null : 'Not managed');
}

function describeJob(job: Job): Line[] {
  const { tasks, drift } = job;
  return [
    ...fields({
      name: job.name,
      description: job.description ?? undefined,
      status: job.statusDate ? `${job.status} since ${job.statusDate}` : job.status,
      desiredState: job.desiredState,
      error: job.error ?? undefined,
      notice: job.notice ?? undefined,
      connectorType: job.connectorType,
      connector: `${job.connector} on engine ${job.engine}, last seen ${job.lastSeen ?? 'never'}`,
      managed: job.managed,
      ownedBy: job.ownedBy && `${job.ownedBy.kind} ${job.ownedBy.name}`,
      revision: `${job.revision} by ${job.updatedBy} at ${job.updateDate}`,
      namespace: job.namespace ?? undefined,
      applySet: job.applySet ?? undefined,
      rows: count(job.rows, job.exact),
      rowsBad: count(job.rowsBad, job.exact),
      throughput: decimal(job.throughput),
      measuredBy: job.measuredBy,
      inexactReason: job.inexactReason ?? undefined,
      reads: Object.keys(job.sourceList),
      writes: Object.keys(job.targetList),
      deadLetterTopic: job.deadLetterTopic ?? undefined,
      slot: job.slot ? slotText(job.slot) : undefined,
    }),
    ...section('Labels', fields(job.labels)),
    ...section('Connector config', fields(job.connectorConfig)),
    ...section('Job config', fields(job.jobConfig)),
    ...section(
      'Drift',
      drift ? [`${drift.kind} on the engine, since ${drift.since}`, ...changeLines(drift.changes)] : [],
    ),
    ...section(
      'Tasks',
      table(tasks, {
        ID: (task) => task.id,
        STATE: (task) => status(task.state),
        WORKER: (task) => task.worker,
        ERROR: (task) => task.error,
      }),
    ),
    ...tasks.flatMap(({ id, trace }) => section(`Trace of task ${id}`, trace ? linesOf(trace) : [])),
  ];
}
