import { readFile } from 'node:fs/promises';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { MASK } from '../../src/contract/fields.ts';
import { commandFor } from '../cli/heddle-command.ts';
import { untilJob } from '../jobs/fixtures.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { refusal, useHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { buildJar, committed, deploy, flinkAt, jobName, produce, rowsOf } from './fixtures.ts';

const server = useHeddle({ flink: true });
const heddle = commandFor(server);
const kafka = useKafka();
const { cluster } = kafka;

/** An example of transforms/, with a job and topics of this test's own. */
async function example(folder: string, env: Record<string, string> = {}) {
  const [name, from, to] = [jobName(), await kafka.topic(), kafka.name('out')];
  const stdin = (await readFile(`transforms/${folder}/example.yaml`, 'utf8'))
    .replace(/^name: .*/m, `name: ${name}`)
    .replace(/\b\w+-orders\b/g, to)
    .replace(/\borders\b/g, from);
  return { name, from, to, run: (command: string) => heddle(`${command} -f -`, { stdin, env }) };
}

const upload = async (path: string) => (await heddle(['upload', path])).stdout.trim();

describe('the examples', () => {
  it('preview and run SQL, which then has no diff', async () => {
    const { name, from, to, run } = await example('flink-sql');
    await produce(cluster, from, [{ id: 1, amount: 50 }, { id: 2, amount: 150.5 }, 'nonsense']);
    expect(await run('preview')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^id +amount\n2 +150.5\n$/),
      stderr: expect.stringContaining('Bad: 1'),
    });
    expect(await run('apply --wait')).toMatchObject({ code: 0, stdout: `Created job ${name}\n` });
    await expect.poll(() => rowsOf(cluster, to)).toEqual([{ id: 2, amount: 150.5 }]);
    expect(await run('diff --exit-code')).toMatchObject({ code: 0 });
    const exported = await heddle(`export job ${name}`);
    expect(await heddle('diff --exit-code -f -', { stdin: exported.stdout })).toMatchObject({ code: 0 });
  });

  it('run SQL with a function, whose jar is sent again when Flink has lost it', async () => {
    const path = await buildJar('flink-udf/MaskEmail.java');
    const JAR = await upload(path);
    expect(await upload(path)).toBe(JAR);
    const { name, from, to, run } = await example('flink-udf', { JAR });
    await produce(cluster, from, [{ id: 1, email: 'ada@example.org' }]);
    expect(await run('apply --wait')).toMatchObject({ code: 0 });
    await expect.poll(() => rowsOf(cluster, to)).toEqual([{ id: 1, email: 'a***@example.org' }]);
    expect(await heddle(`delete jar ${JAR}`)).toMatchObject({
      stderr: expect.stringContaining(`"${name}" uses the jar`),
    });

    const { id } = (await flinkAt().jars()).find((jar) => jar.name.includes(JAR.slice(0, 16)))!;
    expect((await fetch(`${stack().flinkUrl}/jars/${id}`, { method: 'DELETE' })).status).toBe(200);
    const job = await server.api.call('jobs.get', { params: { name } });
    const body = {
      ...job,
      connectorConfig: { ...job.connectorConfig, functions: { mask_email: 'example.Missing' } },
    };
    expect((await refusal(server.api.call('jobs.put', { params: { name }, body }))).errors).toEqual([
      {
        path: '/connectorConfig/functions/mask_email',
        message: 'the jar has no Flink function example.Missing',
      },
    ]);
  });

  it('run a program, which comes back when its state does not fit the next one', async () => {
    const JAR = await upload(await buildJar('flink-jar/NumberLines.java'));
    const { name, from, to, run } = await example('flink-jar', { JAR, BROKERS: stack().kafkaBrokers.join() });
    const lines = async () => (await committed(cluster, to)).map(({ value }) => value!.toString());
    await kafka.topic({ topic: to });
    await produce(cluster, from, ['a', 'b']);
    expect(await run('apply --wait')).toMatchObject({ code: 0 });
    const job = await untilJob(server.api, name, {
      connectorType: 'TRANSFORM_FLINK_JAR',
      rows: 2,
      rowsBad: null,
      exact: true,
    });
    const edited = (config: object, udfUpload = JAR) => ({
      ...job,
      udfUpload,
      connectorConfig: { ...job.connectorConfig, ...config },
    });

    const { detail } = await refusal(
      server.api.call('jobs.put', { params: { name }, body: edited({ arguments: [] }) }),
    );
    expect(detail).toContain("No data for required key 'brokers'");

    const other = await upload(
      await buildJar('flink-jar/NumberLines.java', (text) => text.replace('.uid("number")', '.uid("count")')),
    );
    const secretive = {
      arguments: [...(job.connectorConfig.arguments as string[]), '--db-password', 'swordfish-42'],
    };
    await server.api.call('jobs.put', { params: { name }, body: edited(secretive, other) });
    const restored = await untilJob(server.api, name, {
      status: 'RUNNING',
      error: expect.stringMatching(/revision before is running again.*does not fit/),
    });
    expect((restored.connectorConfig.arguments as string[]).at(-1)).toBe(MASK);
    await produce(cluster, from, ['c']);
    await expect.poll(lines).toEqual(['1 a', '2 b', '3 c']);

    await deploy(server.api, {
      ...restored,
      connectorConfig: { ...restored.connectorConfig, onStateMismatch: 'continue' },
    });
    await produce(cluster, from, ['d']);
    await expect.poll(lines).toEqual(['1 a', '2 b', '3 c', '1 d']);
    await untilJob(server.api, name, { exact: false });
    expect(
      JSON.stringify([await server.db.collection('flink_deployments').find().toArray(), server.logs]),
    ).not.toContain('swordfish');

    await deploy(server.api, edited({ onStateMismatch: 'discard' }));
    await expect.poll(async () => (await lines()).slice(4)).toEqual(['1 a', '2 b', '3 c', '4 d']);

    await server.api.call('jobs.pause', { params: { name } });
    await untilJob(server.api, name, { status: 'PAUSED', settled: true });
    const whilePaused = { ...edited({ onStateMismatch: 'discard' }, other), desiredState: 'PAUSED' as const };
    await server.api.call('jobs.put', { params: { name }, body: whilePaused });
    await untilJob(server.api, name, { status: 'PAUSED', settled: true });
    await server.api.call('jobs.resume', { params: { name } });
    await expect.poll(async () => (await lines()).slice(8)).toEqual(['1 a', '2 b', '3 c', '4 d']);
  });
});

describe('a jar', () => {
  const send = (body: Uint8Array) => server.api.call('jars.upload', { query: { name: 'x.jar' }, body });

  it('is refused if it is none, holds no class or is too large, and can be deleted while unused', async () => {
    const jar = zipSync({ 'A.class': new Uint8Array(1) });
    for (const body of [
      new Uint8Array(),
      Buffer.from('text'),
      jar.subarray(0, -30),
      zipSync({ 'A.java': new Uint8Array(1) }),
    ])
      expect(await refusal(send(body))).toMatchObject({ status: 422 });
    expect(await refusal(send(new Uint8Array(81 * 2 ** 20)))).toMatchObject({
      status: 413,
      detail: 'The body is larger than 80 MB.',
    });

    const [{ id }] = await Promise.all([send(jar), send(jar)]);
    expect((await server.api.call('jars.list', { query: { q: id } })).items).toMatchObject([
      { name: 'x.jar', bytes: jar.length, jobs: [] },
    ]);
    await server.api.call('jars.delete', { params: { id } });
    expect(await refusal(server.api.call('jars.get', { params: { id } }))).toMatchObject({ status: 404 });
  });
});
