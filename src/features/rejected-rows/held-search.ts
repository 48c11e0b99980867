import { PROBE_PREFIX } from '../../adapters/connect/index.ts';
import type { GroupLeader, Position } from '../../adapters/kafka/index.ts';
import type { RejectedRow } from '../../contract/dead-letters/set-aside.ts';
import { becomesTrue } from '../../platform/becomes-true.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Site } from '../connect/index.ts';
import { letterId } from '../dead-letters/index.ts';
import { rootCause } from '../jobs/index.ts';
import { backlogOf, batchSize, nextOffsets, recordAt, type Backlog } from './backlog.ts';
import { letterFor } from './letter.ts';
import { Probe } from './probe.ts';
import { search } from './search.ts';
import type { SearchStore, StoredSearch } from './store.ts';

/** A static member keeps its place for a session, which is 45 s by default. */
const EMPTY_LIMIT_MS = 60_000;
const GOODBYE_LIMIT_MS = 15_000;

export interface HeldJob {
  site: Site;
  deadLetterTopic: string;
  scrub(text: string): string;
  /** Throws if the search should not go on. */
  report(progress: string): Promise<void>;
  signal: AbortSignal;
}

async function lead({ kafka, group }: Site, signal: AbortSignal): Promise<GroupLeader> {
  const isEmpty = async (): Promise<boolean> =>
    [null, 'Empty', 'Dead'].includes(await kafka.groupState(group));
  if (await becomesTrue(isEmpty, { withinMs: EMPTY_LIMIT_MS, signal })) return kafka.leadGroup(group);
  throw new HeddleError('conflict', `The group ${group} still has members, although the job is stopped.`);
}

/** Finishes what a crash cut short: the row is with the dead letters, and the offset is still in front of it. */
async function stepOver(site: Site, leader: GroupLeader, row: RejectedRow): Promise<void> {
  const [next] = await nextOffsets(site, [{ topic: row.topic, partition: row.partition }]);
  if ((await recordAt(site, next!)).record?.offset === row.offset)
    await leader.commit({ ...next!, offset: row.offset + 1 });
}

/** A probe commits only behind a record, so the job would be left in front of aborted ones that end a partition. */
async function passAbortedEnds(site: Site, leader: GroupLeader, backlog: Backlog[]): Promise<void> {
  for (const next of await nextOffsets(site, backlog)) {
    const { record, offset } = await recordAt(site, next);
    if (!record && offset > next.offset) await leader.commit({ ...next, offset });
  }
}

/** Searches a job that is held stopped. It can be run again for the same search after a crash at any point. */
export async function searchHeldJob(store: SearchStore, stored: StoredSearch, job: HeldJob): Promise<void> {
  const { site, signal } = job;
  const { client, kafka, connector } = site;
  if (stored.mayHaveProbe) await client.delete(PROBE_PREFIX + connector, signal);
  const leader = await lead(site, signal);

  /** The offset moves last, so a crash can repeat a dead letter and never lose a row. */
  async function setAside(position: Position, rawTrace: string): Promise<number> {
    const { record } = await recordAt(site, position);
    if (!record) throw new HeddleError('conflict', `${position.topic} no longer has the rejected row.`);
    const trace = job.scrub(rawTrace);
    const origin = { topic: position.topic, partition: position.partition, offset: record.offset };
    signal.throwIfAborted();
    await kafka.produce(job.deadLetterTopic, [letterFor(record, origin, { connector, trace })]);
    await store.addRow(stored._id, { id: letterId(origin, record), ...origin, reason: rootCause(trace) });
    await leader.commit({ ...origin, offset: record.offset + 1 });
    return record.offset + 1;
  }

  try {
    const last = stored.rows.at(-1);
    if (last) await stepOver(site, leader, last);
    await store.update(stored._id, { mayHaveProbe: true });
    const probe = new Probe(site, leader, signal);
    const limits = {
      maxRows: stored.maxRows - stored.rows.length,
      foreignKeys: stored.foreignKeys,
      window: batchSize(site),
    };
    const backlog = await backlogOf(site, signal);
    await search(backlog, limits, {
      trial: (target) => probe.trial(target),
      setAside,
      report: (progress) => job.report(progress),
    });
    await passAbortedEnds(site, leader, backlog);
  } finally {
    // Without its leader the probe would read everything, and the job's tasks cannot always share a group with it.
    await client
      .delete(PROBE_PREFIX + connector)
      .then(() =>
        becomesTrue(async () => (await leader.followers()).length === 0, { withinMs: GOODBYE_LIMIT_MS }),
      )
      .catch(() => {});
    await leader.leave();
  }
}
