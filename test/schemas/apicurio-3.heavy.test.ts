import pLimit from 'p-limit';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { RegistryClient } from '../../src/adapters/registry/index.ts';
import { startRegistry } from '../../src/stack/index.ts';
import { avroRecord, useTopics } from '../records/topics.ts';
import { startHeddle, useHeddle } from '../support/heddle.ts';
import { startHttpProxy, type Fault } from '../support/proxy.ts';
import { scratchDir } from '../support/stack.ts';
import { behavesOnARegistry } from './registry-behaviour.ts';

const registry = await startRegistry({ dir: scratchDir(), version: 3 });
afterAll(() => registry.stop());
const topics = useTopics();
const client = new RegistryClient({ url: registry.url });
const register = (subject: string, schema: string) =>
  client.register(subject, { type: 'AVRO', schema, references: [] });

describe('on Apicurio 3', () => {
  behavesOnARegistry(useHeddle({ settings: { HEDDLE_REGISTRY_URL: registry.url } }), topics);

  it("lets a subject's own NONE override the registry's level", async () => {
    const setGlobal = (compatibility: string) =>
      fetch(`${registry.url}/config`, {
        method: 'PUT',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ compatibility }),
      });
    await setGlobal('FULL');
    onTestFinished(async () => {
      await setGlobal('NONE');
    });
    await register('exempt', '"int"');
    expect(await client.compatibility('exempt')).toBe('FULL');
    await client.setCompatibility('exempt', 'NONE');
    expect(await client.compatibility('exempt')).toBe('NONE');
  });
});

describe('1,400 subjects', () => {
  const names = Array.from({ length: 1400 }, (_, n) => `many-${String(n).padStart(4, '0')}-value`);
  beforeAll(() => pLimit(2).map(names, (subject) => register(subject, avroRecord('Many'))));

  async function watch(fault?: Fault) {
    const proxy = Object.assign(await startHttpProxy(registry.url), { fault });
    const heddle = await startHeddle({
      settings: { HEDDLE_REGISTRY_URL: proxy.url },
    });
    onTestFinished(() => heddle.stop().then(() => proxy.close()));
    return { proxy, heddle };
  }

  it('are all known, and then read only a slice at a time', async () => {
    const { proxy, heddle } = await watch();
    const read = () =>
      heddle.db.collection('subjects').countDocuments({ subject: /^many-/, latest: { $ne: null } });
    await expect.poll(read).toBe(1400);
    expect((await heddle.api.call('subjects.list', { query: { q: 'many-', type: 'AVRO' } })).total).toBe(
      1400,
    );
    expect(proxy.requests.filter(({ method }) => method !== 'GET')).toEqual([]);

    proxy.requests.length = 0;
    const sweeps = () => proxy.requests.filter(({ path }) => path.includes('offset=0')).length;
    await expect.poll(sweeps).toBeGreaterThan(5);
    expect(proxy.requests.length / sweeps()).toBeLessThan(50);
    expect(await heddle.metrics()).toMatch(/^heddle_registry_subjects\{system="default"\} 14\d\d$/m);
  });

  it("still give a topic its schema when the list is cut at 1,000 and cannot be paged, as Apicurio 2's is", async () => {
    const topic = await topics.newTopic([], { topic: 'many-1399' });
    const { heddle } = await watch(({ path }) =>
      path.includes('/subjects?') ? { status: 200, body: names.slice(0, 1000) } : undefined,
    );
    await expect
      .poll(() => heddle.api.call('topics.get', { params: { topic } }))
      .toMatchObject({ schemaName: names[1399] });
    expect(heddle.logs.filter((line) => line.includes('max-subjects'))).toHaveLength(1);
  });
});
