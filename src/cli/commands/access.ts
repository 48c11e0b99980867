import { Argument, type Command } from 'commander';
import { EVERYTHING, type Right } from '../../contract/access.ts';
import { allows, granted, rightsOf, type Granted } from '../../contract/rights.ts';
import { CliError } from '../failure.ts';
import { allPages, wholePage } from '../listings/listing.ts';
import { table } from '../output/table.ts';
import type { Session } from '../session.ts';

interface Flags {
  namespace?: string;
  user?: string;
  group?: string[];
}

async function rightsAskedFor(session: Session, { user, group }: Flags): Promise<Right[]> {
  const { rights, enforced, readOnly } = await session.call('access.own');
  if (!enforced) session.print.note('Sign-in is off, so no grant is enforced.');
  if (readOnly)
    session.print.note('The server is read-only, and refuses every change whatever the grants say.');
  if (user === undefined && group === undefined) return rights;
  if (!allows(rights, 'view', null))
    throw new CliError('environment', 'Asking about others needs the viewer role on everything.');
  const { items } = await allPages((query) => session.call('grants.list', { query }));
  return rightsOf(items, { name: user, groups: group ?? [] });
}

export function registerAccess(program: Command, session: Session): void {
  program
    .command('can-i')
    .description('Say whether you have a permission, or list your rights')
    .addArgument(new Argument('[permission]', 'Answers yes, or no with exit code 1.').choices(granted))
    .option('-n, --namespace <namespace>', 'Where; on everything unless given.')
    .option('--user <name>', "Asks about this user's own grants instead.")
    .option('--group <names...>', 'Asks about a member of these groups instead.')
    .action(async (permission: Granted | undefined, flags: Flags) => {
      const { namespace } = flags;
      const rights = await rightsAskedFor(session, flags);
      if (permission === undefined) {
        const items = rights.filter((right) => namespace === undefined || allows([right], 'view', namespace));
        const lines = table(items, {
          NAMESPACE: (right) => (right.namespace === EVERYTHING ? 'everything' : right.namespace),
          ROLE: (right) => right.role,
          RECORDS: (right) => (right.records ? 'yes' : 'no'),
        });
        return session.print.result(wholePage(items), lines, 'No grant applies.');
      }
      const allowed = allows(rights, permission, namespace ?? null);
      session.print.result({ allowed }, [allowed ? 'yes' : 'no']);
      const where = namespace === undefined ? 'on everything' : `in the namespace "${namespace}"`;
      if (!allowed) throw new CliError('failed', `No grant gives "${permission}" ${where}.`);
    });
}
