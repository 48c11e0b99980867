import type { Command } from 'commander';
import { tableMappingOperations, type TableMapping } from '../../contract/pipelines/mappings.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { allPages } from '../listings/listing.ts';
import { Printer } from '../output/printer.ts';
import { table } from '../output/table.ts';
import type { Session } from '../session.ts';
import { refuseTerminal, writeDownload } from '../transfer.ts';

function tableOf(row: TableMapping, side: 'Source' | 'Target'): string {
  return `${row[`${side}_Schema`] ?? row[`${side}_Database`]}.${row[`${side}_Table_Name`]}`;
}

export function registerTableMappings(program: Command, session: Session): void {
  const command = program
    .command('table-mappings')
    .description('List every source table with its target table and pipeline, or write them as CSV or xlsx')
    .option(
      '-f, --file <path>',
      'Where to write; - is standard output. A .csv or .xlsx file sets the format.',
    );
  const flags = schemaFlags(
    command,
    tableMappingOperations['tableMappings.list'].query,
    ['limit', 'offset'],
    {
      pipeline: 'pipeline',
    },
  );
  command.action(async ({ file }: { file?: string }) => {
    const extension = (['csv', 'xlsx'] as const).find((one) => file?.toLowerCase().endsWith(`.${one}`));
    const { format = extension, ...filters } = flags();
    if (format === 'csv' || format === 'xlsx') {
      refuseTerminal(session, file ?? '-', 'CSV and xlsx');
      const answer = await session.download('tableMappings.list', { query: { ...filters, format } });
      return writeDownload(session, answer, file ?? '-', { format });
    }
    if (file !== undefined)
      throw new CliError('invalid', 'A file is CSV or xlsx.', {
        hint: 'End its name with .csv or .xlsx, or give --format. For JSON, use -o json.',
      });
    const page = await allPages((paging) =>
      session.call('tableMappings.list', { query: { ...filters, ...paging } }),
    );
    const lines = table(page.items, {
      PIPELINE: (row) => row.Pipeline_Task_Name,
      SOURCE: (row) => row.Source_System,
      'SOURCE-TABLE': (row) => tableOf(row, 'Source'),
      TARGET: (row) => row.Target_System,
      'TARGET-TABLE': (row) => tableOf(row, 'Target'),
    });
    (format === 'json' ? new Printer(session.terminal, format) : session.print).page(
      page,
      lines,
      'table mappings',
    );
  });
}
