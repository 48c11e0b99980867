import type { Task } from '../../../contract/batch/task.ts';
import { matchesLabels } from '../../resources/index.ts';
import { selector } from '../patterns.ts';
import { CLEAR, duration, type ConditionOf, type Reading, type Verdict } from './reading.ts';

function taskFailed({ name, lastInstance: last }: Task): Verdict {
  if (last?.status !== 'FAILED') return CLEAR;
  const summary = `Task ${name} has failed for ${last.logicalTime}${last.error ? `: ${last.error}` : '.'}`;
  return { is: 'holds', summary };
}

function taskLate(task: Task, condition: ConditionOf<'task-late'>, now: Date): Verdict {
  const { seconds = Infinity, noSuccessSeconds = Infinity } = condition;
  const { name, openSince, lastSuccessDate, createDate, disabled, schedule, nextTick } = task;
  const since = (time: string): number => (now.getTime() - Date.parse(time)) / 1000;
  const holds = (what: string): Verdict => ({ is: 'holds', summary: `Task ${name} ${what}.` });
  if (openSince && since(openSince) >= seconds)
    return holds(`was due ${duration(since(openSince))} ago, and has not ended`);
  // A scheduled task has no next tick if its group or schedule is switched off, or the schedule has run its once.
  const resting = disabled || (schedule !== undefined && nextTick === null);
  const waited = since(lastSuccessDate ?? createDate);
  if (resting || waited < noSuccessSeconds) return CLEAR;
  return holds(`has not succeeded ${lastSuccessDate ? 'for' : 'in its first'} ${duration(waited)}`);
}

export function readTasks(
  tasks: Task[],
  condition: ConditionOf<'task-failed' | 'task-late'>,
  now: Date,
): Reading[] {
  const [named, inGroup] = [selector(condition.tasks), selector(condition.groups)];
  return tasks
    .filter(
      ({ name, group = '', labels }) =>
        named(name) && inGroup(group) && matchesLabels(labels, condition.label),
    )
    .map((task) => ({
      subject: { task: task.name },
      verdict: condition.type === 'task-failed' ? taskFailed(task) : taskLate(task, condition, now),
    }));
}
