import type { BadRow } from '../../contract/batch/execution.ts';
import { jsonLinesIn } from '../../platform/lines.ts';
import type { Extent, FileSet } from '../loads/index.ts';
import { shownRecord } from '../topic-loads/index.ts';
import {
  faultOf,
  kafkaAccess,
  registryAccess,
  runnerCall,
  type Letter,
  type Program,
} from '../transforms/index.ts';
import { tablesOf, type InputParts, type Table } from './inputs.ts';
import { runJob, type Counts } from './job.ts';
import { planTask } from './plan.ts';
import type { Staging } from './staging.ts';

async function* badRowsIn(paths: string[]): AsyncGenerator<BadRow> {
  const bytes = (base64: string | null): Buffer | null =>
    base64 === null ? null : Buffer.from(base64, 'base64');
  for (const path of paths) {
    for await (const letter of jsonLinesIn<Letter>(path)) {
      const { reason, ...origin } = faultOf(letter);
      const record = { offset: origin.offset, key: bytes(letter.k), value: bytes(letter.v) };
      // A file has no partitions.
      const shown =
        origin.partition < 0
          ? { file: origin.topic, line: origin.offset, text: record.value!.toString() }
          : shownRecord(origin, record);
      yield { ...shown, column: null, reason };
    }
  }
}

/** Flink is told how to reach Kafka only if the task names it. */
function accessOf({
  site,
  order,
}: InputParts): Pick<Program, 'registry'> & { kafka: Record<string, string> } {
  const system = order.systems.get(site.system);
  if (system?.type !== 'kafka') return { kafka: {} };
  const { config } = site.engine;
  return { kafka: kafkaAccess(system.config, config), registry: registryAccess(system.config, config) };
}

function expectedOf(tables: Table[]): number | null {
  return tables.reduce<number | null>(
    (sum, { records }) => (sum === null || records === null ? null : sum + records),
    0,
  );
}

/** Runs the task's SQL on Flink, and gives what the job has staged. */
export async function computeResult(
  parts: InputParts,
  { jobId, staging, extent }: { jobId: string; staging: Staging; extent: Extent },
): Promise<{ result: FileSet; counts: Counts }> {
  const { site, order, context } = parts;
  const { signal } = context;
  context.progress({ phase: 'planning', rows: null, fraction: null });
  const { kafka, registry } = accessOf(parts);
  const tables = await tablesOf(parts);
  const { program, settings, columns } = await planTask(site, order, { tables, extent }, signal);
  const origins = Object.fromEntries(tables.map(({ input, origin }) => [input.topic, origin]));
  const batch = { origins, kafka, ...(await staging.prepare(jobId)) };

  context.log('info', `Submitting the Flink job ${jobId}.`);
  const expected = expectedOf(tables);
  const onCounts = ({ rowsRead }: Counts): void =>
    context.progress({
      phase: 'running on Flink',
      rows: rowsRead,
      fraction: expected ? rowsRead / expected : null,
    });
  const launch = {
    ...runnerCall('batch', { ...program, registry, batch }),
    jobId,
    flinkConfiguration: settings,
  };
  const counts = await runJob(site, launch, { signal, onCounts });

  const staged = await staging.collect(jobId);
  const result: FileSet = {
    format: 'jsonl',
    files: staged.rows.map((path, index) => ({ path, name: `part ${index + 1} of Flink's result` })),
    columns,
    rejected: { count: counts.rowsBad, rows: badRowsIn(staged.rowsBad) },
    datasets: tables.flatMap(({ datasets }) => datasets),
  };
  return { result, counts };
}
