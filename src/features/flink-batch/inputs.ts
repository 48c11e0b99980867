import { delimiterOf } from '../../contract/batch/ends/formats.ts';
import type { FlinkInput } from '../../contract/batch/flink-task.ts';
import type { DatasetRef } from '../../contract/history.ts';
import { pointer } from '../../contract/problem.ts';
import type { SystemSpec } from '../../contract/systems.ts';
import { hasCode, invalidField } from '../../platform/errors.ts';
import {
  driverOf,
  type FileSource,
  type LoadContext,
  type LoadOrder,
  type SystemDrivers,
} from '../loads/index.ts';
import { localPath } from '../storage/index.ts';
import { NoColumns, resolveInput, type Origin, type ProgramInput, type Site } from '../transforms/index.ts';

/** An input as it stands when the run starts. */
export interface Table {
  input: ProgramInput;
  origin: Origin;
  datasets: DatasetRef[];
  /** The most records that it can have. Unknown for files. */
  records: number | null;
}

export interface InputParts {
  site: Site;
  drivers: SystemDrivers;
  dataDir: string;
  order: LoadOrder;
  context: LoadContext;
}

async function topicTable(
  name: string,
  given: FlinkInput,
  { site, drivers, order }: InputParts,
): Promise<Table> {
  const { columns, timeColumn, ...end } = given;
  const [topic, at] = [end.topic!, pointer(['inputs', name])];
  const { cluster } = await site.kafka();
  const { partitions } = await cluster.topic(topic).catch((error: unknown) => {
    throw hasCode(error, 'not_found') ? invalidField(`${at}/topic`, `there is no topic "${topic}"`) : error;
  });
  const eventTime = timeColumn === undefined ? undefined : ({ column: timeColumn, from: 'record' } as const);
  const input = await resolveInput(site, topic, { columns, eventTime, skipTombstones: true }).catch(
    (error: unknown) => {
      if (!(error instanceof NoColumns)) throw error;
      throw invalidField(
        `${at}/columns`,
        `those of the topic "${topic}" are unknown, since ${error.message}`,
      );
    },
  );
  if (input.columns.some((column) => column.name === timeColumn))
    throw invalidField(`${at}/timeColumn`, 'must be a new name, since it is added to the columns');
  const spans = (await cluster.spans(partitions)).filter((span) => span.start < span.end);
  const system = order.systems.get(end.system)!;
  return {
    input: { ...input, topic: name },
    origin: { ends: spans.map(({ partition, end: offset }) => ({ topic, partition, offset })) },
    datasets: [driverOf(drivers, system).dataset(system, end)],
    records: spans.reduce((sum, span) => sum + span.end - span.start, 0),
  };
}

/** The folder's own driver finds the files, and keeps them below its root. */
async function fileTable(
  name: string,
  given: FlinkInput,
  { drivers, dataDir, order, context }: InputParts,
): Promise<Table> {
  const { columns, header = true, ...end } = given;
  const system = order.systems.get(end.system) as SystemSpec<'files'>;
  // The driver would refuse it too, but as the task's source.
  await localPath(system, dataDir, end, pointer(['inputs', name]));
  const source = driverOf(drivers, system).source(end, { system, order, context }) as FileSource;
  const { files, datasets = [] } = await source.read().finally(() => source.close());
  const isCsv = end.format === 'csv';
  return {
    input: {
      topic: name,
      format: isCsv ? 'csv' : 'json',
      columns: Object.entries(columns!).map(([column, type]) => ({ name: column, type })),
      avroSchemas: [],
      eventTime: null,
      skipTombstones: false,
      samples: [],
    },
    origin: { files, ...(isCsv && { csv: { delimiter: delimiterOf(end) ?? ',', header } }) },
    datasets,
    records: null,
  };
}

export function tablesOf(parts: InputParts): Promise<Table[]> {
  return Promise.all(
    Object.entries(parts.order.task.inputs!).map(([name, given]) =>
      (given.format === 'topic' ? topicTable : fileTable)(name, given, parts),
    ),
  );
}
