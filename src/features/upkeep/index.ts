import type { HoldReview, KeyStatus } from '../../contract/upkeep.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { Members } from '../../platform/members.ts';
import { renderMetrics } from '../../platform/metrics.ts';
import { keyState, rekeyLoop } from '../../platform/rekey.ts';

const REVIEW_LIMIT_MS = 60_000;

async function review({ membership, loops }: Platform, signal: AbortSignal): Promise<HoldReview> {
  await membership.refresh();
  const { hold } = membership;
  if (!hold) throw new HeddleError('not_found', 'Nothing is on hold.');
  const waiting = await Promise.all(
    loops.waiting().map(async (loop) => ({
      name: loop.name,
      keys: (await loop.keys?.()) ?? [],
      changes: await loop.pending?.(signal),
    })),
  );
  return {
    id: hold.id,
    backupDate: hold.backupDate.toISOString(),
    restoreDate: hold.restoreDate.toISOString(),
    live: hold.live,
    changes: waiting.flatMap(({ changes = [] }) => changes),
    loops: waiting.map(({ name, keys, changes }) => ({ name, keys, listed: changes !== undefined })),
  };
}

async function keyStatus({ db, secrets }: Platform): Promise<KeyStatus> {
  const [{ key = secrets.sealing.id, oldKeysInUse }, members] = await Promise.all([
    keyState(db, secrets),
    new Members(db).live(),
  ]);
  const isAgreed = members.every(({ wantedKey }) => wantedKey === key);
  return {
    state: !isAgreed ? 'waiting' : oldKeysInUse ? 'resealing' : 'settled',
    key,
    processes: members.map(({ name, wantedKey }) => ({ name, key: wantedKey })),
  };
}

/** The hold after a restore, and the change of the secret key. */
export function upkeepFeature(platform: Platform): Feature {
  const { membership, clock, log } = platform;
  return {
    loops: [rekeyLoop(platform)],
    handlers: {
      'upkeep.hold': ({ signal }) =>
        withDeadline(signal, REVIEW_LIMIT_MS, (deadline) => review(platform, deadline)),
      async 'upkeep.release'({ body, caller: by }) {
        if (!(await membership.release(body.id, { date: clock.now(), by }))) {
          throw new HeddleError('conflict', 'No restore with this id is on hold.', {
            hint: 'Look at what is on hold, and send the id of that list.',
          });
        }
        log.info({ by }, 'the restored database was released');
      },
      'upkeep.secretKey': () => keyStatus(platform),
    },
    metrics: () =>
      renderMetrics([
        {
          name: 'heddle_on_hold',
          help: 'Whether a restored database waits for an admin to release it.',
          series: [[{}, Number(membership.hold !== undefined)]],
        },
      ]),
  };
}
