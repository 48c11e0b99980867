import type { Command } from 'commander';
import { MAX_LIMIT } from '../../contract/list.ts';
import { recordOperations, type TopicRecord } from '../../contract/schemas/records.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { wholeNumber } from '../flags/parsers.ts';
import { wholePage } from '../listings/listing.ts';
import { recordLine } from '../output/records.ts';
import type { Session } from '../session.ts';

export function registerRecords(program: Command, session: Session): void {
  const command = program
    .command('records')
    .description("Read a topic's records, decoded")
    .argument('<topic>');
  const filters = schemaFlags(command, recordOperations['records.list'].query, ['cursor', 'limit']);
  command.option('-n, --limit <number>', 'The most records to print.', wholeNumber, 20);
  command.action(async (topic: string, { limit }: { limit: number }) => {
    const items: TopicRecord[] = [];
    const failures = new Map<number, string>();
    let cursor: string | undefined;
    let scanned = 0;
    do {
      const query = { ...filters(), cursor, limit: Math.min(MAX_LIMIT, limit - items.length) };
      const page = await session.call('records.list', { params: { topic }, query });
      items.push(...page.items);
      for (const { partition, error } of page.failures)
        failures.set(partition, `Partition ${partition}: ${error}`);
      scanned += page.scanned;
      // A partition that cannot be read would keep the cursor alive for ever.
      cursor = page.scanned === 0 && page.failures.length > 0 ? undefined : (page.next ?? undefined);
      if (cursor && page.stoppedBy !== 'limit') session.print.note(`Searched ${scanned} records so far.`);
    } while (cursor && items.length < limit);

    session.print.result(wholePage(items), items.map(recordLine), 'No records found.');
    if (failures.size > 0) {
      throw new CliError('environment', 'Some partitions could not be read.', {
        details: [...failures.values()],
      });
    }
  });
}
