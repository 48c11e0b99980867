import type { Command } from 'commander';
import { settings } from '../../server/settings.ts';
import type { Session } from '../session.ts';
import { withServer } from './host.ts';
import { settingFlags } from './setting-flags.ts';

/** The settings that the local servers answer for. Values left in the shell from a real cluster are not used. */
const NAMES_A_SERVER = /^HEDDLE_(MONGO|KAFKA|REGISTRY|CONNECT|FLINK)_/;

/** Lines of JSON for every request would bury the progress. */
const LOG_LEVEL = 'warn';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export function registerDev(program: Command, session: Session): void {
  const command = program
    .command('dev')
    .description('Run Heddle with a local MongoDB, Kafka, Kafka Connect, schema registry, Flink and demo')
    .option('--no-demo', "Neither sets up nor feeds the demo's jobs and tasks.");
  const offered = settings
    .filter(({ variable }) => !NAMES_A_SERVER.test(variable))
    .map((setting) =>
      setting.variable === 'HEDDLE_LOG_LEVEL' ? { ...setting, default: LOG_LEVEL } : setting,
    );
  const given = settingFlags(command, session.terminal.env, offered);

  command.action(async ({ demo }: { demo: boolean }) => {
    const own = Object.entries(given()).filter(([variable]) => !NAMES_A_SERVER.test(variable));
    const environment = { HEDDLE_LOG_LEVEL: LOG_LEVEL, ...Object.fromEntries(own) };
    const stopping = new AbortController();
    const stop = (): void => stopping.abort();
    // A repeated signal must not cut the shutdown short: under npm, one Ctrl-C arrives twice.
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    try {
      const { runDev } = await import('./dev-run.ts');
      await withServer(() => runDev({ environment, demo, print: session.print, signal: stopping.signal }));
    } finally {
      stop();
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
    }
  });
}
