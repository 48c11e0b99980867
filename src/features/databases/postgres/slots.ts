import { setTimeout as sleep } from 'node:timers/promises';
import type { JobSlot } from '../../../contract/jobs/job.ts';
import { HeddleError } from '../../../platform/errors.ts';
import { visit, type DatabaseSystem } from '../visit.ts';
import { quote, text } from './quoting.ts';

const RELEASE_POLL_MS = 100;
const RELEASE_TRIES = 50;

export interface SlotState {
  name: string;
  status: NonNullable<JobSlot['status']>;
  active: boolean;
  retainedBytes: number | null;
}

/** One for each name, from any database of the server. */
export function readSlots(
  system: DatabaseSystem,
  names: string[],
  signal: AbortSignal,
): Promise<SlotState[]> {
  return visit(system, { signal }, async (session) => {
    // Through JSON, as wal_status came with PostgreSQL 13.
    const rows = await session.select(
      `SELECT slot_name, to_jsonb(s) ->> 'wal_status', active,
         CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - restart_lsn
       FROM pg_replication_slots s`,
    );
    return names.map((name) => {
      const [found, status, active, behind] = rows.find(([slot]) => slot === name) ?? [];
      return {
        name,
        status: found ? ((status ?? 'reserved') as SlotState['status']) : 'missing',
        active: active === 't',
        retainedBytes: behind && status !== 'lost' ? Math.max(0, Number(behind)) : null,
      };
    });
  });
}

/**
 * Drops a replication slot and a publication of the system's database, whichever are there. Stop their connector first:
 * a session that still reads the slot is ended. MySQL has neither, so nothing is done there.
 */
export async function dropSlot(
  system: DatabaseSystem,
  { slot, publication }: { slot: string; publication?: string },
  signal?: AbortSignal,
): Promise<void> {
  if (system.type !== 'postgres') return;
  const from = `FROM pg_replication_slots WHERE slot_name = ${text(slot)} AND database = current_database()`;
  await visit(system, { signal, access: 'write' }, async (session) => {
    for (
      let tries = 0;
      await session.value(`SELECT pg_terminate_backend(active_pid) ${from} AND active`);
      tries++
    ) {
      if (tries === RELEASE_TRIES) {
        throw new HeddleError('unavailable', `The replication slot ${slot} is still being read.`);
      }
      await sleep(RELEASE_POLL_MS);
    }
    await session.select(`SELECT pg_drop_replication_slot(slot_name) ${from}`);
    if (publication) await session.execute(`DROP PUBLICATION IF EXISTS ${quote(publication)}`);
  });
}
