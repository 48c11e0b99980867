import type { PipelineTable } from '../../contract/pipelines/tables.ts';
import { renderMetrics, type MetricFamily } from '../../platform/metrics.ts';

export interface TablesOfPipeline {
  pipeline: string;
  tables: PipelineTable[];
}

export function tableMetrics(pipelines: TablesOfPipeline[]): Promise<string> {
  const all = pipelines.flatMap(({ pipeline, tables }) =>
    tables.map((table) => ({ table, labels: { pipeline, table: table.source } })),
  );
  const family = (
    name: string,
    help: string,
    value: (table: PipelineTable) => number | null,
  ): MetricFamily => ({
    name: `heddle_pipeline_table_${name}`,
    help,
    series: all.map(({ table, labels }) => [labels, value(table)]),
  });
  return renderMetrics([
    {
      name: 'heddle_pipeline_table_phase',
      help: "1 for the table's current phase.",
      series: all.map(({ table: { phase }, labels }) => [{ ...labels, phase }, 1]),
    },
    // `rows` alone can fall by one while a row is set aside, which Prometheus would take for a reset.
    family(
      'handled_rows_total',
      'Copied rows and changes that were written or set aside.',
      ({ rows, rejectedRowsTotal }) => (rows === null ? null : rows + rejectedRowsTotal),
    ),
    family(
      'rejected_rows_total',
      'Rows that were ever set aside.',
      ({ rejectedRowsTotal }) => rejectedRowsTotal,
    ),
    family(
      'open_rejected_rows',
      'Rejected rows that are neither retried nor dismissed.',
      ({ rejectedRows }) => rejectedRows,
    ),
    family('pending_rows', 'Rows and changes that wait in the topic.', ({ pendingRows }) => pendingRows),
    family(
      'delay_seconds',
      'How long the oldest pending row has been in the topic.',
      ({ delaySeconds }) => delaySeconds,
    ),
  ]);
}
