import type { Command } from 'commander';
import { table } from '../output/table.ts';
import { inline } from '../output/values.ts';
import type { Session } from '../session.ts';

export function registerRestarts(program: Command, session: Session): void {
  program
    .command('restarts')
    .description("List a job's automatic restarts, with the cause of each")
    .argument('<job>')
    .action(async (name: string) => {
      const restarts = await session.call('jobs.restarts', { params: { name } });
      const lines = table(restarts.items, {
        ATTEMPT: (item) => item.attempt,
        DATE: (item) => item.date,
        TASKS: (item) => inline(item.tasks),
        CAUSE: (item) => item.cause,
      });
      const { print } = session;
      print.result(restarts, lines, 'No automatic restarts.');
      if (restarts.gaveUp)
        print.note('The limit was reached. Restart the job or change it to start the count again.');
      else if (restarts.nextAttemptDate)
        print.note(`The next restart is due at ${restarts.nextAttemptDate}.`);
    });
}
