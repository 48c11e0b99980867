import type { DatabaseTable } from '../../contract/pipelines/databases.ts';
import type { TableRule } from '../../contract/pipelines/pipeline.ts';
import type { System } from '../../contract/systems.ts';

/** A rule that names one table, with that table if the source has it. */
export interface Listed {
  rule: TableRule;
  source: string;
  table: DatabaseTable | undefined;
}

export type Ends = Record<'source' | 'target', Pick<System, 'name' | 'type'> | undefined>;

/** A file may name a table without its schema, or in another letter case. */
export function listedOf(rules: TableRule[], catalog: DatabaseTable[]): Listed[] {
  const exact = new Map(catalog.map((table) => [table.table, table]));
  const loose = (source: string): DatabaseTable | undefined => {
    const found = catalog.filter(({ table, name }) =>
      [table, name].some((text) => text.toLowerCase() === source.toLowerCase()),
    );
    return found.length === 1 ? found[0] : found.find(({ schema }) => schema === 'public');
  };
  return rules.flatMap((rule) => {
    const { source } = rule;
    return source === undefined ? [] : [{ rule, source, table: exact.get(source) ?? loose(source) }];
  });
}

/** A part that would need quotes stays a placeholder, for the server to fill in. */
export function filledIn(template: string, table: DatabaseTable | undefined): string {
  return template.replace(/\{(schema|table)\}/g, (placeholder, part: string) => {
    const text = part === 'schema' ? table?.schema : table?.name;
    return text !== undefined && /^[\p{L}\p{N}_$]+$/u.test(text) ? text : placeholder;
  });
}

const tidy = (name: string): string => name.replace(/[^\p{L}\p{N}_$]+/gu, '_');

/** A table's own name, made plain. No two tables get one name, and within one database none gets that of a table. */
function suggestedTargets(catalog: DatabaseTable[], { source, target }: Ends): Map<DatabaseTable, string> {
  const keepsSchema = source?.type === 'postgres' && target?.type === 'postgres';
  const isOneSystem = source?.name === target?.name;
  const own = ({ schema, name }: DatabaseTable): string =>
    (keepsSchema ? `${tidy(schema)}.` : '') + tidy(name);
  const taken = new Set(isOneSystem ? catalog.map(own) : []);
  const suggest = (table: DatabaseTable): string => {
    const other = isOneSystem || keepsSchema ? `${own(table)}_copy` : tidy(`${table.schema}_${table.name}`);
    let name = taken.has(own(table)) ? other : own(table);
    for (let number = 2; taken.has(name); number++) name = `${other}_${number}`;
    taken.add(name);
    return name;
  };
  const publicFirst = catalog.toSorted(
    (a, b) => Number(b.schema === 'public') - Number(a.schema === 'public'),
  );
  return new Map(publicFirst.map((table) => [table, suggest(table)]));
}

/** The rules with exactly these tables of the catalog listed. Every other rule stays as it is. */
export function withChosen(
  rules: TableRule[],
  chosen: ReadonlySet<string>,
  catalog: DatabaseTable[],
  ends: Ends,
): TableRule[] {
  const listed = listedOf(rules, catalog);
  const dropped = new Set(
    listed.filter(({ table }) => table && !chosen.has(table.table)).map(({ rule }) => rule),
  );
  const present = new Set(listed.map(({ table }) => table));
  const targets = suggestedTargets(catalog, ends);
  const added = catalog
    .filter((table) => chosen.has(table.table) && !present.has(table))
    .map((table) => ({ source: table.table, target: targets.get(table) }));
  return [...rules.filter((rule) => !dropped.has(rule)), ...added];
}

export function withTargets(rules: TableRule[], targets: Map<TableRule, string>): TableRule[] {
  return rules.map((rule) => {
    if (!targets.has(rule)) return rule;
    const { target: _, ...rest } = rule;
    return targets.get(rule) ? { ...rest, target: targets.get(rule) } : rest;
  });
}

/** The same text for rules that write one table. */
export function targetKey({ rule: { target }, source, table }: Listed): string {
  const filled = target?.replace(/\{(schema|table)\}/g, (_, part) =>
    table ? (part === 'schema' ? table.schema : table.name) : source,
  );
  return (filled ?? source).replace(/^public\./, '');
}

export interface Family {
  /** What their names start with. */
  stem: string;
  members: Listed[];
}

/** Tables such as orders_eu and orders_us: named alike, with equal columns and key, and not yet sent into one. */
export function familiesOf(listed: Listed[]): Family[] {
  const families = new Map<string, Family>();
  for (const one of listed) {
    if (!one.table) continue;
    const { name, columns, primaryKey } = one.table;
    const [, stem] = /^([\p{L}\p{N}_]+?)(?:(?:_\d+)+|_[\p{L}\p{N}]+)$/u.exec(name) ?? [];
    if (stem === undefined) continue;
    const key = JSON.stringify([stem, primaryKey, columns]);
    const family = families.get(key) ?? { stem, members: [] };
    families.set(key, family).get(key)!.members.push(one);
  }
  return [...families.values()].filter(({ members }) => new Set(members.map(targetKey)).size > 1);
}

/** The family's stem, in the schema that its first table is sent to. */
export function mergedTarget({ stem, members: [first] }: Family): string {
  const [schema = ''] = /^[^."`]+\./.exec(filledIn(first!.rule.target ?? '', first!.table)) ?? [];
  return schema + stem;
}
