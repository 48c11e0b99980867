import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { TaskSource, TaskTarget } from '../../src/contract/batch/ends/index.ts';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { databaseDrivers } from '../../src/features/databases/index.ts';
import type {
  Bounds,
  Column,
  LoadContext,
  LoadOrder,
  RowSource,
  RowStream,
  RowTarget,
} from '../../src/features/loads/index.ts';
import { unique } from '../support/heddle.ts';
import type { TestDatabase } from './database-fixtures.ts';

type Reachable = Pick<TestDatabase, 'system'>;

export interface Attempt {
  taskId?: string;
  instanceId?: string;
  fence?: number;
  file?: LoadOrder['file'];
  incremental?: TaskSpec['incremental'];
  signal?: AbortSignal;
}

/** What a runner hands a driver, for tests that must stop a load between its steps. */
function opening({ system }: Reachable, attempt: Attempt) {
  const { incremental, signal = new AbortController().signal, ...ids } = attempt;
  const order = {
    taskId: unique('task'),
    instanceId: unique('instance'),
    fence: 1,
    logicalTime: new Date('2026-03-01T00:00:00Z'),
    task: { incremental },
    ...ids,
  } as LoadOrder;
  return { system, order, context: { signal, log: () => {} } as unknown as LoadContext };
}

export function openSource(database: Reachable, end: Partial<TaskSource>, attempt: Attempt = {}) {
  const { name, type } = database.system;
  const source = databaseDrivers[type].source({ system: name, ...end }, opening(database, attempt));
  onTestFinished(() => source.close());
  return source as RowSource;
}

export function openTarget(database: Reachable, end: Partial<TaskTarget>, attempt: Attempt = {}) {
  const { name, type } = database.system;
  const opened = opening(database, attempt);
  const target = databaseDrivers[type].target!({ system: name, ...end }, opened) as RowTarget;
  const { taskId, instanceId, fence } = opened.order;
  onTestFinished(() => target.close());
  return Object.assign(target, { receipt: { taskId, instanceId, fence, mark: null as string | null } });
}

/** The lines of each part. */
export async function readParts(source: RowSource, bounds?: Bounds): Promise<string[][]> {
  const { parts } = await source.read(bounds);
  return Promise.all(parts.map(async (part) => (await text(part())).split('\n').slice(0, -1)));
}

/** `columns` is such as `id INTEGER, name VARCHAR`. */
export function csvRows(columns: string, csv: Iterable<string | Buffer>): RowStream {
  return {
    columns: columns.split(', ').map((column): Column => {
      const [name = '', type = ''] = column.split(' ');
      return { name, type, nullable: true };
    }),
    parts: [() => Readable.from(csv, { objectMode: false })],
    count: () => 0,
  };
}

/** A whole attempt. Gives the rows taken. */
export async function load(
  database: Reachable,
  end: Partial<TaskTarget>,
  rows: RowStream,
  attempt?: Attempt,
) {
  const target = openTarget(database, end, attempt);
  try {
    await target.settle(target.receipt.instanceId);
    const staged = await target.stage(rows);
    await target.commit(target.receipt);
    return staged.rows;
  } finally {
    await target.close();
  }
}
