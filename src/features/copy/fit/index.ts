import type { Column } from '../../loads/index.ts';
import type { ReadOptions } from '../options.ts';
import { cell, type Relation, type Rows, type Workshop } from '../relation.ts';
import { applyConversions } from './apply.ts';
import { asText } from './infer.ts';
import { pairDeclared, pairWithTable, requiring, type Pairing } from './match.ts';
import { planConversions, type Purpose } from './plan.ts';

export { convertDated } from './convert-time.ts';
export { plainPattern } from './plain.ts';
export { PLAIN_SPELLING } from './spelling.ts';
export { declaredColumn, digitsOf, familyOf, fits, isDated, isNumber, typeFits } from './types.ts';
export type { Pairing };

/** What the rows have to fit. */
export interface Mold {
  options: ReadOptions;
  declared: Column[] | undefined;
  /** Rows may lack a declared column altogether. */
  sparse: boolean;
  /** The columns of a target table that exists. */
  table: Column[] | null;
  mergeKey: string[];
  purpose: Purpose;
}

/** The columns that the target gets from these of the source. */
export function pairingsFor(
  source: Column[],
  { table, mergeKey }: Pick<Mold, 'table' | 'mergeKey'>,
): Pairing[] {
  return requiring(
    mergeKey,
    table ? pairWithTable(source, table) : source.map((column, place) => ({ place, column })),
  );
}

/**
 * Gives the rows the declared columns, then the table's, and inferred types where neither says. With `originals`, the source's
 * own text of each cell stays at hand for `asRead`.
 */
export async function fit(
  source: Relation,
  mold: Mold,
  workshop: Workshop,
  originals = false,
): Promise<Relation> {
  const step = async (relation: Relation, pairings: Pairing[]): Promise<Relation> => {
    const conversions = await planConversions(relation, pairings, mold, workshop);
    const commas = conversions.filter(({ spelling }) => spelling.decimalSeparator === ',');
    if (commas.length > 0 && !mold.options.decimalSeparator && !originals)
      workshop.context.log('info', 'Read the numbers with a decimal comma.');
    return applyConversions(
      relation,
      conversions,
      { originals, forTable: mold.purpose === 'table' },
      workshop.db,
    );
  };
  const sparse = mold.sparse || source.columns.length === 0;
  const relation = mold.declared
    ? await step(source, pairDeclared(source.columns, mold.declared, sparse))
    : source;
  return relation.columns.length > 0 ? step(relation, pairingsFor(relation.columns, mold)) : relation;
}

export function goodRows({ from, columns }: Relation): Rows {
  return { from: `(FROM ${from} WHERE fault IS NULL)`, columns };
}

/** The good rows of a relation that was fitted with `originals`, as the source spelled them. */
export function asRead({ from, columns }: Relation): Rows {
  const cells = columns.map((_, at) => `o${at} AS ${cell(at)}`);
  return {
    from: `(SELECT ${cells.join(', ')} FROM ${from} WHERE fault IS NULL)`,
    columns: columns.map(asText),
  };
}
