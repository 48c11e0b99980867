import type { Command } from 'commander';
import { pipelineTableOperations, type RetryResult } from '../../contract/pipelines/tables.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { wholeNumber } from '../flags/parsers.ts';
import { allPages } from '../listings/listing.ts';
import { did } from '../output/printer.ts';
import { table } from '../output/table.ts';
import { counted, inline, shortened } from '../output/values.ts';
import type { Session } from '../session.ts';
import { chosen } from './dead-letter-actions.ts';

function retryLines(
  { dryRun, retried, superseded, skipped, remaining }: RetryResult,
  source: string,
): string[] {
  return [
    did(`retried ${counted(retried, 'row')} of table ${source}`, dryRun),
    superseded > 0 && did(`dismissed ${superseded} whose row has changed since`, dryRun),
    skipped > 0 && did(`skipped ${skipped} that had been retried before`, dryRun),
    remaining > 0 && `About ${remaining} are left: run it again for those`,
  ].filter((line) => line !== false);
}

export function registerRejectedRows(parent: Command, session: Session): void {
  const tableCommand = (name: string, help: string): Command =>
    parent.command(name).description(help).argument('<pipeline>').argument('<table>', 'The source table.');

  const list = tableCommand('rejected', "List a table's rejected rows, newest first");
  const filters = schemaFlags(list, pipelineTableOperations['pipelineTables.rejectedRows'].query, [
    'limit',
    'offset',
  ]);
  list.option('--limit <number>', 'The most to list.', wholeNumber, 100);
  list.action(async (name: string, source: string, { limit }: { limit: number }) => {
    const params = { name, table: source };
    const page = await allPages(
      (paging) => session.call('pipelineTables.rejectedRows', { params, query: { ...filters(), ...paging } }),
      limit,
    );
    const lines = table(page.items, {
      ID: (row) => row.id,
      STATUS: (row) => row.status,
      CHANGE: (row) => row.operation,
      KEY: (row) => shortened(inline(row.key)),
      REASON: (row) => shortened(row.reason, 160),
    });
    session.print.page(page, lines, 'rejected rows');
  });

  const retry = tableCommand('retry', 'Send rejected rows to the target again').argument('[id...]');
  const retryFlags = schemaFlags(retry, pipelineTableOperations['pipelineTables.retry'].body, ['items']);
  retry.action(async (name: string, source: string, ids: string[]) => {
    const body = { ...retryFlags(), items: chosen(ids, retryFlags()) };
    const result = await session.call('pipelineTables.retry', { params: { name, table: source }, body });
    session.print.result(result, retryLines(result, source));
  });

  const dismiss = tableCommand('dismiss', 'Mark rejected rows as dealt with').argument('[id...]');
  const dismissFlags = schemaFlags(dismiss, pipelineTableOperations['pipelineTables.dismiss'].body, [
    'items',
  ]);
  dismiss.action(async (name: string, source: string, ids: string[]) => {
    const body = { ...dismissFlags(), items: chosen(ids, dismissFlags()) };
    const result = await session.call('pipelineTables.dismiss', { params: { name, table: source }, body });
    session.print.result(result, [
      did(`dismissed ${counted(result.dismissed, 'row')} of table ${source}`, result.dryRun),
    ]);
  });
}
