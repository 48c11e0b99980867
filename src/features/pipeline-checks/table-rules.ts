import { DELETED_COLUMN, ORIGIN_COLUMN } from '../../contract/pipelines/pipeline.ts';
import {
  printTable,
  qualified,
  type CatalogColumn,
  type CatalogTable,
  type Dialect,
  type TableName,
} from '../databases/index.ts';
import { byTarget, lookUp, type Fault, type Intent, type PlannedTable } from './plan.ts';
import { targetType } from './target-types.ts';
import { lossInto, lossOnTheWay } from './type-rules.ts';

/** The tables that one side has. */
export interface Catalog {
  dialect: Dialect;
  tables: CatalogTable[];
}

/** The sources of one target. */
interface Group extends Omit<PlannedTable, 'source'> {
  sources: [CatalogTable, ...CatalogTable[]];
  /** Those that arrive, as the first source declares them. */
  columns: CatalogColumn[];
  /** Those that the pipeline adds. */
  added: string[];
  from: Dialect;
  to: Dialect;
}

const NAME_LIMITS = {
  postgres: { most: 63, unit: 'bytes', sizeOf: (name: string): number => Buffer.byteLength(name) },
  mysql: { most: 64, unit: 'characters', sizeOf: (name: string): number => name.length },
};

const namesOf = (columns: CatalogColumn[]): string[] => columns.map(({ name }) => name);
const columnOf = (table: CatalogTable, name: string): CatalogColumn | undefined =>
  table.columns.find((column) => column.name === name);
const sameSet = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((each) => b.includes(each));
/** A column's name as a database tells it from others. */
const folded = ({ type }: Dialect, name: string): string => (type === 'mysql' ? name.toLowerCase() : name);

/** PostgreSQL's log leaves generated columns out. */
const isSent = (from: Dialect, column: CatalogColumn): boolean => from.type === 'mysql' || !column.generated;

function* sourceFaults(table: CatalogTable, { from, to, added, columns }: Group): Generator<Fault> {
  const shown = printTable(table);
  if (table.primaryKey.length === 0) {
    const likely = columnOf(table, 'id') ? from.quote('id') : '<columns>';
    yield {
      name: 'primary-keys',
      table,
      detail: `${shown} has no primary key, so an update or a delete cannot find its row in the target.`,
      fix: 'Give it one, or leave the table out.',
      sql: `ALTER TABLE ${qualified(from, table)} ADD PRIMARY KEY (${likely});`,
    };
  }
  for (const column of table.columns) {
    const place = `${shown}.${column.name}`;
    if (added.includes(folded(to, column.name))) {
      const detail = `${place} has the name of a column that the pipeline adds to the target.`;
      const otherwise =
        column.name.toLowerCase() === ORIGIN_COLUMN
          ? 'give the table a target of its own'
          : 'make deletes physical';
      yield { name: 'columns', table, detail, fix: `Rename the column, or ${otherwise}.` };
    } else if (!isSent(from, column)) {
      const inKey = table.primaryKey.includes(column.name);
      const detail = `${place} is generated, and PostgreSQL's log leaves it out.`;
      const fix = inKey
        ? 'Choose another primary key.'
        : 'If the target needs it, add it there as a generated column.';
      yield { name: inKey ? 'primary-keys' : 'columns', table, warning: !inKey, detail, fix };
    } else if (!namesOf(columns).includes(column.name)) {
      const detail = `${place} is left out, as not every table of its target has it.`;
      yield {
        name: 'columns',
        table,
        warning: true,
        detail,
        fix: 'Add it to the others, or give the table a target of its own.',
      };
    } else {
      const loss = lossOnTheWay(column, from.type, to.type);
      const fix =
        'Nothing, if the target can do without such values. Otherwise give the column another type.';
      if (loss)
        yield {
          name: 'types',
          table,
          warning: true,
          detail: `${place} is ${column.declared}: ${loss}.`,
          fix,
        };
    }
  }
}

