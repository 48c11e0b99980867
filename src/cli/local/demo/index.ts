import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ApiError, type HeddleClient } from '../../../client/index.ts';
import type { NewTopic } from '../../../contract/topics/topic.ts';
import { applyResources } from '../../apply-resources.ts';
import { toFailure } from '../../failure.ts';
import { readResources } from '../../files/index.ts';
import { breakIfDue, BROKEN_EVERY, earthquakeLines, flights, flightsCsv } from './data.ts';
import { feed } from './feed.ts';

const EXAMPLES = join(import.meta.dirname, '../../../../examples/demo');

export const DEMO_NOTE = `The demo replays USGS earthquakes and US flights. Every ${BROKEN_EVERY}th earthquake is broken
on purpose: find those in the dead letters of the job earthquakes-archive.
Two batch tasks run every minute, and write Parquet files.
Its jobs and tasks are in ${EXAMPLES}.`;

export interface Demo {
  client: HeddleClient;
  /** Holds the files that its jobs and tasks read and write. */
  dir: string;
  mongoUrl: string;
  registryUrl: string;
  signal: AbortSignal;
}

async function createTopics({ client, signal }: Demo): Promise<void> {
  const topics: NewTopic[] = [
    { topic: 'demo.earthquakes', description: 'Earthquakes as lines of JSON, a few broken on purpose' },
    {
      topic: 'demo.flights',
      description: 'US flights in Avro, keyed by the airport that they left',
      partitions: 3,
      schema: { schema: await readFile(join(EXAMPLES, 'flights.avsc'), 'utf8') },
    },
  ];
  for (const body of topics) {
    await client.call('topics.create', { body, signal }).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.problem.code === 'already_exists')) throw error;
    });
  }
}

/** Creates the demo's topics and applies its jobs and tasks. What an earlier run left is kept. */
export async function setUpDemo(demo: Demo): Promise<void> {
  const { client, dir, mongoUrl, registryUrl } = demo;
  await mkdir(dir, { recursive: true });
  await appendFile(join(dir, 'earthquakes.jsonl'), '');
  const csv = join(dir, 'flights.csv');
  if (!existsSync(csv)) await writeFile(csv, await flightsCsv());
  await createTopics(demo);
  const env = { DEMO_DIR: dir, DEMO_MONGO_URL: mongoUrl, DEMO_APICURIO_URL: new URL(registryUrl).origin };
  await applyResources(client, await readResources([EXAMPLES], { env }), { set: 'demo' });
}

/** Feeds the demo until its signal aborts. */
export async function feedDemo(
  { client, dir, signal }: Demo,
  warn: (message: string) => void,
): Promise<void> {
  const warnAbout = (what: string) => (error: unknown) =>
    warn(`The demo cannot write ${what}, and keeps trying: ${toFailure(error).message}`);
  const [earthquakes, departures] = await Promise.all([earthquakeLines(), flights()]);
  await Promise.all([
    feed(
      {
        items: earthquakes,
        perSecond: 10,
        write: (line, count) => appendFile(join(dir, 'earthquakes.jsonl'), `${breakIfDue(line, count)}\n`),
        onFailure: warnAbout('earthquakes'),
      },
      signal,
    ),
    feed(
      {
        items: departures,
        perSecond: 2,
        write: (flight) =>
          client.call('records.produce', {
            params: { topic: 'demo.flights' },
            body: { key: flight.origin, value: flight },
            signal,
          }),
        onFailure: warnAbout('flights'),
      },
      signal,
    ),
  ]);
}
