import type { Command } from 'commander';
import type { Session } from '../session.ts';
import { runUntilStopped, withServer } from './host.ts';
import { settingFlags } from './setting-flags.ts';

export function registerServe(program: Command, session: Session): void {
  const command = program.command('serve').description('Run Heddle against servers that already exist');
  const environment = settingFlags(command, session.terminal.env);
  command.action(() =>
    withServer(async ({ startServer }) => {
      const server = await startServer(environment());
      const { url } = server;
      await runUntilStopped(server, () => session.print.result({ url }, [`Heddle is listening at ${url}`]));
    }),
  );
}
