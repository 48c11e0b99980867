import { ApiError } from '../../client/index.ts';
import type { TaskInstance } from '../../contract/batch/instance.ts';
import { CliError } from '../failure.ts';
import type { Session } from '../session.ts';

export const SUBJECT_HELP = 'A task, for its latest execution; or the id of an instance or an execution.';

/** What a name or an id on the command line stands for. */
export interface Subject {
  /** Oldest first: all of an instance's, or else one at most. */
  executions: string[];
  /** The instance that was named, or the task's open one. */
  instance?: Pick<TaskInstance, 'id'>;
}

async function found<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof ApiError && error.problem.code === 'not_found') return undefined;
    throw error;
  }
}

export async function findSubject(session: Session, word: string): Promise<Subject> {
  const task = await found(session.call('tasks.get', { params: { name: word } }));
  if (task) {
    const { items } = await session.call('history.list', { query: { taskId: task.taskId, limit: 1 } });
    return { executions: items.map(({ id }) => id), instance: task.openInstance ?? undefined };
  }
  const instance = await found(session.call('task-instances.get', { params: { id: word } }));
  if (instance) return { executions: instance.executions, instance };
  const run = await found(session.call('history.get', { params: { id: word } }));
  if (run?.execution) return { executions: [run.id] };
  throw new CliError('failed', `There is no task, instance or execution "${word}".`, {
    hint: 'List them with `heddle get tasks` or `heddle get instances`. For a job, see `heddle describe job`.',
  });
}

export function notStarted(word: string): CliError {
  return new CliError('failed', `"${word}" has no execution yet.`);
}