function* mergeFaults(
  { sources: [first, ...others], columns, target }: Group,
  exists: boolean,
): Generator<Fault> {
  for (const table of others) {
    const both = `${printTable(first)} and ${printTable(table)} go into ${printTable(target)}`;
    const keys = [first, table].map(({ primaryKey }) => primaryKey.join(', '));
    if (keys.every(Boolean) && !sameSet(first.primaryKey, table.primaryKey)) {
      const detail = `${both}, but their keys are (${keys[0]}) and (${keys[1]}).`;
      yield { name: 'primary-keys', table, detail, fix: 'Give them the same key, or targets of their own.' };
    }
    for (const { name, declared } of exists ? [] : columns) {
      const other = columnOf(table, name)!.declared;
      if (other === declared) continue;
      const detail = `${both}, but ${name} is ${declared} in one and ${other} in the other.`;
      const fix = 'Give the column one type, or create the target yourself, with a type that holds both.';
      yield { name: 'columns', table, detail, fix };
    }
  }
}

function* newTargetFaults({ sources: [table], columns, target, origin, to }: Group): Generator<Fault> {
  const { most, unit, sizeOf } = NAME_LIMITS[to.type];
  const { product } = to.protocol;
  for (const name of [target.schema, target.name, ...namesOf(columns)].filter(
    (each) => sizeOf(each) > most,
  )) {
    const detail = `The name ${name} is longer than ${product}'s ${most} ${unit}.`;
    yield { name: 'columns', table, detail, fix: 'Choose a shorter one.' };
  }
  const seen = new Map<string, string>();
  for (const column of columns) {
    const twin = seen.get(folded(to, column.name));
    seen.set(folded(to, column.name), column.name);
    if (twin) {
      const detail = `${printTable(table)} has the columns ${twin} and ${column.name}, which are one to ${product}.`;
      yield { name: 'columns', table, detail, fix: 'Rename one of them.' };
    }
    const keys = table.primaryKey.includes(column.name)
      ? table.primaryKey.length + Number(origin)
      : undefined;
    const declared = targetType(column, to, keys);
    const isChosenToFit = declared !== to.declare(column, keys);
    const loss = !isChosenToFit && lossInto(column, { ...to.typeOf(declared), declared });
    if (!loss) continue;
    const detail = `${printTable(table)}.${column.name} is ${column.declared}, and becomes ${declared}: ${loss}.`;
    const fix =
      'Nothing, if it holds no such values. Otherwise create the target yourself, with another type.';
    yield { name: 'types', table, warning: true, detail, fix };
  }
}

/** None for PostgreSQL's existing key, which is dropped by a name that the catalog does not have. */
function keySql(target: CatalogTable, key: string[], to: Dialect): string | undefined {
  const hasKey = target.primaryKey.length > 0;
  if (hasKey && to.type === 'postgres') return undefined;
  const drop = hasKey ? 'DROP PRIMARY KEY, ' : '';
  return `ALTER TABLE ${qualified(to, target)} ${drop}ADD PRIMARY KEY (${key.map(to.quote).join(', ')});`;
}

