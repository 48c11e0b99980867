import type { Command } from 'commander';
import { Shape } from '../../contract/fields.ts';
import type { Page } from '../../contract/list.ts';
import { API_VERSION } from '../../contract/resource.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { wholeNumber } from '../flags/parsers.ts';
import { listings } from '../listings/index.ts';
import {
  allPages,
  callNamed,
  operationOf,
  typeCommand,
  wholePage,
  type AnyListing,
  type Query,
} from '../listings/listing.ts';
import { table } from '../output/table.ts';
import type { Session } from '../session.ts';
import { registerGetPlugins } from './plugins.ts';

export function registerGet(program: Command, session: Session): void {
  const get = program.command('get').description('List things, or show the named ones');
  for (const type of listings) {
    const { summary, query = Shape({}) } = operationOf(type.list);
    const command = typeCommand(get, type, type.plural).description(summary);
    if (type.get) command.argument(`[${type.singular}...]`);
    const filters = schemaFlags(command, query, ['limit', 'offset'], type.flagTypes);
    command
      .option('--limit <number>', 'The most to list.', wholeNumber, type.defaultLimit)
      .action(async () => {
        const names = command.args;
        if (names.length > 0) await showNamed(session, type, names, filters());
        else await showList(session, type, filters(), command.opts<{ limit?: number }>().limit);
      });
  }
  registerGetPlugins(get, session);
}

async function showList(session: Session, type: AnyListing, filters: Query, limit?: number): Promise<void> {
  const { items, total } = await allPages(
    (paging) => callNamed<Page<object>>(session, type.list, '', { query: { ...filters, ...paging } }),
    limit,
  );
  const data = { items: items.map((item) => asDocument(type, item)), total };
  session.print.page(data, table(items, type.columns), type.plural);
}

async function showNamed(session: Session, type: AnyListing, names: string[], query: Query): Promise<void> {
  const { get = type.list } = type;
  if (Object.keys(query).some((field) => !(field in (operationOf(get).query?.properties ?? {})))) {
    throw new CliError('invalid', 'Give names or filters, not both.');
  }
  const items: object[] = [];
  for (const name of names) items.push(await callNamed(session, get, name, { query }));
  const documents = items.map((item) => asDocument(type, item));
  const data = names.length === 1 ? documents[0] : wholePage(documents);
  session.print.result(data, table(items, type.columns));
}

/** A resource says what it is, so that it can be piped to `heddle apply`. */
function asDocument({ kind }: AnyListing, item: object): object {
  return kind ? { apiVersion: API_VERSION, kind, ...item } : item;
}
