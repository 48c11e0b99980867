import { InvalidArgumentError, type Command } from 'commander';
import type { OffsetRequest, OffsetResult, Position } from '../../contract/jobs/offsets.ts';
import { CliError } from '../failure.ts';
import { parseFile } from '../files/index.ts';
import { checkedValueOf } from '../files/values.ts';
import { instant, wholeNumber } from '../flags/parsers.ts';
import { table } from '../output/table.ts';
import type { Line } from '../output/text.ts';
import { inline } from '../output/values.ts';
import { previewFlags } from '../preview.ts';
import type { Session } from '../session.ts';

export function registerOffsets(program: Command, session: Session): void {
  const offsets = program.command('offsets').description("Show or move a job's offsets");

  offsets
    .command('show', { isDefault: true })
    .description('Show where a job has got to (the default)')
    .argument('<job>')
    .action(async (name: string) => {
      const found = await session.call('jobs.offsets', { params: { name } });
      const lines = table(found.offsets, {
        PARTITION: (item) => partitionText(item.partition),
        OFFSET: (item) => offsetText(item.offset),
        END: (item) => item.endOffset,
        LAG: (item) => item.lag,
      });
      session.print.result(found, lines, 'No offsets yet.');
    });

  const set = offsets
    .command('set')
    .description('Move some partitions')
    .argument('<job>')
    .argument('[topic:partition=offset...]', 'For a sink, the next offset to read.', collectPosition)
    .option(
      '-f, --file <path>',
      'Offsets as `offsets show -o json` or Connect prints them; - is standard input.',
    );
  changeOffsets(set, session, async () => {
    const [, positions = []] = set.processedArgs as [string, Position[]?];
    const { file } = set.opts<{ file?: string }>();
    if (positions.length > 0 === (file !== undefined))
      throw new CliError('invalid', 'Give positions or -f, one of the two.');
    return { offsets: file === undefined ? positions : await readPositions(session, file) };
  });

  const reset = offsets.command('reset').description('Start again from the beginning').argument('<job>');
  changeOffsets(reset, session, () => ({ reset: true }));

  const rewind = offsets
    .command('rewind')
    .description('Move a sink to the first record at or after a time')
    .argument('<job>')
    .argument('<time>', 'Such as 2025-06-01T09:30Z, or 2h for two hours ago.', instant);
  changeOffsets(rewind, session, () => ({ time: rewind.processedArgs[1] as string }));
}

function changeOffsets(
  command: Command,
  session: Session,
  request: () => OffsetRequest | Promise<OffsetRequest>,
): void {
  const previewed = previewFlags(command, session);
  command.action(async (name: string) => {
    const body = await request();
    await previewed({
      what: `moved the offsets of job ${name}`,
      send: (dryRun) => session.call('jobs.changeOffsets', { params: { name }, body: { ...body, dryRun } }),
      show: resultLines,
    });
  });
}

function resultLines({ changes, summary }: OffsetResult): Line[] {
  const moves = table(changes, {
    PARTITION: (change) => partitionText(change.partition),
    FROM: (change) => offsetText(change.from),
    TO: (change) => offsetText(change.to),
    RECORDS: (change) => change.records,
  });
  return [...moves, summary];
}

function partitionText(partition: Position['partition']): string {
  const { kafka_topic: topic, kafka_partition: number } = partition;
  return topic === undefined ? inline(partition) : `${inline(topic)}:${inline(number)}`;
}

function offsetText(offset: Position['offset']): string {
  return inline(offset?.kafka_offset ?? offset);
}

function collectPosition(text: string, earlier: Position[] = []): Position[] {
  const [, topic, partition = '', offset = ''] = /^([^:]+):(\d+)=(\d+)$/.exec(text) ?? [];
  if (topic === undefined)
    throw new InvalidArgumentError('It must be topic:partition=offset, such as orders:0=1500.');
  const position = {
    partition: { kafka_topic: topic, kafka_partition: wholeNumber(partition) },
    offset: { kafka_offset: wholeNumber(offset) },
  };
  return [...earlier, position];
}

async function readPositions({ terminal }: Session, file: string): Promise<Position[]> {
  const [root] = await parseFile(file, terminal);
  const list = root?.type === 'map' ? root.entries.get('offsets') : root;
  if (list?.type !== 'list') throw new CliError('invalid', `${file} holds no list of offsets.`);
  const positions = checkedValueOf(list, [], terminal.env) as (Position | null)[];
  return positions.map(
    (position) => ({ partition: position?.partition, offset: position?.offset }) as Position,
  );
}
