import { createHash } from 'node:crypto';
import type { DatasetRef } from '../../contract/history.ts';
import { standardNamespace } from '../datasets/index.ts';
import type { RunRecord } from '../history/index.ts';

const SPEC = 'https://openlineage.io/spec';
const CORE = `${SPEC}/2-0-2/OpenLineage.json`;
const FACETS = {
  jobType: ['2-0-4', 'JobTypeJobFacet'],
  nominalTime: ['1-0-1', 'NominalTimeRunFacet'],
  errorMessage: ['1-0-1', 'ErrorMessageRunFacet'],
  outputStatistics: ['1-0-2', 'OutputStatisticsOutputDatasetFacet'],
} as const;
const MOVING_ROWS: RunRecord['kind'][] = ['connect', 'transform', 'batch'];
const ENDS = { SUCCEEDED: 'COMPLETE', FAILED: 'FAIL', CANCELED: 'ABORT' } as const;

export type EventType = 'START' | 'RUNNING' | (typeof ENDS)[keyof typeof ENDS];

export interface Producer {
  uri: string;
  /** That of its jobs. */
  namespace: string;
}

const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

/** All that an event tells of a run, in short: another is due when this changes. */
export function stageOf({ status, sources, targets }: RunRecord): string {
  return status === 'RUNNING' ? `RUNNING ${digest(JSON.stringify([sources, targets]))}` : status!;
}

/** The events that take a run on from the stage that was last sent. A job's datasets may show only after its start. */
export function eventsDue(run: RunRecord, sent: string | undefined): EventType[] {
  if (sent === stageOf(run) || !MOVING_ROWS.includes(run.kind)) return [];
  if (run.status === 'RUNNING') return [sent === undefined ? 'START' : 'RUNNING'];
  return sent === undefined ? ['START', ENDS[run.status!]] : [ENDS[run.status!]];
}

/** A UUID of version 7, as OpenLineage advises, that is the same each time. A run's id starts with its second. */
function uuidOf(runId: string): string {
  const time = (Number.parseInt(runId.slice(0, 8), 16) * 1000).toString(16).padStart(12, '0');
  const rest = digest(runId);
  return [
    time.slice(0, 8),
    time.slice(8),
    `7${rest.slice(0, 3)}`,
    `8${rest.slice(3, 6)}`,
    rest.slice(6, 18),
  ].join('-');
}

export function runEvent(run: RunRecord, eventType: EventType, producer: Producer, now: Date): object {
  const facet = (key: keyof typeof FACETS, fields: object): object => {
    const [version, name] = FACETS[key];
    const _schemaURL = `${SPEC}/facets/${version}/${name}.json#/$defs/${name}`;
    return { [key]: { _producer: producer.uri, _schemaURL, ...fields } };
  };
  const dataset = ({ namespace, name }: DatasetRef): object => ({
    namespace: standardNamespace(namespace),
    name,
  });
  const { id, kind, rows, rowsBad, exact, error, execution, targets } = run;
  const ended = eventType !== 'START' && eventType !== 'RUNNING';
  // Rows are counted for a run, so they are an output's only if it has no other.
  const statistics =
    ended && rows !== null && targets.length === 1 && facet('outputStatistics', { rowCount: rows });
  const own = { _producer: producer.uri, _schemaURL: `${CORE}#/$defs/RunFacet`, id };
  return {
    eventType,
    eventTime: (eventType === 'START' ? run.startDate : (run.endDate ?? now)).toISOString(),
    producer: producer.uri,
    schemaURL: `${CORE}#/$defs/RunEvent`,
    run: {
      runId: uuidOf(id),
      facets: {
        heddle_run: ended ? { ...own, rows, rowsBad, exact, endReason: run.endReason } : own,
        ...(execution && facet('nominalTime', { nominalStartTime: execution.logicalTime })),
        ...(ended &&
          error !== null &&
          facet('errorMessage', { message: error, programmingLanguage: 'UNKNOWN' })),
      },
    },
    job: {
      namespace: producer.namespace,
      name: run.taskName,
      facets: facet('jobType', {
        processingType: kind === 'batch' ? 'BATCH' : 'STREAMING',
        integration: 'HEDDLE',
        jobType: kind === 'batch' ? 'TASK' : 'JOB',
      }),
    },
    inputs: run.sources.map(dataset),
    outputs: targets.map((target) => ({
      ...dataset(target),
      ...(statistics && { outputFacets: statistics }),
    })),
  };
}
