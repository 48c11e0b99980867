import type { Pipeline } from '../../contract/pipelines/pipeline.ts';
import type { PipelineTable } from '../../contract/pipelines/tables.ts';
import { fields } from '../output/fields.ts';
import { table, type Columns } from '../output/table.ts';
import { section, type Line } from '../output/text.ts';
import { count, counted, decimal, shortened, status } from '../output/values.ts';
import type { Session } from '../session.ts';
import { slotText } from './jobs.ts';
import type { Listing } from './listing.ts';

const TABLES_DESCRIBED = 20;

export const tableColumns: Columns<PipelineTable> = {
  SOURCE: (one) => one.source,
  TARGET: (one) => one.target,
  PHASE: (one) => status(one.phase),
  ROWS: (one) => count(one.rows, one.exact),
  PENDING: (one) => count(one.pendingRows),
  'DELAY-S': (one) => decimal(one.delaySeconds),
  REJECTED: (one) => one.rejectedRows,
  NOTE: (one) => shortened(one.reason, 160),
};

async function describePipeline(pipeline: Pipeline, session: Session): Promise<Line[]> {
  const { name, jobs } = pipeline;
  const query = { sort: 'phase', limit: TABLES_DESCRIBED };
  const { items, total, phases } = await session.call('pipelineTables.list', { params: { name }, query });
  const follower = jobs.find(({ role }) => role === 'source');
  const slot = follower && (await session.call('jobs.get', { params: { name: follower.name } })).slot;
  return [
    ...fields({
      name,
      description: pipeline.description ?? undefined,
      status: pipeline.status,
      desiredState: pipeline.desiredState,
      error: pipeline.error ?? undefined,
      source: pipeline.source.system,
      target: pipeline.target.system,
      tables: phases.map(({ phase, tables }) => `${tables} ${phase}`),
      mode: pipeline.mode,
      deletes: pipeline.deletes,
      maxBadRows: pipeline.maxBadRows,
      topics: `${pipeline.topicPrefix}*, kept for ${counted(pipeline.retentionDays, 'day')}`,
      slot: slot ? slotText(slot) : (pipeline.slot ?? undefined),
      engine: pipeline.engine,
      revision: `${pipeline.revision} by ${pipeline.updatedBy} at ${pipeline.updateDate}`,
      namespace: pipeline.namespace ?? undefined,
    }),
    ...section('Labels', fields(pipeline.labels)),
    ...section('Warnings', pipeline.warnings),
    ...section(
      'Jobs',
      table(jobs, { NAME: (job) => job.name, ROLE: (job) => job.role, STATUS: (job) => status(job.status) }),
    ),
    ...section(
      total > items.length ? `Tables, the worst ${items.length} of ${total}` : 'Tables',
      table(items, tableColumns),
    ),
  ];
}

export const pipelineViews: Pick<Listing<'pipelines.list', 'pipelines.get'>, 'columns' | 'describe'> = {
  columns: {
    NAME: (pipeline) => pipeline.name,
    STATUS: (pipeline) => status(pipeline.status),
    SOURCE: (pipeline) => pipeline.source.system,
    TARGET: (pipeline) => pipeline.target.system,
    TABLES: (pipeline) => pipeline.tableCount,
    NOTE: ({ error, warnings }) => shortened(error ?? warnings[0] ?? null, 160),
  },
  describe: describePipeline,
};
