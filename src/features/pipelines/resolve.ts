import { MAX_PIPELINE_TABLES, type TableRule } from '../../contract/pipelines/pipeline.ts';
import type { FieldError } from '../../contract/problem.ts';
import { invalid, invalidField } from '../../platform/errors.ts';
import { named, parseTable, printTable, type CatalogTable, type TableName } from '../databases/index.ts';
import { columnsOf, inTopic, keyOf, type End, type Route } from './layout.ts';

const MAX_NAME_BYTES = { postgres: 63, mysql: 64 };

export interface Survey {
  rules: TableRule[];
  source: End;
  target: End;
  /** The source's tables. */
  catalog: CatalogTable[];
  /** What the pipeline has so far. */
  known: Route[];
}

interface Match {
  table: CatalogTable;
  target: TableName;
  rule: TableRule;
  path: string;
}

/** Without a regular expression, whose time would grow steeply with the stars. */
export function fitsPattern(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const piece of middle) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

const homeOf = ({ type, database }: End): string => (type === 'mysql' ? database : 'public');

function fits(pattern: string, table: TableName, source: End): boolean {
  if (pattern === printTable(table)) return true;
  if (pattern.includes('.')) return fitsPattern(pattern, `${table.schema}.${table.name}`);
  return table.schema === homeOf(source) && fitsPattern(pattern, table.name);
}

function listed(typed: string, { catalog, source }: Survey): CatalogTable | undefined {
  const parts = parseTable(typed);
  if (!parts) return undefined;
  const inSchema = named(parts.schema ?? { text: homeOf(source), exact: true }, catalog, (t) => t.schema);
  const [table, other] = named(parts.name, inSchema, ({ name }) => name);
  return other ? undefined : table;
}

function targetOf(rule: TableRule, table: TableName, path: string, { source, target }: Survey): TableName {
  const parts = parseTable(rule.target ?? '{table}');
  if (!parts) throw invalidField(`${path}/target`, 'must be table or schema.table');
  const fill = (text: string): string =>
    text.replace(/\{(schema|table)\}/g, (_, part) => (part === 'table' ? table.name : table.schema));
  const keepsSchema = !rule.target && source.type === 'postgres' && target.type === 'postgres';
  const home = keepsSchema ? table.schema : homeOf(target);
  return { schema: parts.schema ? fill(parts.schema.text) : home, name: fill(parts.name.text) };
}

/** Listed tables come first, so that they win over patterns. */
function matches(survey: Survey): Match[] {
  const found = new Map<string, Match>();
  const errors: FieldError[] = [];
  const rules = survey.rules.map((rule, index) => ({ rule, path: `/tables/${index}` }));
  const add = (table: CatalogTable, rule: TableRule, path: string): unknown =>
    found.set(keyOf(table), { table, rule, path, target: targetOf(rule, table, path, survey) });

  for (const { rule, path } of rules) {
    if ((rule.source === undefined) === (rule.pattern === undefined))
      errors.push({ path, message: 'must have either source or pattern' });
    if (rule.source === undefined) continue;
    if (rule.exclude) errors.push({ path: `${path}/exclude`, message: 'is only for a pattern' });
    const table = listed(rule.source, survey);
    if (table && !found.has(keyOf(table))) add(table, rule, path);
    else {
      const fault = table ? 'is listed twice' : `is not a table of the database ${survey.source.database}`;
      errors.push({ path: `${path}/source`, message: `${rule.source} ${fault}` });
    }
  }
  if (errors.length > 0) throw invalid(errors);

  const sorted = survey.catalog.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  for (const { rule, path } of rules) {
    const { pattern, exclude = [] } = rule;
    for (const table of pattern === undefined ? [] : sorted) {
      const has = (text: string): boolean => fits(text, table, survey.source);
      if (!found.has(keyOf(table)) && has(pattern!) && !exclude.some(has)) add(table, rule, path);
    }
  }
  return [...found.values()];
}

