import { afterAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { RegistryClient } from '../../src/adapters/registry/index.ts';
import { useTopics } from '../records/topics.ts';
import { refusal, startHeddle, unique, useHeddle } from '../support/heddle.ts';
import { startHttpProxy, startTcpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';

const proxy = await startHttpProxy(stack().registryUrl);
afterAll(() => proxy.close());
beforeEach(() => void (proxy.fault = undefined));
const heddle = useHeddle({ settings: { HEDDLE_REGISTRY_URL: proxy.url, HEDDLE_POLL_SECONDS: '0.2' } });
const registry = new RegistryClient({ url: stack().registryUrl });
const { newTopic } = useTopics();

const register = (subject: string, schema = '"int"') =>
  registry.register(subject, { type: 'AVRO', schema, references: [] });
const listed = async (q: string, system?: string) =>
  (await heddle.api.call('subjects.list', { query: { q, system } })).items;
const status = async (name = 'default') =>
  (await heddle.api.call('server.status')).sources.find(
    (source) => source.source === 'registry' && source.name === name,
  );

describe('watching a registry', () => {
  it("follows a subject's life, and only ever reads", async () => {
    const subject = unique('life');
    await register(subject);
    await expect.poll(() => listed(subject)).toMatchObject([{ version: 1, type: 'AVRO' }]);
    const schemaId = await register(subject, '"long"');
    await expect.poll(() => listed(subject)).toMatchObject([{ version: 2, schemaId }]);
    await heddle.api.call('subjects.get', { params: { subject } });
    await heddle.api.call('subjects.diff', { params: { subject } });
    await registry.deleteSubject(subject);
    await expect.poll(() => listed(subject)).toEqual([]);
    expect(proxy.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  });

  it.each([
    ['is down', () => 'drop' as const, 503, 'cannot be reached'],
    ['answers with a bare 404', () => ({ status: 404, body: '<html>' }), 502, 'did not answer as a registry'],
    ['refuses the credentials', () => ({ status: 401, body: {} }), 502, 'credentials'],
  ])('says so when it %s, keeps what it knew, and recovers', async (_, fault, code, reason) => {
    const topic = await newTopic();
    const subject = `${topic}-value`;
    const meta = () => heddle.api.call('topics.get', { params: { topic } });
    await register(subject);
    await expect.poll(meta).toMatchObject({ schemaName: subject });

    proxy.fault = fault;
    const error = expect.stringContaining(reason);
    await expect.poll(status).toMatchObject({ up: false, error, lastSuccess: expect.any(String) });
    expect(await listed(subject)).toMatchObject([{ version: 1 }]);
    expect(await meta()).toMatchObject({ schemaName: subject });
    expect(await heddle.api.call('subjects.get', { params: { subject } })).toMatchObject({
      version: 1,
      versions: null,
      compatibility: null,
      error,
    });
    const change = heddle.api.call('subjects.register', { params: { subject }, body: { schema: '"long"' } });
    expect((await refusal(change)).status).toBe(code);

    proxy.fault = undefined;
    await expect.poll(status).toMatchObject({ up: true, error: null });
  });

  it('does not show a registry that was never reached as empty', async () => {
    proxy.fault = () => 'drop';
    const fresh = await startHeddle({ settings: { HEDDLE_REGISTRY_URL: proxy.url } });
    onTestFinished(() => fresh.stop());
    expect(await refusal(fresh.api.call('subjects.list'))).toMatchObject({
      status: 503,
      detail: expect.stringContaining('cannot be reached'),
    });
    proxy.fault = undefined;
    await expect.poll(() => fresh.api.call('subjects.list')).toHaveProperty('items');
  });

  it('deletes a subject only by force while Kafka has never been read', async () => {
    const broker = await startTcpProxy(0);
    broker.setDown(true);
    onTestFinished(() => broker.close());
    const fresh = await startHeddle({
      registry: true,
      settings: { HEDDLE_KAFKA_BROKERS: `127.0.0.1:${broker.port}` },
    });
    onTestFinished(() => fresh.stop());
    const params = { subject: `${unique('unseen')}-value` };
    await register(params.subject);
    expect((await refusal(fresh.api.call('subjects.delete', { params }))).status).toBe(503);
    await fresh.api.call('subjects.delete', { params, query: { force: true } });
    expect(await registry.versions(params.subject)).toBeNull();
  });

  it('keeps the others current while one subject fails and another never answers', async () => {
    const prefix = unique('local');
    proxy.fault = ({ path }) => {
      if (path.includes(`${prefix}-hangs`)) return 'hang';
      return path.includes(`${prefix}-fails`) ? { status: 500, body: { error_code: 50001 } } : undefined;
    };
    for (const name of ['fails', 'hangs', 'works']) await register(`${prefix}-${name}`);
    await expect
      .poll(() => listed(prefix))
      .toMatchObject([{ version: null }, { version: null }, { version: 1 }]);
    await register(`${prefix}-works`, '"long"');
    await expect.poll(async () => (await listed(prefix))[2]).toMatchObject({ version: 2 });
    expect(await status()).toMatchObject({ up: true });
    expect(proxy.requests.filter(({ path }) => path.includes(`${prefix}-hangs`))).toHaveLength(1);
  });

  it("shows the registry's level for a subject that Apicurio 2 calls NONE", async () => {
    const subject = unique('inherits');
    await register(subject);
    proxy.fault = ({ path }) =>
      path.endsWith('/config') ? { status: 200, body: { compatibilityLevel: 'FULL' } } : undefined;
    expect((await heddle.api.call('subjects.get', { params: { subject } })).compatibility).toBe('FULL');
  });

  it('does not drop a subject that is only missing from the list', async () => {
    const subject = unique('unlisted');
    await register(subject);
    await expect.poll(() => listed(subject)).toHaveLength(1);
    proxy.fault = ({ path }) => (path.includes('/subjects?') ? { status: 200, body: [] } : undefined);
    proxy.requests.length = 0;
    await expect
      .poll(() => proxy.requests.filter(({ path }) => path.includes('/subjects?')).length)
      .toBeGreaterThan(2);
    expect(await listed(subject)).toHaveLength(1);
  });

  it("signs in to a second system's registry, and forgets its subjects when the registry is taken away", async () => {
    const [name, subject] = [unique('second'), unique('shared')];
    await register(subject);
    const declare = (registry?: { url: string; username: string; password: string }) =>
      heddle.api.call('systems.put', {
        params: { name },
        body: { type: 'kafka', config: { brokers: stack().kafkaBrokers, registry } },
      });
    await declare({ url: proxy.url, username: 'reader', password: 'open-sesame' });
    await expect.poll(() => listed(subject, name)).toMatchObject([{ system: name }]);
    expect(proxy.requests.map(({ headers }) => headers.authorization)).toContain(
      `Basic ${btoa('reader:open-sesame')}`,
    );
    expect((await heddle.api.call('systems.test', { params: { name } })).checks).toContainEqual(
      expect.objectContaining({ name: 'registry', passed: true }),
    );
    expect(heddle.logs.join()).not.toContain('open-sesame');

    await declare();
    await expect.poll(() => listed(subject, name)).toEqual([]);
    expect(await status(name)).toBeUndefined();
    const read = heddle.api.call('subjects.get', { params: { subject }, query: { system: name } });
    expect((await refusal(read)).detail).toContain('has no schema registry');
  });
});
