import type { Command } from 'commander';
import { syncDatabaseOperations } from '../../contract/pipelines/databases.ts';
import { pipelineTableOperations } from '../../contract/pipelines/tables.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { allPages, wholePage } from '../listings/listing.ts';
import { tableColumns } from '../listings/pipelines.ts';
import { oneByOne } from '../one-by-one.ts';
import { did } from '../output/printer.ts';
import { table } from '../output/table.ts';
import { count } from '../output/values.ts';
import type { Session } from '../session.ts';

const PAGING = ['limit', 'offset'] as const;

export function registerTables(parent: Command, session: Session): void {
  const offered = parent
    .command('source-tables')
    .description("List a database's tables, to choose from")
    .argument('<system>');
  const wanted = schemaFlags(offered, syncDatabaseOperations['systems.tables'].query, PAGING);
  offered.action(async (name: string) => {
    const page = await allPages((paging) =>
      session.call('systems.tables', { params: { name }, query: { ...wanted(), ...paging } }),
    );
    const lines = table(page.items, {
      TABLE: (one) => one.table,
      'PRIMARY-KEY': (one) => one.primaryKey.join() || null,
      COLUMNS: (one) => one.columns.length,
      ROWS: (one) => count(one.estimatedRows, false),
    });
    session.print.page(page, lines, 'tables');
  });

  const list = parent
    .command('tables')
    .description('List its tables with their phase, rows, delay and rejected rows')
    .argument('<pipeline>');
  const filters = schemaFlags(list, pipelineTableOperations['pipelineTables.list'].query, PAGING);
  list.action(async (name: string) => {
    const page = await allPages((paging) =>
      session.call('pipelineTables.list', { params: { name }, query: { ...filters(), ...paging } }),
    );
    session.print.page(page, table(page.items, tableColumns), 'tables');
  });

  const resume = parent
    .command('resume-table')
    .description('Let stopped tables go on, or try failed ones now')
    .argument('<pipeline>')
    .argument('<table...>', 'Source tables, such as public.orders.');
  const body = schemaFlags(resume, pipelineTableOperations['pipelineTables.resume'].body);
  resume.action((name: string, tables: string[]) =>
    oneByOne(
      tables,
      (one) => session.call('pipelineTables.resume', { params: { name, table: one }, body: body() }),
      'resumed',
      (done) =>
        session.print.result(
          wholePage(done),
          done.map(({ source }) => did(`resumed table ${source}`)),
        ),
    ),
  );
}