/** Says why a match cannot be synced. It remembers those that can. */
function examiner({ source, target }: Survey, all: Match[]): (match: Match) => string | null {
  const isOneDatabase = (['type', 'host', 'port'] as const).every((key) => source[key] === target[key]);
  const seesTargets = isOneDatabase && (source.type === 'mysql' || source.database === target.database);
  const written = new Set(seesTargets ? all.map((match) => keyOf(match.target)) : []);
  const topics = new Map<string, TableName>();
  return ({ table, target: to, rule }) => {
    if (written.has(keyOf(table))) return 'is also a target of this pipeline';
    if (rule.pattern && table.primaryKey.length === 0) return 'has no primary key';
    if ([to.schema, to.name].some((part) => /["`'.[\]]|\$\{/.test(part)))
      return 'needs a target whose name has no quote, dot, bracket or ${';
    const limit = MAX_NAME_BYTES[target.type];
    if ([to.schema, to.name].some((part) => Buffer.byteLength(part) > limit))
      return `needs a target whose name has at most ${limit} bytes`;
    // Kafka takes two names that differ only in dots and underscores for one.
    const topic = inTopic(`${table.schema}_${table.name}`).replaceAll('.', '_');
    const twin = topics.get(topic);
    if (twin) return `would share its topic with ${printTable(twin)}, so it needs another pipeline`;
    topics.set(topic, table);
    return null;
  };
}

function routesOf(group: Match[], { source, known }: Survey): Route[] {
  const before = known.filter(({ target }) => keyOf(target) === keyOf(group[0]!.target));
  const gathers = ({ origin, pattern, target = '{table}' }: TableRule): boolean =>
    Boolean(origin) || (pattern !== undefined && !target.includes('{table}'));
  // Once in the target's key, the origin stays.
  const hasOrigin =
    group.length > 1 ||
    group.some(({ rule }) => gathers(rule)) ||
    before.some(({ origin }) => origin !== null);
  // PostgreSQL's log lacks generated columns.
  const logged = ({ columns }: CatalogTable): string[] =>
    columns.filter(({ generated }) => !generated || source.type === 'mysql').map(({ name }) => name);
  const common = group
    .map(({ table }) => logged(table))
    .reduce((a, b) => a.filter((name) => b.includes(name)));

  return group.map(({ table, target }) => {
    const { columns, floats } = columnsOf(table);
    return {
      source: { schema: table.schema, name: table.name },
      target,
      origin: hasOrigin ? `${table.schema}.${table.name}` : null,
      columns,
      floats,
      omitted: columns.filter((name) => !common.includes(name)),
    };
  });
}

/** Expands a pipeline's rules. What is wrong with a listed table is thrown as `invalid`; a pattern's is left out with a warning. */
export function resolveTables(survey: Survey): { routes: Route[]; warnings: string[] } {
  const all = matches(survey);
  const faultOf = examiner(survey, all);
  const known = new Set(survey.known.map(({ source }) => keyOf(source)));
  const isNew = ({ table }: Match): number => Number(!known.has(keyOf(table)));
  const warnings: string[] = [];
  const groups = new Map<string, Match[]>();
  // A newcomer must not take the topic of a table that is being synced.
  for (const match of all.toSorted((a, b) => isNew(a) - isNew(b))) {
    const fault = faultOf(match);
    const target = keyOf(match.target);
    if (fault === null) groups.set(target, [...(groups.get(target) ?? []), match]);
    else if (match.rule.pattern) warnings.push(`${printTable(match.table)} ${fault}.`);
    else throw invalidField(`${match.path}/source`, `${printTable(match.table)} ${fault}`);
  }
  const routes = [...groups.values()].flatMap((group) => routesOf(group, survey));
  if (routes.length === 0)
    throw invalidField('/tables', ['match no table.', ...warnings.slice(0, 3)].join(' '));
  if (routes.length > MAX_PIPELINE_TABLES)
    throw invalidField('/tables', `match ${routes.length} tables; a pipeline takes ${MAX_PIPELINE_TABLES}`);
  return { routes: routes.sort((a, b) => (keyOf(a.source) < keyOf(b.source) ? -1 : 1)), warnings };
}
