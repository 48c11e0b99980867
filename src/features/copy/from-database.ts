import { delimiterOf } from '../../contract/batch/ends/formats.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Advance, Bounds, Column, RowSource, RowStream } from '../loads/index.ts';
import { checksRows, type Copying } from './copying.ts';
import { deliver, prepare } from './deliver.ts';
import { markTypeOf } from './extent/cursor.ts';
import { boundsOf } from './extent/range.ts';
import { fits, pairingsFor, typeFits, type Pairing } from './fit/index.ts';
import { placeOf } from './names.ts';
import { bytesOf, readRows, streamRows } from './read/rows.ts';
import { csvFile, stageBytes, stageNothing, stageRows, type Delivered } from './write/index.ts';
import type { Written } from './write/text.ts';

function boundsFor(
  columns: Column[],
  pairings: Pairing[],
  { task: { incremental }, extent }: Copying,
): Bounds | undefined {
  if (!incremental || extent.by === 'all' || extent.by === 'changes') return undefined;
  if (incremental.column === undefined)
    return extent.by === 'window' ? boundsOf(extent, incremental, 'timestamp') : undefined;
  const place = placeOf(incremental.column, columns, 'incremental.column');
  const column = columns[place]!;
  const type = markTypeOf(column, extent.by === 'window' ? 'timestamp' : undefined);
  // The mark is taken from the rows as the target gets them, and the database must be able to compare it with its own.
  if (type === 'text' && !typeFits(column, pairings[place]!.column))
    throw new HeddleError(
      'invalid',
      `The cursor "${column.name}" is text in the source, but not in the target.`,
      {
        hint: "Read from a query that casts it to the target's type.",
      },
    );
  return { ...boundsOf(extent, incremental, type), column: column.name };
}

/** Whether every row that the database gives is to be written, and no mark or key has to be taken from them. */
function takesAll({ extent, task }: Copying): boolean {
  if (extent.by !== 'window') return extent.by === 'all';
  return (
    task.incremental?.column === undefined ||
    (extent.memory === null && (extent.keepFrom === null || !task.incremental.key))
  );
}

/** Stages the rows as they come. A table or a file with commas takes their very bytes. */
async function passThrough(stream: RowStream, columns: Column[], copying: Copying): Promise<Delivered> {
  const { target, end, db, context, extent } = copying;
  const asTheyAre = target.takes === 'rows' || (target.format === 'csv' && (delimiterOf(end) ?? ',') === ',');
  if (!asTheyAre) db.start();
  const bytes = bytesOf(stream, context);
  // An incremental run writes no file unless there is a row.
  const first = target.takes === 'files' && extent.by !== 'all' ? await bytes.next() : undefined;
  if (first?.done) return stageNothing(columns, copying, db);
  async function* all(): Written {
    if (first) yield first.value as Buffer;
    yield* bytes;
    return stream.count();
  }
  if (!asTheyAre) return stageRows(await streamRows(columns, all(), db), copying, db);
  return stageBytes(columns, target.takes === 'rows' ? all() : csvFile(columns, all(), end), copying);
}

export async function copyFromDatabase(source: RowSource, copying: Copying): Promise<Advance | undefined> {
  const { task, ledger, mold, db } = copying;
  const own = await source.describe();
  const pairings = pairingsFor(own, mold);
  const bounds = boundsFor(own, pairings, copying);
  if (bounds?.column !== undefined && !bounds.nulls)
    ledger.noteNulls(bounds.column, await source.countNulls(bounds.column));

  const allFit = pairings.every(({ place, column }) => fits(own[place]!, column));
  if (allFit && takesAll(copying) && !checksRows(task)) {
    const stream = await source.read(bounds);
    // The table's names, and the source's types, in which the values are spelled.
    const columns = pairings.map(({ place, column }) => ({ ...own[place]!, name: column.name }));
    const delivered = await passThrough(stream, columns, copying);
    ledger.count({ read: stream.count(), bad: 0, leftOut: 0 });
    ledger.balance(delivered);
    return undefined;
  }
  db.start();
  const stream = await source.read(bounds);
  const relation = await readRows(stream, copying);
  const isCut = bounds !== undefined && bounds.column === undefined;
  return deliver(
    await prepare(relation, { count: stream.count(), cursorType: bounds?.type, isCut }, copying),
    copying,
  );
}
