import type { PipelineTable } from '../../../contract/pipelines/tables.ts';
import { volumeText } from '../../topics/index.ts';
import type { WatchedSlot } from '../../slots/index.ts';
import { selector } from '../patterns.ts';
import { CLEAR, UNKNOWN, type ConditionOf, type Reading, type Verdict } from './reading.ts';

type TableState = Pick<PipelineTable, 'source' | 'phase' | 'reason'>;

export interface PipelineTables {
  pipeline: string;
  tables: TableState[];
}

function slotRetention(
  { name, system, job, fresh, status, retainedBytes }: WatchedSlot,
  aboveBytes: number,
): Verdict {
  if (!fresh) return UNKNOWN;
  const slot = job === null ? `Slot ${name}, which no job reads any more,` : `Slot ${name} of job ${job}`;
  if (status === 'lost' && job !== null)
    return { is: 'holds', summary: `${slot} is lost: ${system} has removed log that it needs.` };
  if (retainedBytes === null || retainedBytes <= aboveBytes) return CLEAR;
  const summary = `${slot} holds back ${volumeText(retainedBytes)} of the log of ${system}.`;
  return { is: 'holds', value: retainedBytes, summary };
}

export function readSlots(slots: WatchedSlot[], condition: ConditionOf<'slot-retention'>): Reading[] {
  const [named, inSystem] = [selector(condition.slots), selector(condition.systems)];
  return slots
    .filter(({ name, system }) => named(name) && inSystem(system))
    .map((slot) => ({
      subject: { ...(slot.job !== null && { job: slot.job }), system: slot.system, slot: slot.name },
      verdict: slotRetention(slot, condition.aboveBytes),
    }));
}

function tableStopped(pipeline: string, { source, phase, reason }: TableState): Verdict {
  // A table waits during each restart, which says nothing yet of how that will end.
  if (phase === 'UNKNOWN' || phase === 'WAITING') return UNKNOWN;
  if (phase !== 'STOPPED' && phase !== 'FAILED') return CLEAR;
  const what = `Table ${source} of pipeline ${pipeline} has ${phase.toLowerCase()}`;
  return { is: 'holds', summary: `${what}${reason ? `: ${reason}` : '.'}` };
}

export function readTables(pipelines: PipelineTables[], condition: ConditionOf<'table-stopped'>): Reading[] {
  const [inPipeline, named] = [selector(condition.pipelines), selector(condition.tables)];
  return pipelines
    .filter(({ pipeline }) => inPipeline(pipeline))
    .flatMap(({ pipeline, tables }) =>
      tables
        .filter(({ source }) => named(source))
        .map((table) => ({
          subject: { pipeline, table: table.source },
          verdict: tableStopped(pipeline, table),
        })),
    );
}
