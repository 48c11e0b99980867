import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Argument, type Command } from 'commander';
import { applyOperations, variablesIn, type Document } from '../../contract/apply.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { oneOf } from '../flags/parsers.ts';
import { wholePage } from '../listings/listing.ts';
import { resourceListings } from '../listings/resources.ts';
import { serialise } from '../output/serialise.ts';
import type { Session } from '../session.ts';

export function registerExport(program: Command, session: Session): void {
  const plurals = resourceListings.map(({ plural }) => plural);
  const pluralOf = (text: string): string =>
    resourceListings.find(({ singular, kind }) => text === singular || text === kind)?.plural ??
    oneOf(plurals)(text);
  const command = program
    .command('export')
    .description('Write resources as files that apply reads, with secrets as $env{NAME}')
    .addArgument(new Argument('[type]').choices(plurals).argParser(pluralOf))
    .argument('[name]')
    .option('--dir <folder>', 'Writes a file for each resource there, instead of printing them.');
  const filters = schemaFlags(command, applyOperations['resources.export'].query, ['kind', 'name']);
  command.action(async (type: string | undefined, name: string | undefined, { dir }: { dir?: string }) => {
    const kind = resourceListings.find(({ plural }) => plural === type)?.kind;
    const page = await session.call('resources.export', { query: { ...filters(), kind, name } });
    const { print } = session;
    if (page.total === 0 && name !== undefined)
      throw new CliError('failed', `None of the ${type} is named ${name}.`);
    if (page.total === 0) print.note('No resources found.');

    if (dir !== undefined) await writeFiles(session, dir, page.items);
    else if (print.format === 'json') print.result(page, []);
    else print.serialised(page.items.map((document) => serialise(document, 'yaml')).join('---\n'));
    const variables = variablesIn(page.items);
    if (variables.length > 0) print.note(`To apply this, set: ${variables.join(', ')}`);
  });
}

async function writeFiles(session: Session, dir: string, documents: Document[]): Promise<void> {
  const format = session.print.format ?? 'yaml';
  const taken = new Set<string>();
  const items: string[] = [];
  for (const document of documents) {
    const folder = resourceListings.find(({ kind }) => kind === document.kind)?.plural ?? 'other';
    // A leading dot would hide the file from apply, and some file systems ignore letter case.
    const stem = (document.name as string).replace(/^\.|[^\p{L}\p{N}._-]/gu, '_').slice(0, 80);
    let path = join(dir, folder, `${stem}.${format}`);
    for (let copy = 2; taken.has(path.toLowerCase()); copy++)
      path = join(dir, folder, `${stem}~${copy}.${format}`);
    taken.add(path.toLowerCase());
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, serialise(document, format));
    items.push(path);
  }
  session.print.result(
    wholePage(items),
    items.map((path) => `Wrote ${path}`),
  );
}
