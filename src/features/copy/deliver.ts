import type { Mark } from '../../contract/batch/incremental.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Advance, FileSet } from '../loads/index.ts';
import { badRowsOf } from './bad-rows.ts';
import { judge, nameOf } from './checks.ts';
import { checksRows, type Copying } from './copying.ts';
import { select, type Selection } from './extent/select.ts';
import { asRead, fit, goodRows } from './fit/index.ts';
import type { Relation, Rows } from './relation.ts';
import { stageNothing, stageRows } from './write/index.ts';

const NO_ROWS = { passed: true, detail: 'There are no rows.' };

/** What the source knows beside its rows. */
export interface Origin {
  /** Its own count of the rows that it gave. */
  count?: number;
  rejected?: FileSet['rejected'];
  cursorType?: Mark['type'];
  /** It has cut the extent itself, by other means than a column. */
  isCut?: boolean;
}

/** CSV has no types, so text that nobody has declared goes there as it came. */
function isVerbatim({ target, mold }: Copying, { columns }: Relation): boolean {
  const declares = mold.declared ?? mold.options.decimalSeparator ?? mold.options.dateOrder;
  return (
    target.takes === 'files' && target.format === 'csv' && !declares && columns.some(({ untyped }) => untyped)
  );
}

/** Gives the rows their types, and the good ones as the target is to get them. */
async function typing(source: Relation, copying: Copying): Promise<{ relation: Relation; output: Rows }> {
  const verbatim = isVerbatim(copying, source);
  if (verbatim && copying.extent.by === 'all' && !checksRows(copying.task))
    return { relation: source, output: goodRows(source) };
  const relation = await fit(source, copying.mold, copying, verbatim);
  return { relation, output: verbatim ? asRead(relation) : goodRows(relation) };
}

/** The rows that are to be written. */
export interface Prepared {
  /** Without columns if nothing tells them. */
  output: Rows;
  count: number;
  selection?: Selection;
}

/** Takes a relation through types, the extent, bad rows and checks. Throws if one of them fails the run. */
export async function prepare(source: Relation, origin: Origin, copying: Copying): Promise<Prepared> {
  const { db, context, ledger, task, extent, mold, target } = copying;
  const held = await db.count(`SELECT count(*) FROM ${source.from}`);
  context.progress({ phase: 'checking', rows: held, fraction: null });
  const { relation, output } = await typing(source, copying);

  let selection: Selection | undefined;
  if (extent.by !== 'all' && !origin.isCut && held > 0 && relation.columns.length > 0)
    selection = await select(
      relation,
      { incremental: task.incremental!, extent, known: origin.cursorType },
      copying,
    );
  const bad = await db.count(`SELECT count(fault) FROM ${relation.from}`);
  const leftOut = selection?.leftOut ?? 0;
  const rejected = origin.rejected?.count ?? 0;
  if (origin.rejected && rejected > 0) await context.setAside(origin.rejected.rows);
  if (bad > 0) await context.setAside(badRowsOf(relation, db));
  ledger.count({ read: (origin.count ?? held) + rejected, bad: bad + rejected, leftOut });

  const count = held - bad - leftOut;
  if (count > 0 && relation.columns.length === 0)
    throw new HeddleError('invalid', 'The records have no fields.');
  // Without a value to infer them from, the types are good for neither a check nor a new table.
  const inferred = source.columns.some(({ untyped }) => untyped) && !mold.table && !mold.declared;
  const isTyped = relation.columns.length > 0 && (count > 0 || !inferred);
  for (const check of task.checks ?? [])
    if (check.type !== 'min-rows')
      ledger.record(nameOf(check), isTyped ? await judge(check, goodRows(relation), db) : NO_ROWS);
  ledger.enforce();

  context.progress({ phase: 'writing', rows: count, fraction: null });
  return {
    output: isTyped || target.takes === 'files' ? output : { ...output, columns: [] },
    count,
    selection,
  };
}

/** Stages prepared rows, and gives where the next run goes on. */
export async function deliver(
  { output, count, selection }: Prepared,
  copying: Copying,
): Promise<Advance | undefined> {
  const { db, ledger } = copying;
  ledger.balance(
    await (count > 0 ? stageRows(output, copying, db) : stageNothing(output.columns, copying, db)),
  );
  return selection?.advance();
}
