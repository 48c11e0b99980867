import type { DatasetRef, Run } from '../../contract/history.ts';

/** A run as it is stored. */
export interface RunRecord extends Omit<
  Run,
  'startDate' | 'endDate' | 'sourceList' | 'targetList' | 'status'
> {
  /** The id of the job's document. Two jobs may share a `taskId`, but never this. */
  owner: string;
  /** Counts the owner's runs. */
  number: number;
  /** Null while the job has never run: the record then only holds the ledger, and is not listed. */
  status: Run['status'] | null;
  startDate: Date;
  endDate: Date | null;
  sources: DatasetRef[];
  targets: DatasetRef[];
  /** The owner's own JSON, from which counting goes on. Only its newest run has one, and that run is never expired. */
  ledger: string | null;
  /** Counts the writes to this record, for compare-and-set. */
  version: number;
}

/** Keyed as OpenLineage names them: `kafka://host:9092/orders`. */
export function datasetMap(datasets: DatasetRef[]): Record<string, DatasetRef> {
  const keyOf = ({ namespace, name }: DatasetRef): string =>
    `${namespace}${namespace.includes('://') ? '/' : '://'}${name}`;
  return Object.fromEntries(datasets.map((dataset) => [keyOf(dataset), dataset]));
}

export function runView(record: RunRecord, now: Date): Run {
  const { owner, number, ledger, version, sources, targets, status, startDate, endDate, ...fields } = record;
  return {
    ...fields,
    status: status!,
    startDate: startDate.toISOString(),
    endDate: endDate?.toISOString() ?? null,
    throughput: throughputOf(record, now),
    sourceList: datasetMap(sources),
    targetList: datasetMap(targets),
  };
}

export function throughputOf({ rows, startDate, endDate }: RunRecord, now: Date): number | null {
  const seconds = Math.max(1, ((endDate ?? now).getTime() - startDate.getTime()) / 1000);
  return rows === null ? null : Number((rows / seconds).toPrecision(4));
}

/** What every run starts as, before its own fields are laid over it. */
export function unmeasuredRun(): Pick<
  RunRecord,
  'ledger' | 'endDate' | 'endReason' | 'error' | 'rows' | 'rowsBad' | 'throughput' | 'exact' | 'inexactReason'
> {
  return {
    ledger: null,
    endDate: null,
    endReason: null,
    error: null,
    rows: null,
    rowsBad: null,
    throughput: null,
    exact: true,
    inexactReason: null,
  };
}
