import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import type { HeddleClient } from '../../client/index.ts';
import type { Column, SqlConfig } from '../../contract/transforms.ts';

const TABLE = /\b(?:from|join|table)\s+`?([\w.-]+)/gi;
const TABLE_BEING_TYPED = /\b(?:from|join|table)\s+(`?[\w.-]*)$/i;
const TOPICS_OFFERED = 50;

export interface Scope {
  client: HeddleClient;
  system: string | undefined;
  inputs: SqlConfig['inputs'];
  /** The columns of a topic that `inputs` does not describe. */
  lookUp: (topic: string) => Promise<Column[]>;
}

/** Always in backticks: Flink reserves hundreds of words, `value` and `date` among them. */
const quoted = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

function topicsIn(sql: string): string[] {
  return [...new Set([...sql.matchAll(TABLE)].map(([, name]) => name!))].filter(
    (name) => !/^table$/i.test(name),
  );
}

async function columnsOf(topic: string, { inputs, lookUp }: Scope): Promise<Completion[]> {
  const given = Object.entries(inputs?.[topic]?.columns ?? {}).map(([name, type]) => ({ name, type }));
  const columns = given.length > 0 ? given : await lookUp(topic).catch(() => []);
  return columns.map(({ name, type }) => ({
    label: name,
    apply: quoted(name),
    detail: type.slice(0, 40),
    type: 'property',
    boost: 2,
  }));
}

/** Topics after FROM, JOIN and TABLE; elsewhere, the columns of the topics that the SQL names. */
export async function complete(context: CompletionContext, scope: Scope): Promise<CompletionResult | null> {
  const sql = context.state.doc.toString();
  const table = TABLE_BEING_TYPED.exec(sql.slice(Math.max(0, context.pos - 300), context.pos))?.[1];
  const typed = table ?? context.matchBefore(/`?\w*/)!.text;
  if (table === undefined && typed === '' && !context.explicit) return null;
  const start = context.pos - typed.length;
  const opened = typed.startsWith('`');

  let options: Completion[];
  if (table === undefined)
    options = (await Promise.all(topicsIn(sql).map((topic) => columnsOf(topic, scope)))).flat();
  else {
    const query = { q: typed.replace('`', ''), system: scope.system, limit: TOPICS_OFFERED };
    const { items } = await scope.client.call('topics.list', { query }).catch(() => ({ items: [] }));
    options = items.map(({ topic }) => ({ label: topic, apply: quoted(topic), type: 'class', boost: 2 }));
  }
  const withinQuotes = (option: Completion): Completion => ({
    ...option,
    apply: (option.apply as string).slice(1),
  });
  return { from: start + Number(opened), options: opened ? options.map(withinQuotes) : options };
}
