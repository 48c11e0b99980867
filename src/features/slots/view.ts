import type { JobSlot } from '../../contract/jobs/job.ts';
import { volumeText } from '../topics/index.ts';
import type { Claim } from './claim.ts';
import type { SlotReading } from './store.ts';

function warningOf({ name, system, temporary }: Claim, retainedBytes: number | null, owned: boolean): string {
  const held = retainedBytes === null ? '' : ` It holds ${volumeText(retainedBytes)} now.`;
  const risk = `While the job does not run, its replication slot ${name} keeps ${system ?? 'the database'} from removing its log, which can fill the disk.${held}`;
  if (owned) return `${risk} Deleting the pipeline drops the slot.`;
  if (temporary)
    return `${risk} Stopping or deleting the job drops the slot, and loses the changes that it holds.`;
  return `${risk} Deleting the job leaves the slot; to drop it, run SELECT pg_drop_replication_slot('${name.replaceAll("'", "''")}');`;
}

export function slotView(claim: Claim, reading: SlotReading | undefined, owned: boolean): JobSlot {
  const state = reading?.slots.find(({ name }) => name === claim.name);
  const { active = null, retainedBytes = null, status = null } = state ?? {};
  return {
    name: claim.name,
    system: claim.system,
    status,
    active,
    retainedBytes,
    observedDate: (state && reading?.date?.toISOString()) ?? null,
    error: claim.system === null ? "No system has the job's host and port." : (reading?.error ?? null),
    warning: status === 'missing' || status === 'lost' ? null : warningOf(claim, retainedBytes, owned),
  };
}
