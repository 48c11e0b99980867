import type { Command } from 'commander';
import type { Overview } from '../../contract/overview.ts';
import { CliError } from '../failure.ts';
import { fields } from '../output/fields.ts';
import { table } from '../output/table.ts';
import { section, type Line } from '../output/text.ts';
import { count, counted, decimal, shortened, status } from '../output/values.ts';
import type { Session } from '../session.ts';

function figures({ streams, batch }: Overview): Line[] {
  return fields({
    jobs: `${streams.running} of ${streams.jobs} running, ${decimal(streams.rate, streams.unmeasured === 0)} rows/s`,
    tasks: `${batch.succeeded} succeeded and ${batch.failed} failed in 24 hours, with ${counted(batch.rows, 'row')} and ${count(batch.rowsBad)} bad`,
  });
}

export function registerStatus(program: Command, session: Session): void {
  program
    .command('status')
    .description('Say what is wrong, and how much is moving')
    .option('--exit-code', 'Exits with 1 if anything is wrong.')
    .action(async ({ exitCode }: { exitCode?: boolean }) => {
      const [overview, { sources }, alerts] = await Promise.all([
        session.call('overview.get'),
        session.call('server.status'),
        session.call('alerts.list', { query: { state: ['FIRING'], sort: 'severity' } }),
      ]);
      const down = sources.filter(({ up }) => up === false);
      const wrong = [
        ...down.map(({ source: kind, name, error }) => ({ kind, name, status: 'DOWN', cause: error })),
        ...overview.troubles,
        ...alerts.items.map(({ rule, summary }) => ({
          kind: 'alert',
          name: rule,
          status: 'FIRING',
          cause: summary,
        })),
      ];
      const total = down.length + overview.troubleCount + alerts.total;
      const rows = table(wrong, {
        KIND: (one) => one.kind,
        NAME: (one) => one.name,
        STATUS: (one) => status(one.status),
        CAUSE: (one) => shortened(one.cause, 160),
      });
      session.print.result({ ...overview, sourcesDown: down, firingAlerts: alerts.items }, [
        ...figures(overview),
        ...(total > 0 ? section(`Needs a look (${total})`, rows) : ['Nothing is failing.']),
      ]);
      if (exitCode && total > 0) throw new CliError('failed', 'Something needs a look.');
    });
}
