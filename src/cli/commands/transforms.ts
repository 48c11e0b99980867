import { basename } from 'node:path';
import type { Command } from 'commander';
import { operations } from '../../contract/operations.ts';
import type { TransformDraft } from '../../contract/transforms.ts';
import { CliError } from '../failure.ts';
import { fileFlags } from '../flags/files.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { table } from '../output/table.ts';
import { inline } from '../output/values.ts';
import type { Session } from '../session.ts';
import { readUpload } from '../transfer.ts';

export function registerUpload(program: Command, session: Session): void {
  program
    .command('upload')
    .description("Store a jar for transforms, and print its id for a job's udfUpload")
    .argument('<jar>')
    .action(async (path: string) => {
      const body = await readUpload(path, operations['jars.upload'].upload.maxMb);
      const jar = await session.call('jars.upload', { query: { name: basename(path) }, body });
      session.print.result(jar, [jar.id]);
    });
}

export function registerPreview(program: Command, session: Session): void {
  const command = program
    .command('preview')
    .description('Run SQL, or the SQL transform in a file, on existing records without writing anything')
    .argument('[sql]');
  const read = fileFlags(command, session.terminal, { required: false });
  const query = schemaFlags(command, operations['transforms.preview'].query);

  async function draftOf(
    sql: string | undefined,
    { file, engine }: { file?: string[]; engine?: string },
  ): Promise<TransformDraft> {
    if ((sql === undefined) === (file === undefined)) throw new CliError('invalid', 'Give either SQL or -f.');
    if (sql !== undefined) return { engine, connectorConfig: { sql } };
    const drafts = (await read())
      .map(({ document }) => document as Partial<TransformDraft>)
      .filter(({ connectorConfig }) => connectorConfig?.sql);
    if (drafts.length !== 1)
      throw new CliError('invalid', `The input holds ${drafts.length} SQL transforms, not one.`);
    const [{ engine: named = engine, connectorConfig, udfUpload }] = drafts as [TransformDraft];
    return { engine: named, connectorConfig, udfUpload: udfUpload ?? undefined };
  }

  command.action(async (sql: string | undefined, flags: { file?: string[]; engine?: string }) => {
    const preview = await session.call('transforms.preview', {
      query: query(),
      body: await draftOf(sql, flags),
    });
    const { columns, rows, read: records, rowsBad, bad, truncated } = preview;
    const cells = columns.map(
      ({ name }) => [name, (row: Record<string, unknown>) => inline(row[name])] as const,
    );
    session.print.result(preview, table(rows, Object.fromEntries(cells)));
    session.print.note(
      `Records read: ${records}. Bad: ${rowsBad}. Rows: ${truncated ? 'more than ' : ''}${rows.length}.`,
      ...bad.map(
        ({ topic, partition, offset, reason }) =>
          `${topic}, partition ${partition}, offset ${offset}: ${reason}`,
      ),
    );
  });
}
