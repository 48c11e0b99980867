import type { DatabaseType } from './dialect.ts';
import { mysql } from './mysql/dialect.ts';
import { postgres } from './postgres/dialect.ts';
import { piecesOf, statementsOf, type Syntax } from './statements.ts';

export interface NamedTables {
  reads: string[];
  writes: string[];
}

const NAME = /^[a-z_\u0080-\uffff"`]/i;
/** Between a keyword and its table. */
const FILLER = /^(ONLY|LATERAL|TABLE|IF|NOT|EXISTS|IGNORE|LOW_PRIORITY|CONCURRENTLY)$/;
const NOT_A_TABLE = /^(SELECT|WITH|VALUES|DUAL|STDIN|OUTFILE|DUMPFILE)$/;
const AFTER_TABLES =
  /^(WHERE|GROUP|HAVING|WINDOW|ORDER|LIMIT|UNION|EXCEPT|INTERSECT|SET|RETURNING|FOR|SELECT|UPDATE)$/;
const DATA_STATEMENT =
  /^(\(|(SELECT|WITH|INSERT|REPLACE|UPDATE|DELETE|MERGE|TRUNCATE|REFRESH|CREATE( \w+){0,2} (TABLE|VIEW)) )/;

function roleAfter(word: string, before: string, inQuery: boolean): keyof NamedTables | undefined {
  if (word === 'FROM')
    return before === 'DELETE' ? 'writes' : inQuery && before !== 'DISTINCT' ? 'reads' : undefined;
  if (word === 'UPDATE') return /^(FOR|DO|KEY|ON|THEN)$/.test(before) ? undefined : 'writes';
  if (word === 'TABLE') return /^(CREATE|UNLOGGED|TEMP|TEMPORARY)$/.test(before) ? 'writes' : undefined;
  if (/^(JOIN|USING)$/.test(word)) return 'reads';
  return /^(INTO|TRUNCATE|VIEW)$/.test(word) ? 'writes' : undefined;
}

/** `own` gathers, in upper case, the names that are no lasting tables: those of WITH, and of temporary ones. */
function scan(statement: string, syntax: Syntax, found: NamedTables, own: Set<string>): void {
  const texts = piecesOf(statement, syntax).flatMap(({ kind, text }) => (kind === 'blank' ? [] : text));
  const word = (at: number): string => texts[at]?.toUpperCase() ?? '';
  // One for each open bracket. A FROM outside a query is that of a function such as EXTRACT.
  const levels: { inQuery: boolean; list?: keyof NamedTables; opened: number }[] = [
    { inQuery: true, opened: 0 },
  ];
  let closed = 0;
  for (let at = 0; at < texts.length; at++) {
    const level = levels.at(-1)!;
    if (word(at) === '(') levels.push({ inQuery: false, opened: at });
    if (word(at) === ')' && levels.length > 1) closed = levels.pop()!.opened;
    if (/^(SELECT|UPDATE)$/.test(word(at))) level.inQuery = true;
    if (AFTER_TABLES.test(word(at))) level.list = undefined;
    if (word(at) === 'AS' && /^(\(|MATERIALIZED|NOT)$/.test(word(at + 1))) {
      const name = (word(at - 1) === ')' ? closed : at) - 1;
      if (/^(WITH|RECURSIVE|,)$/.test(word(name - 1))) own.add(word(name));
    }
    const role = word(at) === ',' ? level.list : roleAfter(word(at), word(at - 1), level.inQuery);
    if (!role || word(at - 1) === '.') continue;
    if (/^(FROM|USING|TRUNCATE)$/.test(word(at))) level.list = role;

    let first = at + 1;
    while (FILLER.test(word(first))) first++;
    let last = first;
    while (word(last + 1) === '.') last += 2;
    const isCall = role === 'reads' && word(last + 1) === '(';
    if (isCall || !NAME.test(word(last)) || NOT_A_TABLE.test(word(first))) continue;
    const table = texts.slice(Math.max(first, last - 2), last + 1).join('');
    if (word(at - 1).startsWith('TEMP')) own.add(table.toUpperCase());
    found[role].push(table);
  }
}

/**
 * The tables that a script names as it reads or changes rows, each as it is typed. It goes by keywords: what a view, a
 * routine or a trigger touches is not found.
 */
export function tablesNamed(sql: string, type: DatabaseType): NamedTables {
  const { syntax } = { postgres, mysql }[type];
  const [found, own]: [NamedTables, Set<string>] = [{ reads: [], writes: [] }, new Set()];
  for (const { text, opening } of statementsOf(sql, syntax))
    if (DATA_STATEMENT.test(opening)) scan(text, syntax, found, own);
  const lasting = (tables: string[]): string[] =>
    [...new Set(tables)].filter((table) => !own.has(table.toUpperCase()));
  return { reads: lasting(found.reads), writes: lasting(found.writes) };
}
