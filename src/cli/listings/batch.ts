import type { TaskInstance } from '../../contract/batch/instance.ts';
import type { Task } from '../../contract/batch/task.ts';
import { EMBEDDED_ENGINE } from '../../contract/engines.ts';
import { fields, rows } from '../output/fields.ts';
import { table, type Columns } from '../output/table.ts';
import { linesOf, section, toned } from '../output/text.ts';
import { inline, shortened, status } from '../output/values.ts';
import { listing, type Listing } from './listing.ts';

/** How many of its latest instances, batch runs or ticks `describe` shows of a thing. */
const LATEST = { limit: 10 };

export const batchFlagTypes = { group: 'task-group', taskName: 'task' };

const instanceColumns: Columns<TaskInstance> = {
  ID: (instance) => instance.id,
  TASK: (instance) => instance.taskName,
  FOR: (instance) => instance.logicalTime,
  STATUS: (instance) => status(instance.status),
  TRIGGER: (instance) => instance.trigger,
  ATTEMPTS: (instance) => instance.executions.length,
  ROWS: (instance) => instance.rows,
  BAD: (instance) => instance.rowsBad,
  NOTE: (instance) => shortened(instance.reason ?? instance.error, 160),
};

function nextOf({ disabled, nextTick }: Task): string | null {
  return disabled ? 'disabled' : nextTick;
}

export const taskViews: Pick<Listing<'tasks.list', 'tasks.get'>, 'columns' | 'describe' | 'flagTypes'> = {
  flagTypes: { ...batchFlagTypes, type: 'task-type' },
  columns: {
    NAME: (task) => task.name,
    STATUS: (task) => task.status && status(task.status),
    TYPE: (task) => task.type,
    GROUP: (task) => task.group,
    SCHEDULE: (task) => task.schedule,
    NEXT: nextOf,
    ROWS: (task) => task.rows,
    BAD: (task) => task.rowsBad,
    NOTE: (task) => shortened((task.openInstance ?? task.lastInstance)?.error ?? null, 160),
  },
  async describe({ name, sql, sourceList, targetList, ...task }, session) {
    const { items } = await session.call('task-instances.list', { query: { taskName: name, ...LATEST } });
    const datasets = { reads: Object.keys(sourceList), writes: Object.keys(targetList) };
    return [
      ...fields({ name, ...task, ...datasets, openInstance: undefined, lastInstance: undefined }),
      ...section('SQL', sql ? linesOf(sql) : []),
      ...section('Latest instances', table(items, instanceColumns)),
    ];
  },
};

export const taskGroupViews: Pick<Listing<'task-groups.list', 'task-groups.get'>, 'columns' | 'describe'> = {
  columns: {
    NAME: (group) => `${group.name}${group.disabled ? ' (disabled)' : ''}`,
    TASKS: (group) => group.tasks,
    PRIORITY: (group) => group.priority,
    CONCURRENCY: (group) => group.concurrency,
    'DEPENDS-ON': ({ dependsOn = [] }) =>
      inline(dependsOn.map(({ group, on }) => (on === 'chain' ? `${group} (by chain)` : group))),
    DESCRIPTION: (group) => shortened(group.description),
  },
  async describe(group, session) {
    const { items } = await session.call('task-groups.runs', { params: { name: group.name }, query: LATEST });
    return [...fields(group), ...section('Latest batch runs', rows(items))];
  },
};

export const scheduleViews: Pick<Listing<'schedules.list', 'schedules.get'>, 'columns' | 'describe'> = {
  columns: {
    NAME: (schedule) => schedule.name,
    WHEN: (schedule) => shortened(schedule.words),
    LAST: (schedule) => schedule.lastTick,
    NEXT: (schedule) => (schedule.disabled ? toned('dim', 'disabled') : schedule.nextTicks[0]),
  },
  async describe(schedule, session) {
    const { items } = await session.call('schedules.ticks', {
      params: { name: schedule.name },
      query: LATEST,
    });
    return [...fields(schedule), ...section('Latest ticks', rows(items))];
  },
};

export const runtimeViews: Pick<Listing<'runtimes.list'>, 'columns'> = {
  columns: {
    NAME: (runtime) => runtime.name,
    ENGINE: (runtime) => runtime.engine ?? EMBEDDED_ENGINE,
    RUNNERS: (runtime) => runtime.runners,
    SYSTEMS: (runtime) => shortened(inline(runtime.systems)),
  },
};

export const instanceListing = listing({
  singular: 'task-instance',
  plural: 'task-instances',
  aliases: ['instance', 'instances'],
  list: 'task-instances.list',
  get: 'task-instances.get',
  key: 'id',
  defaultLimit: 50,
  flagTypes: batchFlagTypes,
  columns: instanceColumns,
});

export const runnerListing = listing({
  singular: 'runner',
  plural: 'runners',
  list: 'runners.list',
  key: 'name',
  columns: {
    NAME: (runner) => runner.name,
    STATE: (runner) => status(runner.state),
    ENABLED: (runner) => inline(runner.enabled),
    RUNTIME: (runner) => runner.runtime,
    TASK: (runner) => runner.taskName,
    INSTANCE: (runner) => runner.instanceId,
  },
});

export const taskTypeViews: Pick<Listing<'task-types.list'>, 'columns'> = {
  columns: {
    NAME: (type) => type.name,
    MAPPINGS: (type) => type.mappings.length,
    REVISION: (type) => (type.builtIn ? 'built in' : type.revision),
    DESCRIPTION: (type) => shortened(type.description, 160),
  },
};

export const windowListing = listing({
  singular: 'load-window',
  plural: 'load-windows',
  aliases: ['window', 'windows'],
  list: 'tasks.windows',
  get: 'tasks.window',
  key: 'processStepLabel',
  flagTypes: batchFlagTypes,
  columns: {
    TASK: (window) => window.processStepLabel,
    TYPE: (window) => window.processStepType,
    FROM: (window) => window.deltaExportTimeStampFrom,
    BEFORE: (window) => window.deltaExportTimeStampBefore,
    'AUDIT-TRAIL': (window) => window.auditTrailId,
    OVERRIDDEN: (window) => inline(window.override !== null),
  },
});
