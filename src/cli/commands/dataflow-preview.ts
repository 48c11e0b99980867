import type { Command } from 'commander';
import { dataflowOperations, type Preview } from '../../contract/batch/dataflows.ts';
import { CliError } from '../failure.ts';
import { readOperators } from '../files/operators.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { aligned, table } from '../output/table.ts';
import { toned, type Line } from '../output/text.ts';
import { counted, shortened } from '../output/values.ts';
import type { Session } from '../session.ts';

function columnLines({ operators }: Preview): Line[] {
  return table(Object.entries(operators), {
    OPERATOR: ([name]) => name,
    COLUMNS: ([, { columns }]) => columns?.map(({ name, type }) => `${name} ${type}`).join(', '),
  });
}

function rowLines({ operators, rows }: Preview, show: string): Line[] {
  const headings = operators[show]!.columns?.map(({ name }) => toned('bold', name));
  return headings ? aligned([headings, ...rows.map((row) => row.map((value) => shortened(value)))]) : [];
}

export function registerDataflowPreview(parent: Command, session: Session): void {
  const command = parent
    .command('preview')
    .description("Show each operator's columns and errors, or one operator's first rows; it writes nothing")
    .argument('[task]', 'Its draft is previewed, or without one its published operators.')
    .option('-f, --file <path>', 'Previews the operators in this file instead; - is standard input.');
  const flags = schemaFlags(command, dataflowOperations['dataflows.preview'].body, ['operators']);
  command.action(async (name: string | undefined, { file }: { file?: string }) => {
    if (name === undefined && file === undefined) throw new CliError('invalid', 'Give a task or -f.');
    const operators =
      file === undefined
        ? (await session.call('dataflows.draft', { params: { name: name! } })).operators
        : await readOperators(file, session.terminal, name);
    const body = { ...flags(), operators };
    const preview = await session.call('dataflows.preview', { body });
    const lines = body.show === undefined ? columnLines(preview) : rowLines(preview, body.show);
    session.print.result(preview, lines, body.show === undefined ? 'It has no operators.' : undefined);
    session.print.note(
      ...(preview.sampled ? ['These rows come from a sample of the inputs: a run may give others.'] : []),
      ...preview.badRows.map(({ reason, text }) => `Bad row: ${reason} ${shortened(text)}`),
    );
    const details = Object.entries(preview.operators).flatMap(([operator, { error }]) =>
      error === null ? [] : [`${operator}: ${error}`],
    );
    if (details.length > 0)
      throw new CliError('invalid', `The dataflow has ${counted(details.length, 'error')}.`, { details });
  });
}
