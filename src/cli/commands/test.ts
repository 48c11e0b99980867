import type { Command } from 'commander';
import type { ConnectionTest } from '../../contract/connection.ts';
import { operations, type OperationId } from '../../contract/operations.ts';
import { callNamed, operationOf, typeCommand } from '../listings/listing.ts';
import { resourceListings } from '../listings/resources.ts';
import type { Session } from '../session.ts';
import { reportChecks } from './doctor.ts';

export function registerTest(program: Command, session: Session): void {
  const parent = program.command('test').description('Test one connection, or send a test notification');
  for (const type of resourceListings.filter(({ plural }) => `${plural}.test` in operations)) {
    const id = `${type.plural}.test` as OperationId;
    typeCommand(parent, type)
      .description(operationOf(id).summary)
      .argument(`<${type.singular}>`)
      .action(async (name: string) => {
        const { checks } = await callNamed<ConnectionTest>(session, id, name);
        reportChecks(
          session,
          checks.map((check) => ({ target: `${type.singular} ${name}`, ...check })),
        );
      });
  }
}
