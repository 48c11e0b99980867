import pLimit from 'p-limit';
import type { BatchRun } from '../../contract/batch/group.ts';
import type { TaskInstance } from '../../contract/batch/instance.ts';
import type { Clock } from '../../platform/clock.ts';
import { notFound } from '../../platform/errors.ts';
import type { Handlers } from '../../platform/http/handlers.ts';
import { listPage, wholeList } from '../../platform/listing.ts';
import { badRowsFile, Steps, type Actions } from '../executions/index.ts';
import type { RunRecord } from '../history/index.ts';
import { Requests, summaryOf, type BatchRecord, type Instance } from '../instances/index.ts';
import type { RunnerParts, Runners } from '../runners/index.ts';
import { matchesFilter } from '../tasks/index.ts';

const READS_AT_ONCE = 8;

function batchView({ _id: id, group, logicalTime, start, status, steps }: BatchRecord): BatchRun {
  return { id, group, logicalTime: logicalTime.toISOString(), start, status, steps };
}

export function batchHandlers(
  clock: Clock,
  parts: RunnerParts & { runners: Runners; actions: Actions },
): Handlers {
  const { tasks, instances, executions, history, runners, actions } = parts;
  const requests = new Requests(clock, tasks, instances);
  const steps = new Steps(clock, { ...parts, requests });
  const view = async (instance: Promise<Instance>): Promise<TaskInstance> =>
    (await runners.present([await instance]))[0]!;
  const execution = async (id: string): Promise<RunRecord> => {
    const run = await history.find(id);
    if (!run?.execution) throw notFound('execution of a task with the id', id);
    return run;
  };

  return {
    'tasks.run': async (call) =>
      view(requests.run(await tasks.set.get(call.params.name), call.body.logicalTime, call)),
    async 'tasks.backfill'(call) {
      const made = await requests.backfill(
        await tasks.set.get(call.params.name),
        call.body,
        call.query.dryRun ?? false,
        call,
      );
      return wholeList(await runners.present(made));
    },
    async 'tasks.grid'({ query }) {
      const chosen = (await tasks.set.all()).filter(({ masked }) => matchesFilter(masked, query));
      const rows = chosen.map(({ id, name, masked }) => ({
        id,
        name,
        group: masked.group ?? null,
        schedule: masked.schedule ?? null,
      }));
      const page = listPage(rows, query, { sort: 'group', searched: ({ name, group }) => [name, group] });
      const items = await pLimit(READS_AT_ONCE).map(page.items, async (task) => {
        const latest = await instances.store.latest(
          task,
          query.ticks!,
          query.to ? new Date(query.to) : undefined,
        );
        return {
          taskName: task.name,
          group: task.group,
          schedule: task.schedule,
          instances: latest.reverse().map(summaryOf),
        };
      });
      return { ...page, items };
    },
    'tasks.startStep': ({ params, caller }) => steps.start(params.name, caller),
    'tasks.endStep': ({ params, body }) => view(steps.end(params.name, params.auditTrailId, body)),

    'task-groups.run': async (call) =>
      batchView(
        await requests.runGroup(await tasks.groups.get(call.params.name), call.body.logicalTime, call),
      ),
    async 'task-groups.runs'({ params, query }) {
      const { id } = await tasks.groups.get(params.name);
      await instances.closeBatches(id);
      const { items, total } = await instances.batches.list(id, query);
      return { items: items.map(batchView), total };
    },

    async 'task-instances.list'({ query }) {
      const { items, total } = await instances.store.list(query);
      return { items: await runners.present(items), total };
    },
    'task-instances.get': ({ params }) => view(instances.store.get(params.id)),
    'task-instances.retry': ({ params, body, caller }) => view(actions.retry({ ...params, ...body, caller })),
    'task-instances.cancel': ({ params, body, caller }) =>
      view(actions.cancel({ ...params, ...body, caller })),
    'task-instances.mark': ({ params, body, caller }) =>
      view(actions.mark({ ...params, ...body, caller }, body.status)),

    'history.log': async ({ params, query }) => executions.logs.page((await execution(params.id)).id, query),
    'history.badRows': async ({ params, query }) =>
      executions.badRows.page((await execution(params.id)).id, query),
    async 'history.downloadBadRows'({ params, query: { format = 'csv' } }) {
      const { id, number } = await execution(params.id);
      return {
        fileName: `bad-rows-${number}.${format}`,
        type: format === 'csv' ? 'text/csv; charset=utf-8' : 'application/x-ndjson',
        content: badRowsFile(executions.badRows.chunks(id), format),
      };
    },
  };
}
