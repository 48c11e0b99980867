import { hasCode, invalidField } from '../../platform/errors.ts';
import type { Column, Extent, LoadOrder } from '../loads/index.ts';
import {
  describeQuery,
  outputSchemas,
  SqlText,
  TASK_NAME_PREFIX,
  type Program,
  type Site,
  type TypeTree,
} from '../transforms/index.ts';
import type { Table } from './inputs.ts';
import { timeLiterals } from './times.ts';

/** By Flink's name for a kind of type. Bytes are base64 text. */
const COLUMN_TYPES: Record<string, string | undefined> = {
  BOOLEAN: 'BOOLEAN',
  TINYINT: 'SMALLINT',
  SMALLINT: 'SMALLINT',
  INTEGER: 'INTEGER',
  BIGINT: 'BIGINT',
  FLOAT: 'FLOAT',
  DOUBLE: 'DOUBLE',
  DATE: 'DATE',
  TIME_WITHOUT_TIME_ZONE: 'TIME',
  TIMESTAMP_WITHOUT_TIME_ZONE: 'TIMESTAMP',
  TIMESTAMP_WITH_LOCAL_TIME_ZONE: 'TIMESTAMPTZ',
  ARRAY: 'JSON',
  MAP: 'JSON',
  ROW: 'JSON',
};

const MAX_TIME_DIGITS = 6;

export interface Plan {
  program: Program;
  /** Flink's settings for the job. */
  settings: Record<string, string>;
  columns: Column[];
}

function columnType({ root, precision = 0, scale }: TypeTree): string {
  if (root === 'DECIMAL') return `DECIMAL(${precision},${scale})`;
  return (precision <= MAX_TIME_DIGITS && COLUMN_TYPES[root]) || 'VARCHAR';
}

function columnsOf(row: TypeTree): Column[] {
  try {
    outputSchemas(row, 'json', []);
  } catch (error) {
    throw hasCode(error, 'invalid') ? invalidField('/sql', error.errors![0]!.message) : error;
  }
  return row.names!.map((name, index) => ({ name, type: columnType(row.children[index]!), nullable: true }));
}

/** Has Flink plan the task's SQL, which starts nothing. Throws `invalid`. */
export async function planTask(
  site: Site,
  { task, logicalTime, file }: LoadOrder,
  { tables, extent }: { tables: Table[]; extent: Extent },
  signal: AbortSignal,
): Promise<Plan> {
  const inputs = tables.map(({ input }) => input);
  const names = new Set(inputs.map(({ topic }) => topic));
  const text = new SqlText(task.sql!, names, timeLiterals(logicalTime, extent, file));
  const program: Program = {
    sql: text.text,
    functions: {},
    inputs,
    output: { topic: '', format: 'json', key: [] },
  };
  const settings = {
    'execution.runtime-mode': 'BATCH',
    'execution.batch.adaptive.auto-parallelism.enabled': 'false',
    'parallelism.default': String(task.parallelism ?? 1),
    'pipeline.name': TASK_NAME_PREFIX + task.name,
    'pipeline.object-reuse': 'true',
    // A part that ran again would stage its rows twice. The task's next attempt starts afresh instead.
    'restart-strategy.type': 'none',
    'table.local-time-zone': 'UTC',
  };
  const noTable = (name: string): string => `There is no input "${name}"`;
  await site.requireSubmission(signal);
  const { row } = await describeQuery(
    site,
    { program, jar: null, settings },
    { at: '', text, noTable },
    signal,
  );
  return { program, settings, columns: columnsOf(row) };
}
