import type { Command } from 'commander';
import { settings } from '../../server/settings.ts';
import { counted } from '../output/values.ts';
import type { Session } from '../session.ts';
import { runUntilStopped, withServer } from './host.ts';
import { settingFlags } from './setting-flags.ts';

const FOR_A_RUNNER =
  /^HEDDLE_(MONGO_URL|SECRET_KEY|OLD_SECRET_KEYS|RUNNERS|RUNNER_NAME|DATA_DIR|POLL_SECONDS|LOW_END|HIGH_END|LOG_LEVEL)(_FILE)?$/;

export function registerRunner(program: Command, session: Session): void {
  const command = program
    .command('runner')
    .summary('Run the tasks of one runtime on this host')
    .description(
      "Run the tasks of one runtime on this host. It needs the server's MongoDB and secret key, and opens no port",
    )
    .requiredOption('--runtime <runtime>', 'The runtime whose tasks to run.');
  const offered = settings.filter(({ variable }) => FOR_A_RUNNER.test(variable));
  const given = settingFlags(command, session.terminal.env, offered);
  command.action(({ runtime }: { runtime: string }) =>
    withServer(async ({ startRunner }) => {
      const environment = Object.entries(given()).filter(([variable]) => FOR_A_RUNNER.test(variable));
      const running = await startRunner(Object.fromEntries(environment), runtime);
      const { name, count } = running;
      await runUntilStopped(running, () =>
        session.print.result({ runtime, name, runners: count }, [
          `Started ${counted(count, 'runner')} as ${name}`,
        ]),
      );
    }),
  );
}
