import { firstOf, literal, type DuckDb } from '../../../adapters/duckdb/index.ts';
import { cell, rowText, type Field, type Relation } from '../relation.ts';
import { convert, misfit } from './convert.ts';
import type { Conversion } from './plan.ts';
import { familyOf, lengthFits, typeFits } from './types.ts';

const NOTHING: Field = { name: '', type: 'VARCHAR', nullable: true };

/** SQL for whether a row is bad, and why. */
interface Rule {
  broken: string;
  reason: string;
}

function stepsOf(
  relation: Relation,
  { place, column, spelling }: Conversion,
  name: string,
  noNul: boolean,
): { value: string; rules: Rule[] } {
  const source = relation.columns[place] ?? NOTHING;
  const text = place < 0 ? 'NULL::VARCHAR' : cell(place);
  const rules: Rule[] = [];
  const asItIs = typeFits(source, column);
  if (!asItIs) rules.push(misfit(text, name, column, spelling));
  if (!lengthFits(source, column))
    rules.push({
      broken: `length(${name}) > ${column.maxLength}`,
      reason: `'It has ' || length(${name}) || ' characters, and at most ${column.maxLength} fit.'`,
    });
  if (noNul && familyOf(column) === 'text' && source.untyped)
    rules.push({ broken: `contains(${name}, chr(0))`, reason: "'It holds a NUL character.'" });
  if (!column.nullable && source.nullable)
    rules.push({ broken: `${name} IS NULL`, reason: "'It has no value, and needs one.'" });
  return { value: asItIs ? text : convert(text, source, column, spelling), rules };
}

/**
 * Makes the columns of the conversions, and marks as bad each row with a value that does not fit. With `originals`, the table
 * keeps the text of each cell beside it, as o0, o1 and so on. The relation that is passed in is used up.
 */
export async function applyConversions(
  relation: Relation,
  conversions: Conversion[],
  { originals = false, forTable = false },
  db: DuckDb,
): Promise<Relation> {
  const columns = conversions.map(({ column }) => column);
  const steps = conversions.map((conversion, at) => stepsOf(relation, conversion, `n${at}`, forTable));
  const rules = steps.flatMap(({ rules }, at) => rules.map((rule) => ({ ...rule, at })));
  const unchanged = steps.every(({ value }, at) => value === cell(at));
  if (unchanged && rules.length === 0 && !originals) return { ...relation, columns };

  const byRule = (result: (rule: (typeof rules)[number]) => string): string =>
    firstOf(rules.map((rule, index) => [`rule = ${index}`, result(rule)]));
  const broken = firstOf([
    ['fault IS NOT NULL', 'NULL::INTEGER'],
    ...rules.map(({ broken }, index): [string, string] => [broken, String(index)]),
  ]);
  const cells = conversions.flatMap(({ place }, at) => [
    `n${at} AS ${cell(at)}`,
    ...(originals ? [`${cell(place)} AS o${at}`] : []),
  ]);
  const from = db.table();
  await db.query(`CREATE TABLE ${from} AS
    SELECT file, line, coalesce(fault, ${byRule(({ reason }) => reason)}) AS fault,
      coalesce(culprit, ${byRule(({ at }) => literal(columns[at]!.name))}) AS culprit,
      CASE WHEN rule IS NULL THEN text ELSE ${rowText(relation)} END AS text, ${cells.join(', ')}
    FROM (SELECT *, ${broken} AS rule
      FROM (SELECT *, ${steps.map(({ value }, at) => `${value} AS n${at}`).join(', ')} FROM ${relation.from}));
    DROP TABLE ${relation.from}`);
  return { ...relation, from, columns };
}
