import { afterAll, beforeAll, expect, it } from 'vitest';
import { openCluster } from '../kafka/fixtures.ts';
import { until } from '../support/until.ts';
import { strikeEach } from './faults.ts';
import { checkLoads, checkResources, checkStreams } from './reckoning.ts';
import { startServers, type Servers } from './servers.ts';
import { declareWorkload, startWriting } from './workload.ts';

const SEED = Number(process.env.CHAOS_SEED ?? 1);
/** A lap strikes each kind of server once. */
const LAPS = Number(process.env.CHAOS_LAPS ?? 1);
/** A count that has become an estimate stays one, so each round starts with new jobs. */
const LAPS_A_ROUND = 3;
const RECOVERY_MS = 180_000;

let servers: Servers;
let failed = false;
beforeAll(async () => {
  servers = await startServers();
});
afterAll(async () => {
  if (failed) console.error(`The servers' data and logs are in ${servers.dir}`);
  await servers?.stop({ keepFiles: failed });
});

const rounds = Array.from({ length: Math.ceil(LAPS / LAPS_A_ROUND) }, (_, index) => index);

it.for(rounds)(`loses nothing and miscounts nothing in round %i of seed ${SEED}`, async (round, test) => {
  test.onTestFailed(() => void (failed = true));
  const kafka = openCluster({ brokers: servers.brokers });
  test.onTestFinished(() => kafka.close());
  const workload = await declareWorkload(servers, `round${round}`);
  const stop = startWriting(servers, workload);
  let faults = 0;
  for (let lap = round * LAPS_A_ROUND; lap < Math.min(LAPS, (round + 1) * LAPS_A_ROUND); lap++)
    faults += await strikeEach(servers.victims, SEED * 1000 + lap);
  const { accepted, internalErrors } = await stop();

  let exact: string[] = [];
  for (const { api } of servers.heddles) {
    await until(() => checkResources(api, workload, accepted));
    await until(() => checkLoads(api, kafka, workload, accepted), RECOVERY_MS);
    exact = await until(() => checkStreams(api, kafka, workload, accepted), RECOVERY_MS);
  }
  const written = Object.entries(accepted).map(([kind, { length }]) => `${length} ${kind}`);
  process.stderr.write(`${faults} faults; accepted ${written.join(', ')}; exact: ${exact.join(', ')}\n`);
  expect.soft(internalErrors).toEqual([]);
  for (const ids of Object.values(accepted)) expect.soft(ids).not.toEqual([]);

  if (round === rounds.at(-1)) return;
  const { api } = servers.heddles[0]!;
  await api.call('pipelines.delete', { params: { name: workload.named('sync') } });
  for (const job of ['source', 'sink', 'transform'])
    await api.call('jobs.delete', { params: { name: workload.named(job) } });
  await api.call('schedules.put', {
    params: { name: workload.named('often') },
    body: { cron: '* * * * *', disabled: true },
  });
});
