import type { Command } from 'commander';
import { NewToken } from '../../contract/sign-in.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { notEmpty } from '../flags/parsers.ts';
import { fields } from '../output/fields.ts';
import { eachNamed } from '../one-by-one.ts';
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
    .description('Revoke tokens, and those that were made with them')
    .argument('<token...>', 'Their ids.')
    .option('--any', 'Also those that someone else made. For admins.')
    .action((ids: string[], { any }: { any?: boolean }) =>
      eachNamed(session, ids, { past: 'revoked', line: 'Revoked token' }, async (id) => {
        await session.call(any ? 'issued-tokens.revoke' : 'tokens.revoke', { params: { id } });
        return { id, state: 'REVOKED' };
      }),
    );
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
    .description("End users' sessions and revoke their tokens")
    .argument('<user...>')
    .action((names: string[]) =>
      eachNamed(session, names, { past: 'forgotten', line: 'Forgot user' }, async (name) => {
        await session.call('users.forget', { params: { name } });
        return { name };
      }),
    );
}
