import { createReadStream } from 'node:fs';
import { literal, QueryError, type SpareProcess } from '../../adapters/duckdb/index.ts';
import type { Operators } from '../../contract/batch/dataflow-operators.ts';
import type { TaskTarget } from '../../contract/batch/ends/index.ts';
import type { DatasetRef } from '../../contract/history.ts';
import { HeddleError } from '../../platform/errors.ts';
import {
  checksRows,
  counted,
  deliver,
  duckDbOf,
  Ledger,
  moldOf,
  prepare,
  relationOf,
  stageBytes,
  type Copying,
} from '../copy/index.ts';
import { driverOf, type OpenLoad, type SystemDrivers, type Target } from '../loads/index.ts';
import { blaming, runOrder } from './graph.ts';
import { readInput, type Input, type Reader } from './inputs.ts';
import { naming, Plan } from './plan.ts';

/** Computes the rows of a SELECT and keeps them, and gives what stages them once the bad rows before them are counted. */
type Result = (select: string) => Promise<(bad: number) => Promise<unknown>>;

/** Where nothing has to look at the rows, DuckDB writes the file itself. */
function asParquet(copying: Copying): Result {
  const { db, ledger, context } = copying;
  return async (select) => {
    const path = db.path('parquet');
    const count = await db.count(`COPY (${select}) TO ${literal(path)} (FORMAT parquet)`);
    async function* content(): AsyncGenerator<Buffer, number> {
      yield* createReadStream(path, { highWaterMark: 2 ** 20, signal: context.signal });
      return count;
    }
    return async (bad) => {
      ledger.count({ read: count + bad, bad, leftOut: 0 });
      ledger.enforce();
      ledger.balance(await stageBytes([], content(), copying));
    };
  };
}

function asRows(copying: Copying): Result {
  return async (select) => {
    const relation = await relationOf(`(${select})`, copying.db);
    return async (bad) =>
      deliver(await prepare(relation, { rejected: { count: bad, rows: [] } }, copying), copying);
  };
}

async function run(
  operators: Operators,
  output: { end: TaskTarget; target: Target },
  reader: Reader,
): Promise<void> {
  const { db, context, order } = reader;
  const names = runOrder(operators);
  const last = names.at(-1)!;
  const steps = names.flatMap((name) => {
    const operator = operators[name]!;
    return operator.type === 'input' ? [] : { name, operator };
  });
  const inputs = new Map<string, Input>();
  const take = async (name: string, input: Input): Promise<void> => {
    inputs.set(name, input);
    if (input.count !== null) context.log('info', `Read ${counted(input.count, 'row')} into "${name}".`);
    for (const { rows } of input.rejected) await context.setAside(naming(name, rows));
  };
  const planned = async (): Promise<Plan> => {
    const plan = new Plan(db);
    for (const [name, { select }] of inputs) await blaming(name, () => plan.addInput(name, select));
    for (const { name, operator } of steps) await plan.add(name, operator);
    return plan;
  };

  const sources: DatasetRef[] = [];
  for (const name of names) {
    const operator = operators[name]!;
    if (operator.type !== 'input') continue;
    const input = await blaming(name, () => readInput(operator.source, reader));
    await take(name, input);
    sources.push(...input.datasets);
  }
  context.report({ sources });
  await db.seal();

  const task = { ...order.task, source: { system: '' }, target: output.end };
  const mold = await blaming(last, () => moldOf(task, output.target));
  const copying: Copying = {
    ...output,
    task,
    mold,
    db,
    context,
    extent: { by: 'all' },
    ledger: new Ledger(task, context),
  };
  const result = output.end.format === 'parquet' && !checksRows(task) ? asParquet(copying) : asRows(copying);
  context.progress({ phase: 'computing', rows: null, fraction: null });
  let bad = 0;
  const stage = await result((await planned()).whole()).catch(async (error: unknown) => {
    if (!(error instanceof QueryError)) throw error;
    context.log('info', 'A row needs a closer look, so the operators run again one by one.');
    for (const [name, { careful }] of inputs) if (careful) await take(name, await blaming(name, careful));
    const plan = await planned();
    for (const { name } of steps) {
      const { count, rows } = await plan.fill(name);
      await context.setAside(rows);
      bad += count;
    }
    return blaming(last, () => result(`FROM ${plan.tableOf(last)!.from}`));
  });
  const all = [...inputs.values()];
  const rowsRead = all.reduce<number | null>(
    (sum, { count }) => (sum === null || count === null ? null : sum + count),
    0,
  );
  bad += all.flatMap(({ rejected }) => rejected).reduce((sum, { count }) => sum + count, 0);
  await blaming(last, () => stage(bad)).finally(() => context.report({ rowsRead }));
}

/** The `dataflow` task on the embedded engine. */
export function dataflowLoad(drivers: SystemDrivers, spare: SpareProcess): OpenLoad {
  return (order, context) => {
    const { operators } = order.task;
    if (!operators)
      throw new HeddleError('invalid', 'The dataflow has no published operators.', {
        hint: 'Publish its draft.',
      });
    const { target: end } = Object.values(operators).find((operator) => operator.type === 'output')!;
    const system = order.systems.get(end.system)!;
    const target = driverOf(drivers, system).target!(end, { system, order, context });
    const db = duckDbOf(order.engine, context, spare);
    return {
      settle(instanceId) {
        if (instanceId === order.instanceId) db.start();
        return target.settle(instanceId);
      },
      async run() {
        await run(operators, { end, target }, { drivers, order, context, db });
        await target.commit(await context.beforeCommit());
      },
      async close() {
        await Promise.allSettled([db.close(), target.close()]);
        spare.prepare();
      },
    };
  };
}
