import type { Command } from 'commander';
import { Shape } from '../../contract/fields.ts';
import type { OperationId } from '../../contract/operations.ts';
import { CliError } from '../failure.ts';
import { fileFlags } from '../flags/files.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { silenceListing } from '../listings/alerts.ts';
import { jarListing } from '../listings/jars.ts';
import { subjectListing } from '../listings/kafka.ts';
import {
  callNamed,
  operationOf,
  typeCommand,
  wholePage,
  type AnyListing,
  type Query,
} from '../listings/listing.ts';
import { resourceListings } from '../listings/resources.ts';
import { oneByOne } from '../one-by-one.ts';
import { did } from '../output/printer.ts';
import type { Session } from '../session.ts';
import { registerDeleteTopic } from './topic.ts';

interface Target {
  type: AnyListing;
  name: string;
}

export function registerDelete(program: Command, session: Session): void {
  const remove = program.command('delete').description('Delete things by name, or the resources in files');
  // A subcommand of its own, so that its flags do not shadow those of the others.
  const files = remove
    .command('files', { isDefault: true })
    .description('Delete the resources in files (the default)');
  const read = fileFlags(files, session.terminal, { namesOnly: true, required: false });
  files.option('--dry-run', 'Checks the request and changes nothing.').allowExcessArguments();
  files.action(async ({ file, dryRun }: { file?: string[]; dryRun?: boolean }) => {
    if (!file || files.args.length > 0) {
      const types = remove.commands.slice(1).map((command) => command.name());
      throw new CliError('invalid', `Give -f, or a type and names. The types are ${types.join(', ')}.`);
    }
    const resources = await read();
    if (resources.length === 0) throw new CliError('invalid', 'The input holds no resources.');
    // Later kinds refer to earlier ones, so they go first.
    const targets = resourceListings
      .toReversed()
      .flatMap((type) =>
        resources.filter(({ kind }) => kind === type.kind).map(({ name }) => ({ type, name })),
      );
    await deleteAll(session, targets, { dryRun });
  });

  for (const type of [...resourceListings, jarListing, subjectListing, silenceListing]) {
    const command = typeCommand(remove, type)
      .argument(`<${type.singular}...>`)
      .description(`Delete ${type.plural}`);
    const query = schemaFlags(command, operationOf(deleteOf(type)).query ?? Shape({}));
    command.action((names: string[]) =>
      deleteAll(
        session,
        names.map((name) => ({ type, name })),
        query(),
      ),
    );
  }
  registerDeleteTopic(remove, session);
}

function deleteOf({ plural }: AnyListing): OperationId {
  return `${plural}.delete` as OperationId;
}

function deleteAll(session: Session, targets: Target[], query: Query): Promise<void> {
  const remove = async ({ type, name }: Target): Promise<{ type: string; name: string }> => {
    const warning = type.deleteWarning?.(await callNamed<object>(session, type.get!, name));
    await callNamed(session, deleteOf(type), name, { query });
    session.print.warn(warning);
    return { type: type.singular, name };
  };
  return oneByOne(targets, remove, 'deleted', (items) => {
    const lines = items.map(({ type, name }) =>
      did(`deleted ${type.replaceAll('-', ' ')} ${name}`, query.dryRun === true),
    );
    session.print.result(wholePage(items), lines);
  });
}
