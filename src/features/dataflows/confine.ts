import { literal, type DuckDb } from '../../adapters/duckdb/index.ts';
import { HeddleError } from '../../platform/errors.ts';
import { listed } from '../copy/index.ts';

/** They make rows of their arguments alone. */
const ROW_MAKERS = ['range', 'generate_series', 'unnest', 'json_each', 'json_tree'];
/** They tell of the engine, and not of the rows. */
const INSIDERS = /^(current_(setting|query)|getenv|getvariable|json_\w*serialize_\w+|pg_\w+|write_log)$/;

/** The parts of DuckDB's syntax tree that name something. */
interface Node {
  type?: unknown;
  cte_map?: { map?: { key: string; value: { query_node?: Node } }[] };
  cte_name?: string;
  function?: { function_name?: string };
  function_name?: string;
  qualified_name?: { path?: string[] };
}

function refuse(message: string): never {
  throw new HeddleError('invalid', message);
}

function walk(node: unknown, outer: string[], inputs: string[]): void {
  if (typeof node !== 'object' || node === null) return;
  const { cte_map: named, ...rest } = node as Node;
  const tables = [...outer, ...(rest.type === 'RECURSIVE_CTE_NODE' ? [rest.cte_name!.toLowerCase()] : [])];
  for (const { key, value } of named?.map ?? []) {
    walk(value, tables, inputs);
    tables.push(key.toLowerCase());
  }
  const path = rest.qualified_name?.path ?? [];
  if (rest.type === 'BASE_TABLE' && (path.length !== 1 || !tables.includes(path[0]!.toLowerCase())))
    refuse(`It can read only ${listed(inputs)}, and not "${path.join('.')}".`);
  const called = (rest.type === 'TABLE_FUNCTION' ? rest.function : rest)?.function_name?.toLowerCase() ?? '';
  if (rest.type === 'SHOW_REF') refuse('SHOW, DESCRIBE and SUMMARIZE are not available.');
  if (rest.type === 'TABLE_FUNCTION' ? !ROW_MAKERS.includes(called) : INSIDERS.test(called))
    refuse(`The function ${called} is not available: a dataflow reaches only its inputs.`);
  for (const child of Object.values(rest)) walk(child, tables, inputs);
}

/** Throws `invalid` unless the text is one SELECT that reads nothing but these tables. DuckDB's own seal stands behind this. */
export async function confine(sql: string, inputs: string[], db: DuckDb): Promise<void> {
  const [parsed] = await db.query<{ tree: string }>(
    `SELECT json_serialize_sql(${literal(sql)}, skip_null := true, skip_empty := true) AS tree`,
  );
  const tree = JSON.parse(parsed!.tree) as {
    error_type?: string;
    error_message?: string;
    statements?: unknown[];
  };
  if (tree.error_type === 'parser')
    refuse(`There is a ${tree.error_message}.`.replace(/^There is a (?!syntax)/, ''));
  if (tree.statements?.length !== 1) refuse('It must be one SELECT.');
  walk(
    tree.statements,
    inputs.map((name) => name.toLowerCase()),
    inputs,
  );
}
