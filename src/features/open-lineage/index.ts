import { HeddleError, hasCode } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Pass } from '../../platform/loop.ts';
import { renderMetrics } from '../../platform/metrics.ts';
import { HttpPeer } from '../../platform/outbound.ts';
import { packageVersion } from '../../platform/package-files.ts';
import type { HistoryStore, RunRecord } from '../history/index.ts';
import { eventsDue, runEvent, stageOf, type EventType } from './events.ts';
import { SentStore } from './store.ts';

/** A run's end is stored a little after its time, and by a clock that may differ from this server's. */
const LOOK_BACK_MS = 10 * 60_000;
/** The endpoint will never take that event, and trying again would hold up all the others. */
const REFUSALS = [400, 413, 422];
/** A long backlog goes in several passes, each of which stores how far it got. */
const RUNS_PER_PASS = 1000;

/** An address without a path gets the one that OpenLineage's clients use. */
function endpointOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new HeddleError('invalid', 'HEDDLE_OPENLINEAGE_URL must be an http or https URL.');
  if (url.pathname === '/') url.pathname = '/api/v1/lineage';
  return url.href;
}

/** Posts the events of the runs in history, each at least once. It only reads history, so no run waits for it. */
export function openLineageFeature(platform: Platform, history: HistoryStore): Feature {
  const { config, clock, db, log } = platform;
  const { url, token, namespace } = config.openLineage;
  if (url === undefined) return {};
  const peer = new HttpPeer('The OpenLineage endpoint', { url: endpointOf(url), token });
  const producer = { uri: `urn:heddle:${packageVersion()}`, namespace };
  const store = new SentStore(db);

  async function post(run: RunRecord, type: EventType, signal: AbortSignal): Promise<void> {
    const body = runEvent(run, type, producer, clock.now());
    const { status } = await peer.send({ method: 'POST', body, text: true, maxBytes: 1e6, signal });
    if (REFUSALS.includes(status))
      log.warn({ run: run.id, type, status }, 'an OpenLineage event was refused');
    else if (status >= 300) throw new HeddleError('unavailable', `${peer.label} answers ${status}.`);
  }

  async function sendAll(signal: AbortSignal): Promise<void> {
    const [{ since, through }, stages] = await Promise.all([store.position(), store.stages()]);
    let [reached, sent] = [clock.now(), 0];
    const send = async (run: RunRecord): Promise<void> => {
      const due = eventsDue(run, stages.get(run.id));
      for (const type of due) {
        await post(run, type, signal);
        const isLast = type === due.at(-1);
        await store.record(run.id, isLast ? stageOf(run) : type, isLast ? run.endDate : null);
      }
      if (due.length > 0) sent++;
    };
    for await (const run of history.endedSince(new Date(Math.max(+since, +through - LOOK_BACK_MS)))) {
      await send(run);
      if (sent < RUNS_PER_PASS) continue;
      if (run.endDate! < reached) reached = run.endDate!;
      break;
    }
    await store.advance(reached, new Date(+reached - LOOK_BACK_MS));
    // A job's next run starts after its last has ended.
    if (sent < RUNS_PER_PASS) for await (const run of history.endedSince(null)) await send(run);
  }

  function begin(): Pass {
    let down = false;
    return async (signal) => {
      try {
        await sendAll(signal);
        if (down) log.info('OpenLineage events are sent again');
        down = false;
      } catch (err) {
        if (!hasCode(err, 'unavailable')) throw err;
        if (!down) log.warn({ err }, 'OpenLineage events cannot be sent, and wait');
        down = true;
      }
    };
  }

  return {
    prepare: () => store.prepare(clock.now()),
    loops: [{ name: 'openlineage', everySeconds: config.pollSeconds, begin }],
    metrics: async () =>
      renderMetrics([
        {
          name: 'heddle_openlineage_sent_through_timestamp_seconds',
          help: 'The runs that had ended by this time have had their OpenLineage events.',
          series: [[{}, +(await store.position()).through / 1000]],
        },
      ]),
  };
}
