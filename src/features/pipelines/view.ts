import type { Job } from '../../contract/jobs/job.ts';
import { pipelineDefaults, type Pipeline, type PipelineStatus } from '../../contract/pipelines/pipeline.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { slotOf, syncedTables, topicPrefixOf, type PipelineResource } from './layout.ts';
import { roleOf } from './owned-jobs.ts';
import { isCopyDue } from './plan.ts';
import type { StoredState } from './store.ts';

const isBroken = ({ status }: Job): boolean => ['FAILED', 'DEGRADED', 'LOST'].includes(status);

function statusOf(
  pipeline: PipelineResource,
  state: StoredState,
  jobs: Job[],
  isPlanned: boolean,
): PipelineStatus {
  if (jobs.some(({ status }) => status === 'UNKNOWN')) return 'UNKNOWN';
  if (jobs.length === 0) return state.error ? 'FAILED' : 'PENDING';
  if (pipeline.control.desiredState === 'PAUSED') return isPlanned ? 'PAUSED' : 'PENDING';

  const tables = syncedTables(pipeline, state.tables, state.placements);
  const broken = jobs.filter(isBroken);
  const names = new Set(broken.map(({ name }) => name));
  if (broken.some((job) => roleOf(pipeline, job) !== 'sink')) return 'FAILED';
  if (tables.every(({ placement, sharedSink }) => placement === 'shared' && names.has(sharedSink.job)))
    return 'FAILED';
  if (broken.length > 0 || state.error || tables.some(({ placement }) => placement === 'none'))
    return 'DEGRADED';
  if (tables.some(({ copy }) => copy === 'copying')) return 'COPYING';
  const isRunning =
    isPlanned &&
    state.positioned &&
    !tables.some(isCopyDue) &&
    jobs.every(({ status }) => status === 'RUNNING');
  return isRunning ? 'RUNNING' : 'PENDING';
}

export function pipelineView(
  pipeline: PipelineResource,
  state: StoredState | undefined,
  jobs: Job[],
  hasSlot: boolean,
): Pipeline {
  const { masked, common, control } = pipeline;
  const isPlanned =
    state?.revision === pipeline.revision &&
    state.plannedVersion === pipeline.version &&
    jobs.every(({ settled }) => settled);
  const isAtRest =
    control.desiredState === 'PAUSED' ||
    (state?.positioned === true && state.staleTopics.length === 0 && !state.tables.some(isCopyDue));
  const failing = jobs.find(({ error }) => error !== null);
  return {
    ...pipelineDefaults,
    engine: DEFAULT_NAME,
    ...masked,
    ...common,
    desiredState: control.desiredState,
    status: state ? statusOf(pipeline, state, jobs, isPlanned) : 'PENDING',
    settled: isPlanned && isAtRest,
    error: state?.error ?? (failing ? `${failing.name}: ${failing.error}` : null),
    warnings: state?.warnings ?? [],
    tableCount: state?.revision ? state.tables.length : null,
    topicPrefix: topicPrefixOf(pipeline),
    slot: hasSlot ? slotOf(pipeline) : null,
    jobs: jobs.map((job) => ({ name: job.name, role: roleOf(pipeline, job), status: job.status })),
  };
}
