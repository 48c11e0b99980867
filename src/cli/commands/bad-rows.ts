import type { Command } from 'commander';
import { executionOperations } from '../../contract/batch/execution.ts';
import { findSubject, notStarted, SUBJECT_HELP } from '../batch/executions.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { wholeNumber } from '../flags/parsers.ts';
import { allPages } from '../listings/listing.ts';
import { table } from '../output/table.ts';
import { shortened } from '../output/values.ts';
import type { Session } from '../session.ts';
import { refuseTerminal, rowFormatOf, writeDownload } from '../transfer.ts';

export function registerBadRows(program: Command, session: Session): void {
  const parent = program
    .command('bad-rows')
    .description("List or download the bad rows of a task's execution");
  const executionOf = async (word: string): Promise<{ id: string }> => {
    const id = (await findSubject(session, word)).executions.at(-1);
    if (id === undefined) throw notStarted(word);
    return { id };
  };

  parent
    .command('list', { isDefault: true })
    .description('List them, with their lines and reasons (the default)')
    .argument('<task>', SUBJECT_HELP)
    .option('--limit <number>', 'The most to list.', wholeNumber, 100)
    .action(async (word: string, { limit }: { limit: number }) => {
      const params = await executionOf(word);
      const page = await allPages((query) => session.call('history.badRows', { params, query }), limit);
      const lines = table(page.items, {
        FILE: (row) => row.file,
        LINE: (row) => row.line,
        COLUMN: (row) => row.column,
        REASON: (row) => shortened(row.reason),
        TEXT: (row) => shortened(row.text),
      });
      session.print.page(page, lines, 'bad rows');
    });

  const download = parent
    .command('download')
    .description('Write them all to a file')
    .argument('<task>', SUBJECT_HELP)
    .requiredOption(
      '-f, --file <path>',
      'Where to write; - is standard output. A .jsonl file sets the format.',
    );
  const query = schemaFlags(download, executionOperations['history.downloadBadRows'].query);
  download.action(async (word: string, { file }: { file: string }) => {
    refuseTerminal(session, file, 'Bad rows');
    const params = await executionOf(word);
    const { format = rowFormatOf(file) } = query();
    const answer = await session.download('history.downloadBadRows', { params, query: { format } });
    await writeDownload(session, answer, file, { format, execution: params.id });
  });
}
