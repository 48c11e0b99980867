import { identifier, literal } from '../../adapters/duckdb/index.ts';
import type { Operator } from '../../contract/batch/dataflow-operators.ts';
import { HeddleError } from '../../platform/errors.ts';
import { convert, listed, misfit, PLAIN_SPELLING, typed } from '../copy/index.ts';
import type { Column } from '../loads/index.ts';
import { exactValuesAt, valuesAt } from './json-values.ts';

/** An operator's rows in DuckDB. */
export interface Table {
  operator: string;
  /** What to put after FROM. */
  from: string;
  columns: { name: string; type: string }[];
}

/** What makes a row bad. `broken` and `reason` are SQL. */
interface Rule {
  column: string;
  broken: string;
  reason: string;
}

/** An operator as SQL: `SELECT result FROM (rows)`, but for the rows that break a rule. */
export interface Step {
  rows: string;
  result: string;
  rules: Rule[];
  /** The part that a user wrote, and the tables that it may read. */
  own?: { sql: string; tables: string[] };
}

type Of<T extends Operator['type']> = Extract<Operator, { type: T }>;
type Named = [name: string, value: string];

const TEXT: Column = { name: '', type: 'VARCHAR', nullable: true };
/** The name of a column that only the step itself sees. */
const helper = (index: number): string => identifier(`\u0001${index}`);
const plain = (rows: string): Step => ({ rows, result: '*', rules: [] });
const asIs = ({ columns }: Table): Named[] => columns.map(({ name }) => [name, identifier(name)]);

/** As in SQL, the case of a name does not matter. */
function nameIn({ operator, columns }: Table, wanted: string): string {
  const column = columns.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (column) return column.name;
  throw new HeddleError(
    'invalid',
    `"${operator}" has no column "${wanted}". It has ${listed(columns.map(({ name }) => name))}.`,
  );
}

function selectList(columns: Named[]): string {
  const seen = new Set<string>();
  for (const [name] of columns) {
    if (seen.has(name.toLowerCase()))
      throw new HeddleError('invalid', `It would have two columns named "${name}".`, {
        hint: 'Rename or drop one of them first.',
      });
    seen.add(name.toLowerCase());
  }
  if (columns.length === 0) throw new HeddleError('invalid', 'It would have no columns.');
  return columns.map(([name, value]) => `${value} AS ${identifier(name)}`).join(', ');
}

/** `query` takes one SELECT, so nothing in the text can break out of it. */
function usersSelect(sql: string, inputs: Table[]): Step {
  const distinct = [...new Map(inputs.map((input) => [input.operator, input])).values()];
  const tables = distinct.map(
    ({ operator, from }) => `${identifier(operator)} AS NOT MATERIALIZED (FROM ${from})`,
  );
  return {
    ...plain(`WITH ${tables.join(', ')} FROM query(${literal(sql)})`),
    own: { sql, tables: distinct.map(({ operator }) => operator) },
  };
}

function parseJson({ column: wanted, fields }: Of<'parse-json'>, input: Table): Step {
  const column = nameIn(input, wanted);
  const isNested = /^(STRUCT|MAP)|\]$/.test(input.columns.find(({ name }) => name === column)!.type);
  const json = isNested ? `to_json(${identifier(column)})::VARCHAR` : `${identifier(column)}::VARCHAR`;
  const paths = Object.values(fields);
  const added = Object.keys(fields).map((name, index): Named => [name, `${helper(0)}[${index + 1}]`]);
  return {
    rows: `SELECT *, ${exactValuesAt(json, paths, helper(1))} AS ${helper(0)}
      FROM (SELECT *, ${valuesAt(json, paths)} AS ${helper(1)} FROM ${input.from})`,
    result: selectList([...asIs(input), ...added]),
    rules: [{ column, broken: `${helper(0)} IS NULL AND ${json} <> ''`, reason: "'It is not JSON.'" }],
  };
}

function split({ column, separator, into }: Of<'split'>, input: Table): Step {
  const parts = `string_split(${identifier(nameIn(input, column))}::VARCHAR, ${literal(separator)})`;
  const added = into.map((name, index): Named => [name, `${parts}[${index + 1}]`]);
  return { ...plain(`FROM ${input.from}`), result: selectList([...asIs(input), ...added]) };
}