function* existingTargetFaults(target: CatalogTable, group: Group): Generator<Fault> {
  const { sources, columns, added, origin, to } = group;
  const [table] = sources;
  const shown = printTable(target);
  const alter = (change: string): string => `ALTER TABLE ${qualified(to, target)} ${change};`;
  const fold = (names: string[]): string[] => names.map((name) => folded(to, name));
  const there = (name: string): CatalogColumn | undefined =>
    target.columns.find((column) => folded(to, column.name) === folded(to, name));
  const lacks = (name: string, type: string): Fault => ({
    name: 'columns',
    table,
    detail: `The target ${shown} has no column ${name}.`,
    fix: 'Add it, or choose a target that does not exist yet.',
    sql: alter(`ADD ${to.quote(name)} ${type}`),
  });

  for (const name of added.filter((each) => !there(each)))
    yield lacks(
      name,
      name === ORIGIN_COLUMN ? "varchar(255) NOT NULL DEFAULT ''" : 'boolean NOT NULL DEFAULT false',
    );
  const key = [...table.primaryKey, ...(origin ? [ORIGIN_COLUMN] : [])];
  if (table.primaryKey.length > 0 && !sameSet(fold(key), fold(target.primaryKey))) {
    const has =
      target.primaryKey.length > 0 ? `the primary key (${target.primaryKey.join(', ')})` : 'no primary key';
    yield {
      name: 'primary-keys',
      table,
      detail: `The target ${shown} has ${has}, and needs (${key.join(', ')}).`,
      fix: `${target.primaryKey.length > 0 ? 'Drop its key and add' : 'Add'} that one, or choose a target that does not exist yet.`,
      sql: keySql(target, key, to),
    };
  }
  const written = fold([...namesOf(columns), ...added]);
  for (const { name, nullable, hasDefault, generated } of target.columns) {
    const isWritten = written.includes(folded(to, name));
    if (isWritten && generated) {
      const detail = `${shown}.${name} is generated, so it takes no value from the source.`;
      yield { name: 'columns', table, detail, fix: 'Make it an ordinary column.' };
    } else if (!isWritten && !nullable && !hasDefault) {
      const detail = `${shown}.${name} needs a value, and the source sends none.`;
      yield { name: 'columns', table, detail, fix: 'Give it a default, or let it be NULL.' };
    }
  }
  for (const column of columns) {
    const into = there(column.name);
    // The pipeline adds one that may be NULL.
    if (!into && !column.nullable) yield lacks(column.name, targetType(column, to));
    for (const source of into ? sources : []) {
      const own = columnOf(source, column.name)!;
      const loss =
        lossInto(own, into!, key.includes(own.name)) ??
        (own.nullable && !into!.nullable && 'a NULL is rejected');
      if (!loss) continue;
      const detail = `${printTable(source)}.${own.name} is ${own.declared}, and ${into!.declared} in ${shown}: ${loss}.`;
      const fix = `Nothing, if it holds no such values. Otherwise make the target's column ${targetType(own, to)}${own.nullable ? ' NULL' : ''}.`;
      yield { name: 'types', table: source, warning: true, detail, fix };
    }
  }
}

function missing(table: TableName): Fault {
  const fix =
    "Check its name, and that the system's user may see it. A view or a single partition cannot be synced.";
  return { name: 'tables', table, detail: `There is no table ${printTable(table)} in the source.`, fix };
}

/** `shared` says that a name means the same table on both sides. */
export function* tableFaults(
  { tables, deletes }: Intent,
  source: Catalog,
  target: Catalog,
  shared: boolean,
): Generator<Fault> {
  const [inSource, inTarget] = [lookUp(source.tables), lookUp(target.tables)];
  const read = lookUp(tables.map((table) => table.source));
  for (const members of byTarget(tables)) {
    const [{ target: name, origin, source: table }] = members;
    if (shared && read(name)) {
      const detail = `${printTable(name)} is both a source and a target, so changes would go round for ever.`;
      yield { name: 'tables', table, detail, fix: 'Choose another target.' };
    }
    yield* members.filter((member) => !inSource(member.source)).map((member) => missing(member.source));
    const [first, ...others] = members.flatMap((member) => inSource(member.source) ?? []);
    if (!first) continue;
    const group: Group = {
      target: name,
      origin,
      sources: [first, ...others],
      columns: first.columns.filter((column) =>
        [first, ...others].every(({ columns }) =>
          columns.some((each) => each.name === column.name && isSent(source.dialect, each)),
        ),
      ),
      added: [...(origin ? [ORIGIN_COLUMN] : []), ...(deletes === 'flagged' ? [DELETED_COLUMN] : [])],
      from: source.dialect,
      to: target.dialect,
    };
    const existing = inTarget(name);
    for (const each of group.sources) yield* sourceFaults(each, group);
    yield* mergeFaults(group, existing !== undefined);
    yield* existing ? existingTargetFaults(existing, group) : newTargetFaults(group);
  }
}
