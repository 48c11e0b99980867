import pLimit from 'p-limit';
import { pointer } from '../../contract/problem.ts';
import type { Column, TransformDraft } from '../../contract/transforms.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import { resolveInput } from './inputs.ts';
import type { Description, Program, ProgramInput } from './runner.ts';
import { NoColumns } from './schema-columns.ts';
import type { Site } from './site.ts';
import { namesIn, SqlText } from './sql-text.ts';

const SQL = '/connectorConfig/sql';
const LOOKUPS_AT_ONCE = 8;

/** A query that Flink has planned. */
export interface Query extends Description {
  /** Has only the inputs that the query reads. */
  program: Program;
  columns: Column[];
  jar: string | null;
  /** Flink's settings that the plan depends on. */
  settings: Record<string, string>;
  /** The partitions of its widest input. */
  partitions: number;
}

export async function requireJar({ jars }: Site, id: string | null | undefined): Promise<void> {
  if (id && !(await jars.find(id)))
    throw invalidField('/udfUpload', 'names no jar', 'See `heddle get jars`.');
}

/** Says in Heddle's terms why Flink knows no table of that name. Throws if that is no mistake of the user's. */
function whyNoTable(name: string, obstacle: unknown): string {
  if (obstacle === undefined) return `There is no topic "${name}"`;
  if (!(obstacle instanceof NoColumns)) throw obstacle;
  return `The columns of the topic "${name}" are unknown, since ${obstacle.message}; give them in inputs`;
}

/** How to word a mistake for the user. */
interface Wording {
  /** The pointer to the object that has `sql` and `inputs`. */
  at: string;
  text: SqlText;
  noTable: (name: string) => string;
}

/** Has Flink plan a program, which starts nothing. Throws `invalid`, with one line and its position. */
export async function describeQuery(
  site: Site,
  { program, jar, settings }: Pick<Query, 'program' | 'jar' | 'settings'>,
  { at, text, noTable }: Wording,
  signal?: AbortSignal,
): Promise<Description> {
  const answer = await site.runner.describe(program, jar, settings, signal).catch(async (error: unknown) => {
    throw new HeddleError('upstream_error', `Flink could not check the SQL: ${await site.reasonOf(error)}`);
  });
  if (!('refusal' in answer)) return answer;
  const { path, messages } = answer.refusal;
  const reword = (reason: string): string => {
    if (/single (SQL query|statement)/.test(reason))
      return 'must be one SELECT; Heddle writes its rows to the output';
    const name = text.missingTable(messages);
    return name ? noTable(name) : reason;
  };
  const message = path[0] === 'sql' ? text.explain(messages, reword) : messages[0]!.split('\n')[0]!;
  throw invalidField(at + pointer(path), message);
}

/** Finds the topics that a transform's SQL names, and has Flink plan it. Throws `invalid`. */
export async function planQuery(
  site: Site,
  { connectorConfig, udfUpload }: TransformDraft,
  signal?: AbortSignal,
): Promise<Query> {
  const { sql, inputs = {}, output, functions = {}, stateTtlSeconds } = connectorConfig;
  const [{ cluster }] = await Promise.all([
    site.kafka(),
    site.checkpointRoot(signal),
    requireJar(site, udfUpload),
  ]);
  const given = new Map(Object.entries(inputs));
  const { topics } = await cluster.metadata([...new Set([...namesIn(sql), ...given.keys()])]);

  // A column may share its name with a topic, so what is wrong with a topic matters only if Flink asks for it.
  const obstacles = new Map<string, unknown>();
  const resolved = await pLimit(LOOKUPS_AT_ONCE).map([...topics.keys()], (topic) =>
    resolveInput(site, topic, given.get(topic)).catch((error: unknown) => void obstacles.set(topic, error)),
  );
  const text = new SqlText(sql, new Set(topics.keys()));
  const program: Program = {
    sql: text.text,
    functions,
    inputs: resolved.filter((input): input is ProgramInput => input !== undefined),
    output: { topic: output?.topic ?? '', format: output?.format ?? 'json', key: output?.key ?? [] },
  };
  const settings = { 'table.local-time-zone': 'UTC', 'table.exec.state.ttl': `${stateTtlSeconds ?? 0}s` };
  const jar = udfUpload ?? null;
  const noTable = (name: string): string => whyNoTable(name, obstacles.get(name));
  const answer = await describeQuery(
    site,
    { program, jar, settings },
    { at: '/connectorConfig', text, noTable },
    signal,
  );
  const unread = [...given.keys()].find((topic) => !answer.topics.includes(topic));
  if (unread !== undefined) {
    const problem = topics.has(unread) ? 'is not read by the SQL' : 'is not a topic';
    throw invalidField(pointer(['connectorConfig', 'inputs', unread]), problem);
  }
  if (answer.topics.length === 0) throw invalidField(SQL, 'reads no topic');
  return {
    ...answer,
    program: { ...program, inputs: program.inputs.filter(({ topic }) => answer.topics.includes(topic)) },
    columns: answer.row.names!.map((name, index) => ({ name, type: answer.row.children[index]!.sql })),
    jar,
    settings,
    partitions: Math.max(...answer.topics.map((topic) => topics.get(topic)!.partitions.length)),
  };
}
