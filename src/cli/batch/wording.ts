import { openStatuses, type InstanceStatus, type TaskInstance } from '../../contract/batch/instance.ts';
import { progressBar } from '../output/progress.ts';
import { counted, decimal } from '../output/values.ts';

const STATES: Record<InstanceStatus, string> = {
  QUEUED: 'is queued',
  RUNNING: 'is running',
  RETRYING: 'waits to be retried',
  SUCCEEDED: 'succeeded',
  FAILED: 'failed',
  SKIPPED: 'was skipped',
  CANCELED: 'was canceled',
};

export const isOpen = ({ status }: TaskInstance): boolean => openStatuses.includes(status);

export const titleOf = ({ taskName, logicalTime }: TaskInstance): string => `${taskName} for ${logicalTime}`;

/** What the instances that succeeded have loaded. A count that any of them lacks is left out. */
function countsOf(instances: TaskInstance[]): string {
  const succeeded = instances.filter(({ status }) => status === 'SUCCEEDED');
  const total = (field: 'rows' | 'rowsBad', noun: string): string[] => {
    const counts = succeeded.map((instance) => instance[field]);
    if (counts.length === 0 || counts.includes(null)) return [];
    return [
      counted(
        counts.reduce((sum: number, count) => sum + count!, 0),
        noun,
      ),
    ];
  };
  const parts = [...total('rows', 'row'), ...total('rowsBad', 'bad row')];
  return parts.length > 0 ? `: ${parts.join(', ')}` : '';
}

/** "Task orders for 2026-03-01T02:00:00.000Z succeeded after 1.2 s: 1200 rows, 3 bad rows" */
export function outcomeLine(instance: TaskInstance): string {
  const { status, startDate, endDate } = instance;
  const seconds = startDate && endDate ? (Date.parse(endDate) - Date.parse(startDate)) / 1000 : null;
  const took = seconds === null ? '' : ` after ${decimal(seconds)} s`;
  return `Task ${titleOf(instance)} ${STATES[status]}${took}${countsOf([instance])}`;
}

/** "2 of 3 instances succeeded: 800 rows, 0 bad rows" */
export function summaryLine(instances: TaskInstance[]): string {
  const succeeded = instances.filter(({ status }) => status === 'SUCCEEDED').length;
  return `${succeeded} of ${counted(instances.length, 'instance')} succeeded${countsOf(instances)}`;
}

/** Why an instance that has ended did not succeed. */
export function failureLine(instance: TaskInstance): string {
  const { status, error, reason } = instance;
  const cause = status === 'FAILED' ? (error ?? reason) : reason;
  return `${titleOf(instance)} ${STATES[status]}${cause ? `: ${cause}` : '.'}`;
}

/** What holds an open instance up. */
export function delaysOf(instance: TaskInstance): string[] {
  const { status, taskName, reason, error, executions, nextAttempt } = instance;
  const retry = `attempt ${executions.length} failed, and the next is due at ${nextAttempt}: ${error}`;
  return [
    ...(status === 'RETRYING' ? [`${titleOf(instance)}: ${retry}`] : []),
    ...(reason ? [`${taskName}: ${reason}`] : []),
  ];
}

export function progressLine(open: TaskInstance[], total: number): string {
  const { status, progress } = open[0]!;
  if (total > 1) {
    const ended = total - open.length;
    const running = open.filter((instance) => instance.status === 'RUNNING');
    const done = running.reduce((sum, instance) => sum + (instance.progress?.fraction ?? 0), ended);
    return `${progressBar(done / total)} ${ended} of ${total} ended, ${running.length} running`;
  }
  if (!progress) return status.toLowerCase();
  const { fraction, phase, rows } = progress;
  return `${fraction === null ? '' : `${progressBar(fraction)} `}${phase}${rows === null ? '' : `, ${counted(rows, 'row')}`}`;
}
