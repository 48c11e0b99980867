import type { Platform } from '../../platform/feature.ts';
import type { Loop, Pass } from '../../platform/loop.ts';
import { same } from '../../platform/same.ts';
import type { Datasets, Usage } from '../datasets/index.ts';
import { ending, placementOf, type Instance, type Occupant } from '../instances/index.ts';
import type { TaskResource } from '../tasks/index.ts';
import type { Actions } from './actions.ts';
import type { ExecutionParts, Executions } from './executions.ts';

export const KEEPER_LOOP = 'task-keeper';

type KeeperParts = ExecutionParts & { executions: Executions; actions: Actions; datasets: Datasets };

/** Takes over from dead runners, and makes instances, batch runs and dataset lists follow the tasks. */
export function keeperLoop({ clock, config }: Platform, parts: KeeperParts): Loop {
  const { tasks, instances, progress, executions, actions, datasets } = parts;

  async function endLapsed(instance: Instance): Promise<void> {
    if (instance.runtime === null) {
      await executions.end(instance, 'failed', { error: 'Its tool did not end the step in time.' });
      return;
    }
    // Whatever it had staged is not committed, unless it had begun to: then the next attempt finds out.
    const error = `The runner ${instance.runner} stopped answering.`;
    await executions.end(instance, 'lost', { error, rows: instance.intent === null ? 0 : null });
  }

  async function retire({ id }: TaskResource, running: Occupant[]): Promise<void> {
    for (const occupant of running.filter(({ canceled }) => !canceled))
      await actions.cancel({ id: occupant.id, caller: 'heddle', comment: 'Its task was deleted.' });
    if (running.length > 0) return;
    await Promise.all([datasets.forget(id), progress.store.delete(id), progress.memories.prune(id)]);
    await tasks.set.purge(id);
  }

  /** The instances are read first, so that none is moved to where its task was before it was made. */
  async function follow(): Promise<void> {
    const placements = await instances.store.placements();
    if (placements.length === 0) return;
    const [all, groups] = await Promise.all([tasks.set.all(), tasks.groupsByName()]);
    const specs = new Map(all.map(({ id, masked }) => [id, masked]));
    for (const { taskId, ...placement } of placements) {
      const spec = specs.get(taskId);
      const wanted = spec && placementOf(spec, groups.get(spec.group)?.masked);
      if (same(wanted, placement)) continue;
      await instances.store.changeWaiting(
        taskId,
        wanted ?? ending('CANCELED', clock.now(), 'Its task was deleted.'),
      );
      instances.wakeRunners();
    }
  }

  function begin(): Pass {
    const recorded = new Map<string, Usage>();
    return async () => {
      for (const instance of await instances.queue.lapsed()) await endLapsed(instance);
      await follow();
      const all = await tasks.set.all({ tombstones: true });
      if (all.length === 0) return;
      const [occupants, datasetsOf] = await Promise.all([instances.queue.occupants(), tasks.datasets()]);
      for (const task of all) {
        const { id, name, masked, deleted } = task;
        const running = occupants.filter(({ taskId, status }) => taskId === id && status === 'RUNNING');
        if (deleted) {
          await retire(task, running);
          recorded.delete(id);
          continue;
        }
        const usage: Usage = {
          id,
          kind: 'task',
          name,
          type: masked.type,
          running: running.length > 0,
          group: null,
          ...datasetsOf(masked),
        };
        if (!same(usage, recorded.get(id))) await datasets.record(usage);
        recorded.set(id, usage);
      }
      await instances.closeBatches();
    };
  }

  return { name: KEEPER_LOOP, everySeconds: Math.min(config.pollSeconds, 2), begin };
}
