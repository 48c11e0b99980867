import type { Command } from 'commander';
import { NewToken } from '../../contract/sign-in.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { notEmpty } from '../flags/parsers.ts';
import { fields } from '../output/fields.ts';
import type { Session } from '../session.ts';

function registerToken(program: Command, session: Session): void {
  const parent = program.command('token').description('Make or revoke an API token');
  const create = parent
    .command('create')
    .description('Make a token that acts as you, and print it this once')
    .argument('<name>', 'What it is for.')
    .option('--service <name>', 'Makes it act as service:<name> instead. For admins.', notEmpty);
  const lifetime = schemaFlags(create, NewToken, ['name']);
  create.action(async (name: string, { service }: { service?: string }) => {
    const body = { name, ...lifetime() };
    const issued = await (service === undefined
      ? session.call('tokens.create', { body })
      : session.call('issued-tokens.create', { body: { ...body, service } }));
    session.print.note(`Created token ${issued.id} of ${issued.owner}, until ${issued.expireDate}`);
    session.print.result(issued, [issued.token]);
  });

  parent
    .command('revoke')
    .description('Revoke a token, and those that were made with it')
    .argument('<token>', "The token's id.")
    .option('--any', 'Also one that someone else made. For admins.')
    .action(async (id: string, { any }: { any?: boolean }) => {
      await session.call(any ? 'issued-tokens.revoke' : 'tokens.revoke', { params: { id } });
      session.print.result({ id, state: 'REVOKED' }, [`Revoked token ${id}`]);
    });
}

export function registerSignIn(program: Command, session: Session): void {
  program
    .command('whoami')
    .description('Say who the server takes you for')
    .action(async () => {
      const identity = await session.call('session.get');
      session.print.result(identity, fields(identity));
    });
  registerToken(program, session);
  program
    .command('user')
    .description('Shut out someone who has left')
    .command('forget')
    .description("End a user's sessions and revoke their tokens")
    .argument('<user>')
    .action(async (name: string) => {
      await session.call('users.forget', { params: { name } });
      session.print.result({ name }, [`Forgot user ${name}`]);
    });
}
