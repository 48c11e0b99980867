import { literal } from '../../../adapters/duckdb/index.ts';
import { secondsOf, type Incremental, type Mark } from '../../../contract/batch/incremental.ts';
import { HeddleError } from '../../../platform/errors.ts';
import type { Advance, Column, Extent } from '../../loads/index.ts';
import { familyOf } from '../fit/index.ts';
import { looseName, placeOf } from '../names.ts';
import { cell, rowText, type Relation } from '../relation.ts';
import { findCursor, sqlOf, type Cursor } from './cursor.ts';
import { later, lookingBack, positionOf, type Position } from './marks.ts';
import { recall, remember, type Remembering } from './memory.ts';
import { boundsOf, type CursorExtent } from './range.ts';

/** What an extent has taken out of a relation, and where the next run goes on. */
export interface Selection {
  /** Rows that lie outside the extent or were dealt with before. */
  leftOut: number;
  /** Those of them whose cursor is NULL. */
  nulls: number;
  /** Call it once the rows are staged. */
  advance(): Promise<Advance>;
}

/** A value in one spelling, whatever scale or type this run has inferred for its column. */
function comparable(text: string, column: Column): string {
  const family = familyOf(column);
  if (family === 'boolean') return `left(${text}, 1)`;
  const hasFraction = ['exact', 'float', 'numeric', 'time', 'timestamp', 'timestamptz'].includes(family);
  if (!hasFraction) return text;
  const short = `regexp_replace(${text}, '(?:\\.0+|(\\.\\d*[1-9])0*|)(?:\\+00)?$', '\\1')`;
  return family.startsWith('timestamp') ? `replace(${short}, ' 00:00:00', '')` : short;
}

/** A hash of these cells and further parts. A bad row's is that of its text, so that it counts as new once it is mended. */
function idOf(relation: Relation, places: number[], more: string[] = []): string {
  const parts = places
    .map((place) => ({ name: looseName(relation.columns[place]!.name), place }))
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map(
      ({ name, place }) =>
        `${literal(`${name}=`)} || to_json(${comparable(cell(place), relation.columns[place]!)})`,
    );
  return `md5(CASE WHEN fault IS NULL THEN concat_ws(',', 'good', ${[...parts, ...more].join(', ')}) ELSE text END)::UUID`;
}

const WAS_SEEN = 'id IN (SELECT id FROM seen)';

async function selectChanges(
  relation: Relation,
  incremental: Incremental,
  memory: string | null,
  workshop: Remembering,
): Promise<Selection> {
  const { db } = workshop;
  for (const name of incremental.key ?? []) placeOf(name, relation.columns, 'incremental.key');
  await recall(memory, workshop);
  await db.query(
    `CREATE OR REPLACE TABLE marks AS SELECT rowid AS row, ${idOf(relation, [...relation.columns.keys()])} AS id FROM ${relation.from}`,
  );
  const leftOut = await db.count(
    `DELETE FROM ${relation.from} WHERE rowid IN (SELECT row FROM marks WHERE ${WAS_SEEN})`,
  );
  const select = 'SELECT id, NULL::VARCHAR AS position FROM marks';
  const advance = async (): Promise<Advance> => ({
    mark: null,
    memory: await remember(select, { identity: 'changes', floor: null }, workshop),
  });
  return { leftOut, nulls: 0, advance };
}

