import pLimit from 'p-limit';
import { randomUUID } from 'node:crypto';
import type { TaskSpec } from '../../contract/batch/task.ts';
import type { Clock } from '../../platform/clock.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import type { Handlers } from '../../platform/http/handlers.ts';
import { listPage } from '../../platform/listing.ts';
import { toMoment } from '../../platform/moments.ts';
import type { TaskResource, Tasks } from '../tasks/index.ts';
import { typedMark, watermarkView } from './marks.ts';
import { loadsByWindow, type Progress } from './progress.ts';

const PREVIEWS_AT_ONCE = 8;

export function progressHandlers(clock: Clock, tasks: Tasks, progress: Progress): Handlers {
  const loading = async (
    name: string,
    by: string,
    does: (task: TaskSpec) => boolean,
  ): Promise<TaskResource> => {
    const task = await tasks.set.get(name);
    if (does(task.masked)) return task;
    throw new HeddleError('conflict', `The task "${name}" does not load by ${by}.`, {
      hint: `Set its incremental.by to ${by}.`,
    });
  };
  const windowed = (name: string): Promise<TaskResource> => loading(name, 'window', loadsByWindow);

  return {
    'tasks.watermark': async ({ params }) =>
      watermarkView(await progress.store.get((await tasks.set.get(params.name)).id)),

    // A load that is running keeps its rows, and leaves this mark as it is.
    async 'tasks.setWatermark'({ params, body, caller }) {
      const task = await loading(
        params.name,
        'watermark',
        ({ incremental }) => incremental?.by === 'watermark',
      );
      const column = task.masked.incremental?.column ?? null;
      const changed = await progress.store.update(task.id, (before) => {
        const mark = typedMark(body, before.mark?.column === column ? before.mark : null);
        return {
          ...before,
          mark: mark && { ...mark, column },
          memory: null,
          basis: before.basis + 1,
          markDate: clock.now(),
          markBy: caller,
        };
      });
      return watermarkView(changed);
    },

    'tasks.window': async ({ params }) => progress.preview(await windowed(params.name)),

    async 'tasks.setOverride'({ params, body }) {
      const task = await windowed(params.name);
      const [from, before] = [toMoment(body.from), body.before ? toMoment(body.before) : null];
      if (before !== null && before <= from) throw invalidField('/before', 'must be later than from');
      await progress.store.update(task.id, (state) => ({
        ...state,
        override: { id: randomUUID(), from, before },
      }));
      return progress.preview(task);
    },

    async 'tasks.clearOverride'({ params }) {
      await progress.store.update((await windowed(params.name)).id, (state) => ({
        ...state,
        override: null,
      }));
    },

    async 'tasks.windows'({ query }) {
      const steps = (await tasks.set.all()).filter(
        ({ masked }) => loadsByWindow(masked) && (query.group ?? masked.group) === masked.group,
      );
      const rows = await pLimit(PREVIEWS_AT_ONCE).map(steps, (task) => progress.preview(task));
      return listPage(rows, query, {
        sort: 'processStepId',
        searched: ({ processStepLabel }) => [processStepLabel],
      });
    },
  };
}