function fields({ cast = {}, keep, drop = [], rename = {}, add = {} }: Of<'fields'>, input: Table): Step {
  const byColumn = <T>(settings: Record<string, T>): Map<string, T> =>
    new Map(Object.entries(settings).map(([name, setting]) => [nameIn(input, name), setting]));
  const casts = [...byColumn(cast)].map(([name, type], index) => {
    const target = { ...TEXT, type: type === 'text' ? 'VARCHAR' : type.toUpperCase().replace(' ', '') };
    const text = `${identifier(name)}::VARCHAR`;
    return {
      name,
      computed: `${typed(convert(text, TEXT, target, PLAIN_SPELLING), target)} AS ${helper(index)}`,
      value: helper(index),
      rule: { column: name, ...misfit(text, helper(index), target, PLAIN_SPELLING) },
    };
  });
  const [renamed, dropped] = [byColumn(rename), drop.map((name) => nameIn(input, name))];
  const kept = (keep?.map((name) => nameIn(input, name)) ?? input.columns.map(({ name }) => name))
    .filter((name) => !dropped.includes(name))
    .map((name): Named => [
      renamed.get(name) ?? name,
      casts.find((one) => one.name === name)?.value ?? identifier(name),
    ]);
  const added = Object.entries(add).map(([name, sql], index) => ({
    name,
    sql,
    value: helper(casts.length + index),
  }));
  const expressions = added.map(({ sql, value }) => `, (${sql}\n) AS ${value}`).join('');
  const base =
    added.length > 0
      ? usersSelect(`SELECT *${expressions} FROM ${identifier(input.operator)}`, [input])
      : plain(`FROM ${input.from}`);
  return {
    ...base,
    rows: `SELECT ${['*', ...casts.map(({ computed }) => computed)].join(', ')} FROM (${base.rows})`,
    result: selectList([...kept, ...added.map(({ name, value }): Named => [name, value])]),
    rules: casts.map(({ rule }) => rule),
  };
}

/** Two keys of one name become one column. */
function join({ on, kind = 'inner' }: Of<'join'>, left: Table, right: Table): Step {
  const pairs = Object.entries(on).map(([a, b]) => [nameIn(left, a), nameIn(right, b)] as const);
  const shared = new Map(pairs.filter(([a, b]) => a.toLowerCase() === b.toLowerCase()));
  const [l, r] = [(name: string) => `l.${identifier(name)}`, (name: string) => `r.${identifier(name)}`];
  const either = (name: string): string =>
    shared.has(name) && ['right', 'full'].includes(kind)
      ? `coalesce(${l(name)}, ${r(shared.get(name)!)})`
      : l(name);
  const columns = [
    ...left.columns.map(({ name }): Named => [name, either(name)]),
    ...right.columns
      .filter(({ name }) => ![...shared.values()].includes(name))
      .map(({ name }): Named => [name, r(name)]),
  ];
  const condition = pairs.map(([a, b]) => `${l(a)} = ${r(b)}`).join(' AND ');
  return plain(
    `SELECT ${selectList(columns)} FROM ${left.from} l ${kind} JOIN ${right.from} r ON ${condition}`,
  );
}

/** A sum of integers is a HUGEINT, which no target has. */
function output({ from, columns }: Table): Step {
  const values = columns.map(({ name, type }): Named => [
    name,
    identifier(name) + (type === 'HUGEINT' ? '::DECIMAL(38,0)' : ''),
  ]);
  return plain(`SELECT ${selectList(values)} FROM ${from}`);
}

/** Throws `invalid` for a column that is not there. */
export function compile(operator: Exclude<Operator, { type: 'input' }>, inputs: Table[]): Step {
  const input = inputs[0]!;
  switch (operator.type) {
    case 'filter':
      return usersSelect(`FROM ${identifier(input.operator)} WHERE (${operator.where}\n)`, inputs);
    case 'parse-json':
      return parseJson(operator, input);
    case 'split':
      return split(operator, input);
    case 'fields':
      return fields(operator, input);
    case 'join':
      return join(operator, input, inputs[1]!);
    case 'union':
      return plain(
        inputs
          .map(({ from }) => `FROM ${from}`)
          .join(operator.distinct ? ' UNION BY NAME ' : ' UNION ALL BY NAME '),
      );
    case 'sql':
      return usersSelect(operator.sql, inputs);
    case 'output':
      return output(input);
  }
}
