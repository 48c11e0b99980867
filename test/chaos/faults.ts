import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import pLimit from 'p-limit';
import type { Servers } from './servers.ts';

type Victims = Servers['victims'];

const AT_ONCE = 2;

const fault = fc.record({
  /** A frozen server is cut off: its connections stay open, and nothing answers. */
  kills: fc.boolean(),
  second: fc.boolean(),
  afterMs: fc.integer({ min: 0, max: 3000 }),
  /** Some freezes outlast a lease, a session and a heartbeat, and some do not. */
  frozenMs: fc.integer({ min: 1000, max: 13_000 }),
});

/** Kills or freezes one server of each kind, two at a time, as the seed decides. All are up again afterwards. */
export async function strikeEach(victims: Victims, seed: number): Promise<number> {
  const kinds = Object.keys(victims) as (keyof Victims)[];
  const { length } = kinds;
  const lap = fc.tuple(
    fc.shuffledSubarray(kinds, { minLength: length }),
    fc.array(fault, { minLength: length, maxLength: length }),
  );
  const [order, faults] = fc.sample(lap, { seed, numRuns: 1, unbiased: true })[0]!;
  await pLimit(AT_ONCE).map(order, async (kind, index) => {
    const { kills, second, afterMs, frozenMs } = faults[index]!;
    const server = victims[kind].at(second ? -1 : 0)!;
    await sleep(afterMs);
    process.stderr.write(`${kills ? `Killing ${kind}` : `Freezing ${kind} for ${frozenMs} ms`}\n`);
    if (kills) {
      await server.kill();
      await server.start();
    } else {
      process.kill(server.pid!, 'SIGSTOP');
      await sleep(frozenMs);
      process.kill(server.pid!, 'SIGCONT');
    }
  });
  return length;
}
