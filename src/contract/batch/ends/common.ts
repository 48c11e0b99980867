import type { TUnsafe } from 'typebox';
import { Items, Text } from '../../fields.ts';

export function Sql(description: string): TUnsafe<string> {
  return Text(description, { format: 'sql', minLength: 1, maxLength: 200_000 });
}

export function Key(description: string): TUnsafe<string[]> {
  const column = Text('A column.', { minLength: 1, maxLength: 400 });
  return Items(column, description, { minItems: 1, maxItems: 64, uniqueItems: true });
}
