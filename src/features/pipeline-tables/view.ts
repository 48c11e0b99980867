import type { Job } from '../../contract/jobs/job.ts';
import type { PipelineTable, TablePhase } from '../../contract/pipelines/tables.ts';
import { printTable } from '../databases/index.ts';
import { hasFailed } from './decisions.ts';
import type { Reading } from './reading.ts';
import type { TableState } from './store.ts';

/** What the tables of a pipeline have in common. */
export interface Surroundings {
  paused: boolean;
  maxRejectedRows: number;
  /** The jobs that follow the log and that copy tables. */
  source: Job | undefined;
  copy: Job | undefined;
}

type Standing = [TablePhase, reason: string | null];

/** Null unless the target lacks changes for good. */
export function gapOf({ missed, missedAccepted }: TableState): string | null {
  if (missed.count <= missedAccepted) return null;
  return `Retention removed ${missed.count} changes before the target got them. Remove the table from the pipeline and add it again to copy it anew, or resume it with force.`;
}

function standingOf({ table, state, job, progress }: Reading, around: Surroundings): Standing {
  const { trouble, obstacle, copyEnd } = state;
  const gap = gapOf(state);
  const isCopied = table.copy === 'done' || table.copy === 'skipped';
  const reader = isCopied ? around.source : around.copy;
  if (state.goal === 'none') return ['STOPPED', state.stopReason];
  const unknown = [job, reader].find((each) => each?.status === 'UNKNOWN');
  if (unknown) return ['UNKNOWN', unknown.error];
  if (around.paused) return ['PAUSED', null];
  if (obstacle) return ['FAILED', `It cannot move to another sink: ${obstacle}`];
  if (trouble && !trouble.refusal) return ['FAILED', trouble.reason];
  if (!trouble && hasFailed(job)) return ['FAILED', job.error];
  if (hasFailed(reader)) return ['FAILED', `The source cannot be read: ${reader.error}`];
  const lost = [job, reader].find((each) => each?.status === 'LOST');
  if (lost) return ['FAILED', `The job "${lost.name}" is gone from its engine.`];
  if (gap) return ['FAILED', gap];
  if (table.copy === 'waiting') return ['WAITING', 'Its full copy has not begun.'];
  if (isCopied && around.copy) return ['WAITING', 'The log is not read while other tables are copied.'];
  const halted = [job, reader].find((each) => each && each.desiredState !== 'RUNNING');
  if (halted) return ['WAITING', `The job "${halted.name}" is ${halted.desiredState.toLowerCase()}.`];
  if (!reader && isCopied) return ['WAITING', 'Its jobs are starting.'];
  const doing = trouble && `Heddle is setting aside a row that the target refused: ${trouble.reason}`;
  if (table.copy === 'skipped') return ['FOLLOWING', doing];
  if (!isCopied || copyEnd === null) return ['COPYING', doing];
  if (!progress) return ['UNKNOWN', 'Its offsets are not known.'];
  return [progress.at < copyEnd ? 'COPYING' : 'FOLLOWING', doing];
}

export function tableView(reading: Reading, around: Surroundings): PipelineTable {
  const { table, state, job, progress, rejected } = reading;
  const [phase, reason] = standingOf(reading, around);
  const pendingRows = progress && progress.end - Math.max(progress.at, progress.start);
  const doubt = pendingRows
    ? 'The sink may have written some of the pending rows since its last commit.'
    : null;
  const inexactReason = progress ? doubt : 'Its offsets are not known.';
  return {
    source: printTable(table.source),
    target: printTable(table.target),
    topic: table.topic,
    phase,
    reason,
    job: job?.name ?? null,
    ownSink: state.goal !== 'shared',
    rows:
      progress && Math.max(0, Math.max(progress.at, state.missed.upTo) - state.missed.count - rejected.total),
    exact: inexactReason === null,
    inexactReason,
    pendingRows,
    delaySeconds: progress?.delaySeconds ?? null,
    rejectedRows: rejected.open,
    rejectedRowsTotal: rejected.total,
    maxRejectedRows: around.maxRejectedRows,
    observedDate: progress && new Date(progress.observedAt).toISOString(),
  };
}
