import { randomBytes } from 'node:crypto';
import type { TransformDraft, TransformPreview } from '../../contract/transforms.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import { decodeJson } from '../schemas/index.ts';
import { registryAccess } from './access.ts';
import { faultOf, type Letter } from './letters.ts';
import { outputSchemas } from './output-schemas.ts';
import { planQuery, type Query } from './query.ts';
import { runnerCall, type Program } from './runner.ts';
import { sampleRecords } from './samples.ts';
import type { Site } from './site.ts';

/** Of every Flink job that makes a preview. They are not imported. */
export const PREVIEW_NAME = 'heddle-preview';

const LIMIT_MS = 60_000;
const MAX_ROWS = 200;
const MAX_BAD = 20;

type Row = Record<string, unknown>;
/** Null marks where the runner left off. */
type Change<T> = [kind: 'INSERT' | 'UPDATE_BEFORE' | 'UPDATE_AFTER' | 'DELETE', row: T] | null;

/** The rows that are left after a query has taken back what it takes back, in the order in which they came. */
export function settle(changes: Change<Row>[]): Row[] {
  const rows = new Map<number, Row>();
  const places = new Map<string, number[]>();
  for (const [index, [kind, row]] of changes.filter((change) => change !== null).entries()) {
    const text = JSON.stringify(row);
    if (!places.has(text)) places.set(text, []);
    if (kind === 'INSERT' || kind === 'UPDATE_AFTER') {
      rows.set(index, row);
      places.get(text)!.push(index);
    } else rows.delete(places.get(text)!.pop()!);
  }
  return [...rows.values()];
}

async function runToEnd(
  site: Site,
  { jar, settings }: Query,
  program: Program,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const { flink, runner } = site;
  if ((await flink.overview(signal))['slots-available'] === 0)
    throw new HeddleError('unavailable', 'Flink has no free slot to run a preview in.');
  const jobId = randomBytes(16).toString('hex');
  const flinkConfiguration = {
    ...settings,
    'pipeline.name': PREVIEW_NAME,
    'parallelism.default': '1',
    'restart-strategy.type': 'none',
  };
  try {
    // Not cut short, or the job could arrive after it was cancelled.
    await runner.run({ runner: true, jar }, { ...runnerCall('preview', program), jobId, flinkConfiguration });
    await flink.untilEnded(jobId, signal);
  } catch (error) {
    await flink.cancel(jobId);
    if (signal.aborted)
      throw new HeddleError('unavailable', `The preview took longer than ${LIMIT_MS / 1000} s.`);
    throw new HeddleError('upstream_error', `Flink could not run the preview: ${await site.reasonOf(error)}`);
  }
  const [failure] = await flink.failures(jobId, signal);
  if (failure)
    throw invalidField(
      '/connectorConfig/sql',
      `fails on these records: ${await site.lineOf(failure.stacktrace)}`,
    );
  return flink.accumulators(jobId, signal);
}

/** Runs a query on records that Heddle has read for it. The job is not told where Kafka is, so it cannot write. */
export async function preview(
  site: Site,
  draft: TransformDraft,
  { records = 200, from = 'newest' }: { records?: number; from?: 'newest' | 'oldest' },
  outer: AbortSignal,
): Promise<TransformPreview> {
  const query = await planQuery(site, draft, outer);
  const { topics, columns, updates, row, program } = query;
  outputSchemas(row, 'json', []);
  const { cluster, config } = await site.kafka();
  const inputs = await Promise.all(
    program.inputs.map(async (input) => ({
      ...input,
      samples: await sampleRecords(cluster, input.topic, records, from),
    })),
  );
  const sampled = {
    ...program,
    inputs,
    output: { ...program.output, key: [] },
    registry: registryAccess(config, site.engine.config),
  };
  const kept = await withDeadline(outer, LIMIT_MS, (signal) => runToEnd(site, query, sampled, signal));

  const changesOf = <T>(name: string): Change<T>[] => decodeJson(kept.get(name) ?? '[]').value as Change<T>[];
  const [changes, letters] = [
    changesOf<Row>('rows'),
    changesOf<Letter>('letters').filter((letter) => letter !== null),
  ];
  const rows = settle(changes);
  return {
    topics,
    columns,
    updates,
    read: inputs.reduce((sum, { samples }) => sum + samples.length, 0),
    rows: rows.slice(0, MAX_ROWS),
    truncated: rows.length > MAX_ROWS || changes.includes(null),
    rowsBad: letters.length,
    bad: letters.slice(0, MAX_BAD).map(([, letter]) => faultOf(letter)),
  };
}
