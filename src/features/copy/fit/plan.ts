import { hasCode } from '../../../platform/errors.ts';
import type { Column } from '../../loads/index.ts';
import type { ReadOptions } from '../options.ts';
import type { Field, Relation, Workshop } from '../relation.ts';
import { asText, guessType, isSpoiled, narrow, type Guess } from './infer.ts';
import type { Pairing } from './match.ts';
import { profile } from './shapes.ts';
import { dateSpelling, evidenceOf, numberSpelling, PLAIN_SPELLING, type Spelling } from './spelling.ts';
import { familyOf, isDated, isNumber } from './types.ts';

export type Conversion = Guess;

/** What the inferred types are for. Text files have no type for times, so the strings of JSON stay as they are. */
export type Purpose = 'table' | 'typed-file' | 'text-file';

/** Finds out how each column of text spells its values, and gives a type to each pairing whose column is still untyped. */
export async function planConversions(
  relation: Relation,
  pairings: Pairing[],
  { options, purpose }: { options: ReadOptions; purpose: Purpose },
  { db, context }: Workshop,
): Promise<Conversion[]> {
  const untyped = (column: Field): boolean => column.untyped !== undefined;
  const wanted = pairings.map(({ place, column }: { place: number; column: Field }) => ({
    place,
    column: column.untyped === 'quoted' && purpose === 'text-file' ? asText(column) : column,
  }));
  const spelled = wanted.filter(({ place, column }) => {
    const source = relation.columns[place];
    return source && familyOf(source) === 'text' && (untyped(column) || isNumber(column) || isDated(column));
  });
  const profiles = await profile(relation, [...new Set(spelled.map(({ place }) => place))], db);
  const guessed = wanted.map(({ place, column }) => ({
    place,
    open: untyped(column),
    column: untyped(column)
      ? guessType(column, profiles.get(place), options.dateOrder !== undefined)
      : column,
  }));
  const numbers = guessed.flatMap(({ place, column }) => (isNumber(column) && profiles.get(place)) || []);
  const evidence = evidenceOf(numbers, relation.delimiter);

  async function spellingOf(place: number, column: Column): Promise<Spelling> {
    const values = profiles.get(place);
    if (values && isNumber(column)) return numberSpelling(values, evidence, options);
    return values && isDated(column) ? dateSpelling(values, options) : PLAIN_SPELLING;
  }

  const conversions: Conversion[] = [];
  const toNarrow: Conversion[] = [];
  for (const { place, column, open } of guessed) {
    const values = profiles.get(place);
    if (open && values && relation.columns[place]!.untyped === 'bare' && isSpoiled(values))
      context.log(
        'warn',
        `${await values.example('other')} makes it text. To have it otherwise, set the source's columns or nullText.`,
      );
    try {
      conversions.push({ place, column, spelling: await spellingOf(place, column) });
      if (open && (isNumber(column) || isDated(column))) toNarrow.push(conversions.at(-1)!);
    } catch (error) {
      // A table's type is for good, so only a file may take the values as they are.
      if (!open || purpose === 'table' || !hasCode(error, 'invalid')) throw error;
      context.log('warn', `${error.message} The column stays text. ${error.hint}`);
      conversions.push({ place, column: asText(column), spelling: PLAIN_SPELLING });
    }
  }
  const narrowed = await narrow(relation, toNarrow, purpose === 'table', db);
  toNarrow.forEach((conversion, at) => (conversion.column = narrowed[at]!));
  return conversions;
}
