import type { Job, JobSlot } from '../../contract/jobs/job.ts';
import type { SourceStatus } from '../../contract/status.ts';
import { datasetMap } from '../history/index.ts';
import type { JobEngine } from './job-engine.ts';
import { activeHold, connectorOf, engineOf, type JobResource } from './job.ts';
import { isSettled } from './plan.ts';
import type { JobState } from './state-store.ts';
import { desiredOf } from './tracked-job.ts';

/** While the engine cannot be reached, a job is UNKNOWN and everything else is as it was last seen. */
export function jobView(
  job: JobResource,
  state: JobState | undefined,
  type: JobEngine,
  engine: SourceStatus,
  now: Date,
  slot: JobSlot | null,
): Job {
  const { masked, control } = job;
  const described = type.describe(masked);
  const direction = state?.direction ?? described.direction;
  const unknown = engine.up === false || (engine.up === null && engine.lastSuccess !== null);
  const inexactReason = state?.totals.doubt ?? state?.totals.flaw ?? null;
  // Named one by one: an object that is built by spreading is several times slower to make and to write out.
  const { id, name, namespace, description, labels, revision, applySet, createDate, updateDate, updatedBy } =
    job.common;
  return {
    id,
    name,
    namespace,
    description,
    labels,
    template: job.common.template,
    rendered: job.common.rendered,
    ownedBy: job.common.ownedBy,
    revision,
    applySet,
    createDate,
    updateDate,
    updatedBy,
    taskId: masked.taskId ?? job.id,
    connector: connectorOf(masked),
    engine: engineOf(masked),
    connectorCategory: type.category,
    connectorType: described.connectorType,
    direction,
    connectorConfig: masked.connectorConfig,
    jobConfig: masked.jobConfig ?? {},
    udfUpload: masked.udfUpload ?? null,
    desiredState: control.desiredState,
    status: unknown ? 'UNKNOWN' : (state?.status ?? 'PENDING'),
    statusDate: unknown ? engine.lastSuccess : (state?.statusDate ?? null),
    lastSeen: engine.lastSuccess,
    settled: state !== undefined && isSettled(desiredOf(job, now), state.applied),
    managed: control.managed,
    drift: state?.drift ?? null,
    tasks: (state?.tasks ?? []).map((task) => ({ ...task, trace: task.trace ?? null })),
    error: (unknown ? engine.error : null) ?? state?.stepError ?? state?.error ?? null,
    notice: activeHold(control, now)?.notice ?? control.notice,
    rows: state?.totals.rows ?? null,
    rowsBad: state?.totals.rowsBad ?? null,
    measuredBy: state?.totals.measuredBy ?? null,
    exact: state !== undefined && inexactReason === null,
    inexactReason,
    throughput: unknown ? null : (state?.throughput ?? null),
    sourceList: datasetMap(state?.datasets.reads ?? []),
    targetList: datasetMap(state?.datasets.writes ?? []),
    deadLetterTopic: direction === 'source' ? null : described.deadLetterTopic,
    slot,
  };
}
