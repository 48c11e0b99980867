import type { Command } from 'commander';
import { recordOperations } from '../../contract/schemas/records.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { wholeNumber } from '../flags/parsers.ts';
import { recordLine } from '../output/records.ts';
import type { Session } from '../session.ts';

export function registerTail(program: Command, session: Session): void {
  const command = program.command('tail').description('Follow a topic live').argument('<topic>');
  const filters = schemaFlags(command, recordOperations['records.follow'].query);
  command.option('--limit <number>', 'Exits after this many records.', wholeNumber);
  command.action(async (topic: string, { limit = Infinity }: { limit?: number }) => {
    const { print } = session;
    const events = (await session.client()).stream('records.follow', { params: { topic }, query: filters() });
    let printed = 0;
    let started = false;
    try {
      for await (const line of events) {
        started = true;
        if (line.event === 'start') print.note(`Following ${topic}.`);
        else if (line.event === 'notice') print.note(line.message);
        else {
          const { event: _, ...record } = line;
          await print.item(record, recordLine(record));
          printed++;
        }
        if (printed >= limit) return;
      }
    } catch (error) {
      if (!started) throw error;
    }
    throw new CliError('environment', 'The connection to Heddle ended.');
  });
}