async function selectByCursor(
  relation: Relation,
  incremental: Incremental,
  extent: CursorExtent,
  cursor: Cursor,
  workshop: Remembering,
): Promise<Selection> {
  const { db } = workshop;
  const { type } = cursor;
  const at = (value: string): Position => positionOf({ type, value });
  const stored = (text: string): string => (type === 'text' ? text : `${text}::HUGEINT`);
  const { from, before, nulls } = boundsOf(extent, incremental, type);
  const mark = extent.by === 'watermark' && extent.mark ? { type, value: extent.mark.value } : null;
  const key = incremental.key?.map((name) => placeOf(name, relation.columns, 'incremental.key'));
  const identity = JSON.stringify([type, looseName(cursor.name), incremental.key?.map(looseName).toSorted()]);
  const coverage = await recall(extent.memory, workshop);
  const covered = coverage?.identity === identity ? coverage : null;
  if (!covered) await db.query('DELETE FROM seen WHERE position IS NOT NULL');

  const reason = `'"' || left(${cursor.cell}, 100) || '" is not ${type === 'integer' ? 'an integer' : 'a time'}, as the cursor must be.'`;
  await db.query(`UPDATE ${relation.from} SET fault = ${reason}, culprit = ${literal(cursor.name)}, text = ${rowText(relation)}
      WHERE fault IS NULL AND ${cursor.cell} IS NOT NULL AND ${cursor.position} IS NULL;
    CREATE OR REPLACE TABLE marks AS SELECT row, good, position, mark, ${idOf(relation, key ?? [], ['position'])} AS id
      FROM (SELECT *, rowid AS row, fault IS NULL AS good, ${cursor.position} AS position, ${cursor.text} AS mark FROM ${relation.from})`);

  const limits = [
    from && `position ${from.inclusive ? '>=' : '>'} ${sqlOf(at(from.value))}`,
    before && `position < ${sqlOf(at(before))}`,
  ];
  const within = `CASE WHEN position IS NULL THEN ${nulls} OR NOT good ELSE ${limits.filter(Boolean).join(' AND ') || 'true'} END`;
  // Up to the mark, what the memory does not cover counts as loaded.
  const uncovered = covered?.floor == null ? 'true' : `position < ${stored(literal(covered.floor))}`;
  const taken =
    key && mark ? `coalesce(position <= ${sqlOf(at(mark.value))} AND ${uncovered}, false)` : 'false';
  const leftOut = await db.count(`DELETE FROM ${relation.from}
    WHERE rowid IN (SELECT row FROM marks WHERE NOT (${within}) OR ${taken} OR ${WAS_SEEN})`);
  const withoutCursor = nulls
    ? 0
    : await db.count('SELECT count(*) FROM marks WHERE good AND position IS NULL');

  async function advance(): Promise<Advance> {
    const [newest] = await db.query<{ value: string | null }>(
      'SELECT arg_max(mark, position) AS value FROM marks WHERE good',
    );
    const next =
      extent.by === 'watermark'
        ? later(mark, newest?.value == null ? null : { type, value: newest.value })
        : null;
    const start = extent.by === 'window' ? extent.keepFrom : next?.value;
    const floor =
      start == null ? null : next ? lookingBack(at(start), type, secondsOf(incremental.lookBack)) : at(start);
    const selects = [`SELECT id, NULL::VARCHAR AS position FROM marks WHERE NOT good AND (${within})`];
    if (key && floor !== null)
      selects.push(
        `SELECT id, position::VARCHAR FROM marks WHERE good AND (${within}) AND position >= ${sqlOf(floor)}`,
        `SELECT id, position FROM seen WHERE ${stored('position')} >= ${sqlOf(floor)}`,
      );
    const select = selects.join(' UNION ');
    const needed = (key && floor !== null) || (await db.count(`SELECT count(*) FROM (${select})`)) > 0;
    const memory = needed
      ? await remember(select, { identity, floor: floor === null ? null : String(floor) }, workshop)
      : null;
    return { mark: next, memory };
  }
  return { leftOut, nulls: withoutCursor, advance };
}

/** Deletes from the relation the rows that the extent does not take. `known` is the cursor's type, if the source has one. */
export async function select(
  relation: Relation,
  {
    incremental,
    extent,
    known,
  }: { incremental: Incremental; extent: Exclude<Extent, { by: 'all' }>; known?: Mark['type'] },
  workshop: Remembering,
): Promise<Selection> {
  if (extent.by === 'changes') return selectChanges(relation, incremental, extent.memory, workshop);
  if (incremental.column === undefined)
    throw new HeddleError('invalid', 'incremental.column is needed for this source.');
  const place = placeOf(incremental.column, relation.columns, 'incremental.column');
  const types =
    extent.by === 'window' ? { known, wanted: 'timestamp' as const } : { known: known ?? extent.mark?.type };
  return selectByCursor(
    relation,
    incremental,
    extent,
    await findCursor(relation, place, types, workshop.db),
    workshop,
  );
}
