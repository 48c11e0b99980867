import { HeddleError } from '../../../platform/errors.ts';
import type { Column } from '../../loads/index.ts';
import { finderOf, placeOf } from '../names.ts';
import { listed } from '../words.ts';

/** A column to make, and the place of the source's column that fills it: -1 for none. */
export interface Pairing {
  place: number;
  column: Column;
}

const namesOf = (columns: { name: string }[]): string[] => columns.map(({ name }) => name);

/** The declared columns, in their order. `sparse` rows, as in JSON, may lack one altogether. */
export function pairDeclared(source: { name: string }[], declared: Column[], sparse: boolean): Pairing[] {
  const find = finderOf(namesOf(source));
  return declared.map((column) => ({
    place: sparse ? find(column.name) : placeOf(column.name, source, "The source's columns"),
    column,
  }));
}

/** The table's columns that the source has, in the source's order. Throws if a value would be dropped, or one is lacking. */
export function pairWithTable(source: { name: string }[], table: Column[]): Pairing[] {
  const places = namesOf(source).map(finderOf(namesOf(table)));
  const strangers = source.filter((_, at) => places[at] === -1 || places.indexOf(places[at]!) < at);
  if (strangers.length > 0)
    throw new HeddleError(
      'invalid',
      `The table has no column for ${listed(namesOf(strangers))}. It has ${listed(namesOf(table))}.`,
      {
        hint: "Name those to load in the source's columns or query. If these are no names, set header, skipLines or recordsPath.",
      },
    );
  const lacking = table.filter(
    (column, at) => !column.nullable && !column.hasDefault && !places.includes(at),
  );
  if (lacking.length > 0)
    throw new HeddleError(
      'invalid',
      `The table needs ${listed(namesOf(lacking))}, but the source has only ${listed(namesOf(source))}.`,
    );
  return places.map((at, place) => ({ place, column: table[at]! }));
}

/** The columns of a merge key take no NULL. */
export function requiring(key: string[], pairings: Pairing[]): Pairing[] {
  const places = key.map((name) =>
    placeOf(
      name,
      pairings.map(({ column }) => column),
      "The target's key",
    ),
  );
  return pairings.map((pairing, at) =>
    places.includes(at) ? { ...pairing, column: { ...pairing.column, nullable: false } } : pairing,
  );
}
