import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import { SetAsideRequest } from '../../contract/dead-letters/set-aside.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { allPages } from '../listings/listing.ts';
import { table } from '../output/table.ts';
import type { Session } from '../session.ts';
import { POLL_MS } from '../wait.ts';

export function registerSetAside(program: Command, session: Session): void {
  const command = program
    .command('set-aside')
    .description('Find the row that kills a sink, move it to the dead letters, and let the job go on')
    .argument('<job>');
  const body = schemaFlags(command, SetAsideRequest);
  command.action(async (name: string) => {
    let search = await session.call('setAsides.start', { params: { name }, body: body() });
    let shown = '';
    while (search.status === 'RUNNING') {
      if (search.progress !== shown) session.print.note((shown = search.progress));
      await setTimeout(POLL_MS);
      search = await session.call('setAsides.get', { params: { name, id: search.id } });
    }
    const lines = search.rows.map(
      ({ topic, partition, offset, reason }) => `Set aside ${topic}:${partition}:${offset}: ${reason}`,
    );
    session.print.result(search, lines);
    if (search.status === 'FAILED') throw new CliError('failed', search.error ?? search.progress);
    session.print.note(search.progress);
  });

  program
    .command('set-asides')
    .description("List a job's searches for rejected rows, the policy's included")
    .argument('<job>')
    .action(async (name: string) => {
      const page = await allPages((query) => session.call('setAsides.list', { params: { name }, query }));
      const lines = table(page.items, {
        STARTED: (search) => search.startDate,
        BY: (search) => search.by,
        STATUS: (search) => search.status,
        ROWS: (search) => search.rows.length,
        OUTCOME: (search) => search.error ?? search.progress,
      });
      session.print.page(page, lines, 'searches');
    });
}
