import type { Command } from 'commander';
import type { HoldReview } from '../../contract/upkeep.ts';
import { table } from '../output/table.ts';
import { toned, type Line } from '../output/text.ts';
import type { Session } from '../session.ts';

function described({ backupDate, changes, loops }: HoldReview): Line[] {
  const unlisted = loops
    .filter(({ listed }) => !listed)
    .map(({ name, keys }) => (keys.length > 0 ? `${name} (${keys.join(', ')})` : name));
  const risks = changes.flatMap(({ name, risk }) => (risk ? [[toned('yellow', `${name}: `), risk]] : []));
  const rows = table(changes, {
    KIND: ({ kind }) => kind,
    NAME: ({ name }) => name,
    ACTION: ({ action }) => action,
    DETAIL: ({ detail }) => detail,
  });
  return [
    `The database is as it was at ${backupDate}.`,
    '',
    ...(rows.length > 0 ? rows : ['No job or task would change at once.']),
    ...(risks.length > 0 ? ['', ...risks] : []),
    '',
    `Also waiting: ${unlisted.join(', ')}`,
  ];
}

export function registerHold(program: Command, session: Session): void {
  const parent = program
    .command('hold')
    .description('After a restore: see what would change, and release it');
  parent
    .command('show', { isDefault: true })
    .description('List what Heddle would change (the default)')
    .action(async () => {
      const review = await session.call('upkeep.hold');
      session.print.result(review, described(review));
    });
  parent
    .command('release')
    .description('Let reconcilers, schedules and runners go on')
    .option('-y, --yes', 'Goes ahead without asking.')
    .action(async ({ yes }: { yes?: boolean }) => {
      const review = await session.call('upkeep.hold');
      if (yes) session.print.note(...described(review));
      else await session.confirm(described(review));
      await session.call('upkeep.release', { body: { id: review.id } });
      session.print.result(review, ['Released the restored database']);
    });
}
