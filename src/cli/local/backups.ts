import type { Command } from 'commander';
import type { BackupSummary } from '../../server/backups.ts';
import { settings } from '../../server/settings.ts';
import { CliError } from '../failure.ts';
import { interruptible } from '../interruption.ts';
import { counted } from '../output/values.ts';
import type { Session } from '../session.ts';
import { withServer } from './host.ts';
import { settingFlags } from './setting-flags.ts';

const DATABASE = settings.filter(({ variable }) => variable.startsWith('HEDDLE_MONGO_URL'));

const backups = (): Promise<typeof import('../../server/backups.ts')> => import('../../server/backups.ts');

const contents = ({ documents, collections }: BackupSummary): string =>
  `${counted(documents, 'document')} in ${counted(collections, 'collection')}`;

export function registerBackup(program: Command, session: Session): void {
  const command = program
    .command('backup')
    .summary('Write the database to a file')
    .description('Write the database to a file, straight from MongoDB. Secrets stay sealed: keep the key too')
    .argument('<file>', 'A new file, or - for stdout.');
  const given = settingFlags(command, session.terminal.env, DATABASE);
  command.action((file: string) =>
    withServer(async () => {
      const { print, terminal } = session;
      if (file === '-' && terminal.stdout.isTTY)
        throw new CliError('invalid', 'A backup is not text.', { hint: 'Name a file, or redirect stdout.' });
      const { writeBackup } = await backups();
      const target = file === '-' ? terminal.stdout : file;
      const summary = await interruptible((signal) => writeBackup(given(), target, signal));
      if (file === '-') print.note(`Backed up ${contents(summary)}`);
      else print.result(summary, [`Backed up ${contents(summary)} to ${file}`]);
      if (summary.live) print.note('Servers were running, so the backup is not of one single moment.');
    }),
  );
}

export function registerRestore(program: Command, session: Session): void {
  const command = program
    .command('restore')
    .summary('Fill a database from a backup')
    .description(
      'Fill a database from a backup. Heddle then changes nothing outside until `heddle hold release`',
    )
    .argument('<file>')
    .option('--replace', 'Drops all that the database holds. Without it, the database must be empty.')
    .option('--check', 'Only reads the file, to see that it is whole. It needs no database.');
  const given = settingFlags(command, session.terminal.env, DATABASE);
  command.action((file: string, { replace, check }: { replace?: boolean; check?: boolean }) =>
    withServer(async () => {
      const { print } = session;
      const { checkBackup, restoreBackup } = await backups();
      if (check) {
        const summary = await checkBackup(file);
        return print.result(summary, [`Checked ${contents(summary)}, of ${summary.date.toISOString()}`]);
      }
      const summary = await restoreBackup(given(), file, { replace });
      print.result(summary, [`Restored ${contents(summary)}, of ${summary.date.toISOString()}`]);
      if (summary.leftOut > 0)
        print.note(`Left out ${counted(summary.leftOut, 'document')} that clashed with an earlier one.`);
      print.note('Start the servers with the key of that time, then run `heddle hold`.');
    }),
  );
}
