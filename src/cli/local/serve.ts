import type { Command } from 'commander';
import { CliError } from '../failure.ts';
import type { Session } from '../session.ts';
import { settingFlags } from './setting-flags.ts';

export function registerServe(program: Command, session: Session): void {
  const command = program.command('serve').description('Run Heddle against servers that already exist');
  const environment = settingFlags(command, session.terminal.env);
  command.action(async () => {
    const { HeddleError, startServer } = await import('../../server/index.ts');
    try {
      const server = await startServer(environment());
      const interrupted = interruption();
      session.print.result({ url: server.url }, [`Heddle is listening at ${server.url}`]);
      await Promise.race([interrupted, server.failed]).finally(() => server.stop());
    } catch (error) {
      if (!(error instanceof HeddleError)) throw error;
      throw new CliError(error.code === 'invalid' ? 'invalid' : 'environment', error.message, {
        hint: error.hint,
      });
    }
  });
}

/** Resolves on the first SIGINT or SIGTERM. A second one ends the process at once. */
function interruption(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}
