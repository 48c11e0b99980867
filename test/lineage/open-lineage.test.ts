import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { folderSystem, runAgain, runTask } from '../batch/fixtures.ts';
import { startHeddle, type TestHeddle } from '../support/heddle.ts';

/** The folder spec/ of OpenLineage's repository. None of its packages holds the schemas. */
const SPEC = process.env.OPENLINEAGE_SPEC_DIR ?? '';

interface Event {
  eventType: string;
  schemaURL: string;
  run: { runId: string };
  job: { name: string };
}

const events: Event[] = [];
const requests = new Set<string>();
let answer = (_event: Event): number | undefined => 201;
const endpoint = createServer((request, response) => {
  requests.add(`${request.method} ${request.url} ${request.headers.authorization}`);
  void json(request).then((event) => {
    const status = answer(event as Event);
    if (status === 201) events.push(event as Event);
    if (status) response.writeHead(status).end();
  });
});
const told = () => events.map(({ eventType, job }) => `${eventType} ${job.name}`);
let heddle: TestHeddle;

beforeAll(async () => {
  await once(endpoint.listen(0, '127.0.0.1'), 'listening');
  const settings = {
    HEDDLE_OPENLINEAGE_URL: `http://127.0.0.1:${(endpoint.address() as AddressInfo).port}`,
    HEDDLE_OPENLINEAGE_TOKEN: 'the-token',
    HEDDLE_OPENLINEAGE_NAMESPACE: 'shop',
    HEDDLE_POLL_SECONDS: '0.2',
  };
  heddle = await startHeddle({ kafka: false, settings });
});

afterAll(async () => {
  await heddle.stop();
  endpoint.closeAllConnections();
  endpoint.close();
});

test('each run gets its events once and in order, across an outage, a refusal and a restart', async () => {
  const { name: system, root } = await folderSystem(heddle);
  writeFileSync(join(root, 'in.csv'), 'id\n1\n2\n');
  const file = (fileName: string) => ({ system, format: 'csv', fileName }) as const;
  await runTask(heddle, { name: 'good', source: file('in.csv'), target: file('out.csv') });
  await expect.poll(told).toEqual(['START good', 'COMPLETE good']);
  expect(events[1]).toMatchObject({
    run: { runId: events[0]!.run.runId },
    job: { namespace: 'shop' },
    inputs: [{ namespace: 'file', name: join(root, 'in.csv') }],
    outputs: [{ name: join(root, 'out.csv'), outputFacets: { outputStatistics: { rowCount: 2 } } }],
  });

  answer = () => 503;
  await runTask(heddle, { name: 'bad', source: file('absent.csv'), target: file('out.csv') });
  await expect.poll(() => heddle.logs.join()).toContain('OpenLineage events cannot be sent');
  // An endpoint that never answers holds up neither a run nor the server's stop.
  answer = () => undefined;
  await runTask(heddle, { name: 'refused', source: file('in.csv'), target: file('other.csv') });
  expect((await runAgain(heddle, 'good')).run.status).toBe('SUCCEEDED');
  await heddle.api.call('tasks.create', { body: { name: 'step', type: 'external' } });
  await heddle.api.call('tasks.startStep', { params: { name: 'step' } });
  await heddle.stop({ keepData: true });

  answer = ({ job }) => (job.name === 'refused' ? 422 : 201);
  heddle = await startHeddle({ kafka: false, settings: heddle.settings });
  await expect.poll(told).toContain('START step');
  const { openInstance } = await heddle.api.call('tasks.get', { params: { name: 'step' } });
  await heddle.api.call('task-instances.cancel', {
    params: { id: openInstance!.id },
    body: { comment: 'No need.' },
  });
  await expect
    .poll(() => told().slice(2))
    .toEqual(['START bad', 'FAIL bad', 'START good', 'COMPLETE good', 'START step', 'ABORT step']);
  expect(events[3]).toMatchObject({
    run: { facets: { errorMessage: { message: expect.stringContaining('absent') } } },
  });
  expect(new Set(events.map(({ run }) => run.runId)).size).toBe(4);
  expect([...requests]).toEqual(['POST /api/v1/lineage Bearer the-token']);
  expect(heddle.logs.join()).not.toContain('the-token');
  expect(await heddle.metrics()).toMatch(/^heddle_openlineage_sent_through_timestamp_seconds \d/m);
});

test.skipIf(!SPEC)('every event and every facet fits the published schema that it names', () => {
  const ajv = formats.default(new Ajv2020({ strict: false }));
  const named: [string, unknown][] = [];
  JSON.stringify(events, (_, value: Partial<Event & { _schemaURL: string }> | null) => {
    const url = value?.schemaURL ?? value?._schemaURL;
    if (url) named.push([url, value]);
    return value;
  });
  const files = new Set(named.map(([url]) => /(facets\/)[\d-]+\/(\w+\.json)/.exec(url)?.slice(1).join('')));
  expect(files.size).toBe(5);
  for (const file of files)
    ajv.addSchema(JSON.parse(readFileSync(join(SPEC, file ?? 'OpenLineage.json'), 'utf8')));
  for (const [url, value] of named) expect(ajv.validate(url, value), ajv.errorsText()).toBe(true);
});

test('an address that is no URL stops the start, and is not repeated', async () => {
  const start = startHeddle({ kafka: false, settings: { HEDDLE_OPENLINEAGE_URL: 'secret@nowhere' } });
  await expect(start).rejects.toThrow(/^HEDDLE_OPENLINEAGE_URL must be an http or https URL.$/);
});
