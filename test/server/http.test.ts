import { request } from 'node:http';
import { describe, expect, it } from 'vitest';
import { HeddleClient } from '../../src/client/index.ts';
import { fillPath, type Operation } from '../../src/contract/operation.ts';
import { operations } from '../../src/contract/operations.ts';
import { startServer } from '../../src/server/index.ts';
import { heddleSettings, refusal, useHeddle } from '../support/heddle.ts';

/** `fetch` will not send a Host header of the caller's choosing. */
function statusWith(url: string, headers: Record<string, string>) {
  return new Promise((resolve, reject) => {
    request(url, { headers }, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end();
  });
}

describe('without a token', () => {
  const heddle = useHeddle({ kafka: false });
  const post = async (body: string, path = '/systems') =>
    (await fetch(`${heddle.url}/api/v1${path}`, { method: 'POST', body })).json();

  it('serves only its own origin and loopback host names', async () => {
    const { host, port } = new URL(heddle.url);
    const status = (headers: Record<string, string>) => statusWith(`${heddle.url}/api/v1/jobs`, headers);
    expect(await status({ origin: `http://${host}` })).toBe(200);
    expect(await status({ host: `localhost:${port}` })).toBe(200);
    for (const origin of ['https://example.invalid', 'http://127.0.0.1:1', 'null'])
      expect(await status({ origin })).toBe(403);
    for (const name of ['example.invalid', '127.0.0.1.example.invalid'])
      expect(await status({ host: `${name}:${port}` })).toBe(403);
  });

  it('refuses to listen beyond loopback', async () => {
    const settings = heddleSettings({ settings: { HEDDLE_HOST: 'heddle.invalid' } });
    await expect(startServer(settings)).rejects.toThrow('HEDDLE_ADMIN_TOKEN is required');
    await expect(
      startServer({ ...settings, HEDDLE_ADMIN_TOKEN: 'x', HEDDLE_SECRET_KEY: '' }),
    ).rejects.toThrow('HEDDLE_SECRET_KEY is required');
  });

  it('answers bad requests with problem documents', async () => {
    expect(await post('{"name":')).toMatchObject({
      status: 400,
      code: 'bad_request',
      detail: expect.stringContaining('not JSON'),
    });
    expect(await post('{"name":"a","name":"b"}')).toMatchObject({
      status: 400,
      detail: expect.stringContaining('name'),
    });
    for (const depth of [40, 500_000])
      expect(await post('['.repeat(depth) + ']'.repeat(depth))).toMatchObject({
        status: 400,
        detail: expect.stringContaining('nested'),
      });
    expect(await post(`"${'x'.repeat(6e6)}"`)).toMatchObject({ status: 413 });
    expect(await post('[]')).toMatchObject({ status: 422 });
    expect(await post('{}', '/history')).toMatchObject({ status: 405 });
    expect(await post('{}', '/nowhere')).toMatchObject({ status: 404 });
    expect(await post('', '/jobs/%E0%A4/pause')).toMatchObject({ status: 400 });
    expect(await post('{}', '/systems?dry_run=true')).toMatchObject({
      status: 400,
      errors: [{ path: '/dry_run' }],
    });
  });

  it('reads a body with a byte-order mark and CRLF', async () => {
    expect(
      await post('\uFEFF{\r\n"name":"bom","type":"kafka",\r\n"config":{"brokers":["127.0.0.1:1"]}}\r\n'),
    ).toMatchObject({ name: 'bom' });
  });
});

describe('with a token', () => {
  const heddle = useHeddle({ kafka: false, settings: { HEDDLE_ADMIN_TOKEN: 'the-token' } });

  it('asks for it on exactly the operations that OpenAPI does not mark as open', async () => {
    const { paths } = (await (await fetch(`${heddle.url}/api/v1/openapi.json`)).json()) as {
      paths: Record<string, Record<string, { security?: [] }>>;
    };
    for (const { method, path } of Object.values<Operation>(operations)) {
      const { status } = await fetch(`${heddle.url}/api/v1${fillPath(path, () => 'x')}`, { method });
      expect([method, path, status]).toEqual([
        method,
        path,
        paths[path]![method.toLowerCase()]!.security ? 200 : 401,
      ]);
    }
    expect(
      (await refusal(new HeddleClient({ url: heddle.url, token: 'another' }).call('jobs.list'))).status,
    ).toBe(401);
    expect(await heddle.api.call('jobs.list')).toEqual({ items: [], total: 0 });
  });

  it('leaves the probes open, under any host name', async () => {
    for (const path of ['/healthz', '/readyz', '/metrics'])
      expect(await statusWith(heddle.url + path, { host: 'heddle.invalid' })).toBe(200);
  });
});
