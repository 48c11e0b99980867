import { hasEnded, type FlinkFailure, type FlinkJob } from '../../adapters/flink/index.ts';
import type { Observed } from '../jobs/index.ts';
import type { Deployment } from './store.ts';

/** Twice Flink's longest wait between restarts. A job that has run this long without checkpoints has recovered. */
const RECOVERED_MS = 120_000;
const LOOP = 3;

/** One Flink job, as one sweep saw it. */
export interface Sighting {
  job: FlinkJob;
  /** Newest first. */
  failures: FlinkFailure[];
  checkpointTime: number | null;
}

export function isWorking({ state, tasks }: FlinkJob): boolean {
  return state === 'RUNNING' && tasks.total > 0 && tasks.running + tasks.finished === tasks.total;
}

type Condition = Omit<Observed, 'config'>;

const condition = (state: Condition['state'], status: Condition['status']): Condition => ({
  state,
  status,
  direction: null,
  trace: null,
  tasks: [],
});

function ending(state: string, trace = 'It failed, and Flink no longer has the reason.'): Condition {
  if (state === 'CANCELED') return condition('STOPPED', 'STOPPED');
  if (state === 'FINISHED') return condition('RUNNING', 'FINISHED');
  return { ...condition('RUNNING', 'FAILED'), tasks: [{ id: 0, state, worker: null, trace }] };
}

/** Flink calls a job in a restart loop RUNNING for much of the time. Only a checkpoint shows that it got past a failure. */
export function conditionOf({ job, failures, checkpointTime }: Sighting): Condition {
  if (hasEnded(job)) return ending(job.state, failures[0]?.stacktrace);
  const open = failures.filter(({ timestamp }) => timestamp > (checkpointTime ?? 0));
  const now = job['start-time'] + job.duration;
  const isFailing = open[0] !== undefined && (!isWorking(job) || now - open[0].timestamp < RECOVERED_MS);
  const status = isFailing
    ? open.length >= LOOP
      ? 'FAILED'
      : 'DEGRADED'
    : isWorking(job)
      ? 'RUNNING'
      : 'PENDING';
  const task = isFailing
    ? { state: 'RESTARTING', trace: open[0]!.stacktrace }
    : { state: job.state, trace: null };
  return { ...condition('RUNNING', status), tasks: [{ id: 0, worker: null, ...task }] };
}

/** Of a job that Heddle submitted. `sighting` is of its current attempt, if Flink has that. */
export function deployedCondition(
  { state, halted, ended }: Pick<Deployment, 'state' | 'halted' | 'ended'>,
  sighting: Sighting | undefined,
): Condition {
  if (sighting && !hasEnded(sighting.job)) return conditionOf(sighting);
  if (state !== 'RUNNING') return condition(state, state);
  if (!halted && sighting) return conditionOf(sighting);
  if (!halted && ended) return ending(ended);
  return { ...condition('RUNNING', 'PENDING'), stranded: true };
}
