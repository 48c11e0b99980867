import { Option, type Command } from 'commander';
import type { Static, TObject } from 'typebox';
import { collectLabels, collectPairs, decimalNumber, instant, oneOf, wholeNumber } from './parsers.ts';

interface FieldSchema {
  type?: string | string[];
  description?: string;
  format?: string;
  enum?: (string | null)[];
  items?: FieldSchema;
}

/** Fields whose flag is not simply their name in kebab case. */
const SPELLINGS: Record<string, string> = {
  q: '-q, --search',
  label: '-l, --label',
  settings: '--setting',
  headers: '-H, --header',
};

/**
 * Gives a command a flag for each field of a query or a body, with the contract's description as its help.
 * Returns a function that reads the fields back once the command line is parsed.
 * `types` has the type of thing that a field names, where the field is not called after it.
 */
export function schemaFlags<S extends TObject, const Omitted extends string = never>(
  command: Command,
  shape: S,
  omit: readonly Omitted[] = [],
  types: Record<string, string> = {},
): () => Omit<Static<S>, Omitted> {
  const required = (shape.required as string[] | undefined) ?? [];
  const options = Object.entries(shape.properties as Record<string, FieldSchema>)
    .filter(([field]) => !omit.includes(field as Omitted))
    .map(
      ([field, schema]) =>
        [
          field,
          optionFor(field, schema, types[field]).makeOptionMandatory(required.includes(field)),
        ] as const,
    );
  for (const [, option] of options) command.addOption(option);
  return () => {
    const values = options.map(([field, option]) => [
      field,
      command.getOptionValue(option.attributeName()) as unknown,
    ]);
    return Object.fromEntries(values.filter(([, value]) => value !== undefined)) as Omit<Static<S>, Omitted>;
  };
}

function optionFor(field: string, schema: FieldSchema, named?: string): Option {
  const flag = SPELLINGS[field] ?? `--${field.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
  const help = (schema.description ?? '').replaceAll('`', '');
  const [type] = [schema.type].flat();
  if (type === 'boolean') return new Option(flag, help);
  if (type === 'object')
    return new Option(`${flag} <key=value>`, `${help} May be repeated.`).argParser(collectPairs);

  if (field === 'label') return new Option(`${flag} <selector>`, help).argParser(collectLabels);

  const { label, parse, choices } = scalarOf(schema.items ?? schema);
  const option = new Option(`${flag} <${named ?? label}>`, schema.items ? `${help} May be repeated.` : help);
  if (choices) option.choices(choices);
  if (!schema.items) return option.argParser(parse);
  // Free text may hold a comma of its own.
  const split = (text: string): string[] => (label === 'text' ? [text] : text.split(','));
  return option.argParser((text, earlier: unknown[] | undefined) => [
    ...(earlier ?? []),
    ...split(text).map(parse),
  ]);
}

function scalarOf(schema: FieldSchema): {
  label: string;
  parse: (text: string) => unknown;
  choices?: string[];
} {
  const choices = schema.enum?.filter((value) => value !== null);
  const [type] = [schema.type].flat();
  if (choices) return { label: 'choice', parse: oneOf(choices), choices };
  if (type === 'integer') return { label: 'number', parse: wholeNumber };
  if (type === 'number') return { label: 'number', parse: decimalNumber };
  if (schema.format === 'date-time') return { label: 'time', parse: instant };
  return { label: 'text', parse: (text) => text };
}
