import type { Mark } from '../../contract/batch/incremental.ts';
import type { Advance, FileSet } from '../loads/index.ts';
import { badRowsOf } from './bad-rows.ts';
import { judge, nameOf } from './checks.ts';
import { checksRows, type Copying } from './copying.ts';
import { select, type Selection } from './extent/select.ts';
import { asRead, fit, goodRows } from './fit/index.ts';
import type { Relation, Rows } from './relation.ts';
import { stageNothing, stageRows } from './write/index.ts';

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

/** Takes a relation through types, the extent, bad rows and checks, and stages what is left. */
export async function deliver(
  source: Relation,
  origin: Origin,
  copying: Copying,
): Promise<{ advance?: Advance; nulls: number }> {
  const { db, context, ledger, task, extent, mold } = copying;
  const held = await db.count(`SELECT count(*) FROM ${source.from}`);
  context.progress({ phase: 'checking', rows: held, fraction: null });
  const { relation, output } = await typing(source, copying);
  const hasColumns = relation.columns.length > 0;

  let selection: Selection | undefined;
  if (extent.by !== 'all' && !origin.isCut && held > 0 && hasColumns)
    selection = await select(
      relation,
      { incremental: task.incremental!, extent, known: origin.cursorType },
      copying,
    );
  const bad = await db.count(`SELECT count(fault) FROM ${relation.from}`);
  const leftOut = selection?.leftOut ?? 0;
  const good = held - bad - leftOut;
  const rejected = origin.rejected?.count ?? 0;
  if (origin.rejected && rejected > 0) await context.setAside(origin.rejected.rows);
  if (bad > 0) await context.setAside(badRowsOf(relation, db));
  ledger.count({ read: (origin.count ?? held) + rejected, bad: bad + rejected, leftOut });

  if (checksRows(task)) await db.seal();
  // Without a row, nothing says what types the user's SQL could count on.
  const isTyped =
    hasColumns &&
    (held > 0 || !source.columns.some(({ untyped }) => untyped) || Boolean(mold.table ?? mold.declared));
  for (const check of task.checks ?? [])
    if (check.type !== 'min-rows')
      ledger.record(
        nameOf(check),
        isTyped ? await judge(check, goodRows(relation), db) : { passed: true, detail: 'There are no rows.' },
      );
  ledger.enforce();

  context.progress({ phase: 'writing', rows: good, fraction: null });
  const columns = isTyped || copying.target.takes === 'files' ? output.columns : [];
  ledger.balance(
    await (good > 0 && hasColumns ? stageRows(output, copying, db) : stageNothing(columns, copying, db)),
  );
  return { advance: await selection?.advance(), nulls: selection?.nulls ?? 0 };
}
