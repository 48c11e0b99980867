import { newId } from '../../platform/mongo.ts';
import type { ExecutionParts } from '../executions/index.ts';
import { placementOf, type Instance } from '../instances/index.ts';
import type { TaskResource } from '../tasks/index.ts';
import { slotsFor, type Limits } from './dispatch.ts';
import { LEASE_MS } from './heartbeat.ts';

const CANDIDATES = 8;

export interface Claimed {
  task: TaskResource;
  instance: Instance;
}

export async function limitsOf(
  { tasks }: Pick<ExecutionParts, 'tasks'>,
  { masked }: TaskResource,
  { group }: Instance,
): Promise<Limits> {
  const own = group === null ? undefined : await tasks.groups.find(group);
  return { maxOpen: masked.maxOpen ?? 1, concurrency: own?.masked.concurrency };
}

/** Takes the first instance of the runtime's queue that no limit holds back. */
export async function claimNext(
  parts: ExecutionParts,
  runtime: string,
  runner: string,
  now: Date,
): Promise<Claimed | undefined> {
  const { tasks, instances } = parts;
  const full = { ids: [] as string[], taskIds: [] as string[], groups: [] as string[] };
  for (;;) {
    const [candidates, occupants] = await Promise.all([
      instances.queue.candidates(runtime, now, full, CANDIDATES),
      instances.queue.occupants(),
    ]);
    if (candidates.length === 0) return undefined;
    for (const candidate of candidates) {
      const task = await tasks.set.findById(candidate.taskId);
      // The keeper is about to cancel or move it.
      if (!task || task.deleted || placementOf(task.masked, undefined).runtime !== runtime) {
        full.ids.push(candidate.id);
        continue;
      }
      const slots = slotsFor(candidate, await limitsOf(parts, task, candidate), occupants);
      if (slots === 'task') full.taskIds.push(candidate.taskId);
      else if (slots === 'group') full.groups.push(candidate.group!);
      else {
        const changes = {
          ...slots,
          holder: newId(),
          runner,
          startDate: candidate.startDate ?? now,
          reason: null,
        };
        const instance = await instances.queue.claim(candidate, changes, LEASE_MS);
        if (instance) return { task, instance };
        break;
      }
    }
  }
}
