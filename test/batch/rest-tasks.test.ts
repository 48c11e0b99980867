import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { TaskSource } from '../../src/contract/batch/ends/index.ts';
import type { RestConfig } from '../../src/contract/batch/ends/rest.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { folderSystem, runAgain, runTask } from './fixtures.ts';
import { useApis } from './rest-server.ts';

const heddle = useHeddle({ kafka: false });
const serve = useApis();

async function declare({ origin }: { origin: string }, config: Partial<RestConfig> = {}) {
  const body = { name: unique('api'), type: 'rest', config: { url: `${origin}/v1`, ...config } } as const;
  return (await heddle.api.call('systems.create', { body })).name;
}

describe.concurrent('tasks', () => {
  it('loads pages by watermark, with every digit', async () => {
    const rows = ['{"id":1,"amount":1884518522.1684267241}', '{"id":2,"amount":0.1000000000}'];
    const api = await serve(({ query }) => ({
      body: `{"data":[${rows.slice(Number(query.get('after')))[Number(query.get('offset'))] ?? ''}]}`,
    }));
    const [system, lake] = [await declare(api), await folderSystem(heddle)];
    const { name, run } = await runTask(heddle, {
      source: { system, url: 'items?after={watermark}', recordsPath: 'data', paging: { by: 'offset' } },
      target: { system: lake.name, fileName: 'items.csv' },
      incremental: { by: 'watermark', column: 'id' },
    });
    expect(run).toMatchObject({ status: 'SUCCEEDED', rows: 2 });
    expect(Object.keys(run.sourceList)).toEqual([`${api.origin}/v1/items`]);
    expect(await readFile(join(lake.root, 'items.csv'), 'utf8')).toBe(
      'id,amount\n1,1884518522.1684267241\n2,0.1000000000\n',
    );
    expect(api.requests[0]!.path).toBe('/v1/items?offset=0');

    expect((await runAgain(heddle, name)).run).toMatchObject({ status: 'SUCCEEDED', rows: 0 });
    rows.push('{"id":3,"amount":3}');
    expect((await runAgain(heddle, name)).run).toMatchObject({ status: 'SUCCEEDED', rows: 1 });
    expect(api.requests.at(-1)!.path).toBe('/v1/items?after=2&offset=1');
  });

  it('shows no secret that the API echoes, and writes nothing', async () => {
    const provider = await serve(() => ({ body: { access_token: 'the-granted-value' } }));
    const api = await serve(({ path, headers }) => ({
      status: 403,
      body: `No: ${path} ${headers.authorization!.slice(7)}`,
    }));
    const system = await declare(api, {
      apiKey: { name: 'k', value: 'the-given-value', in: 'query' },
      oauth: { tokenUrl: provider.origin, clientId: 'etl', clientSecret: 'the-client-value' },
    });
    const lake = await folderSystem(heddle);
    const { run } = await runTask(heddle, {
      source: { system, url: 'items' },
      target: { system: lake.name, fileName: 'a.json' },
    });
    expect(run).toMatchObject({ status: 'FAILED', error: expect.stringContaining('answered 403') });
    const params = { name: system };
    const shown = [
      run,
      await heddle.api.call('systems.get', { params }),
      await heddle.api.call('systems.test', { params }),
      heddle.logs,
    ];
    expect(JSON.stringify(shown)).not.toMatch(/the-\w+-value/);
    expect((await readdir(lake.root)).filter((name) => name !== '.heddle')).toEqual([]);
  });

  it('gives up on redirects in a circle', async () => {
    const name = await declare(await serve(() => ({ status: 308, headers: { location: 'items' } })));
    const { checks } = await heddle.api.call('systems.test', { params: { name } });
    expect(checks[0]!.detail).toContain('redirects more than 5 times');
  });

  it('tests the connection', async () => {
    const api = await serve(({ path, headers }) => ({
      status: path !== '/v1/me' ? 404 : headers.authorization ? 200 : 401,
    }));
    const test = async (config: Partial<RestConfig>) =>
      (await heddle.api.call('systems.test', { params: { name: await declare(api, config) } })).checks[0];
    expect(await test({})).toMatchObject({ passed: true, detail: expect.stringContaining('Give testUrl') });
    expect(await test({ testUrl: 'me', token: 'abc' })).toMatchObject({ passed: true });
    expect(await test({ testUrl: 'me' })).toMatchObject({
      passed: false,
      hint: "Check the system's credentials.",
    });
  });

  it('refuses a task that cannot work when it is saved', async () => {
    const api = await serve(() => ({ body: [] }));
    const [system, lake] = [await declare(api), await folderSystem(heddle)];
    const cases: [Omit<TaskSource, 'system'>, string][] = [
      [{ url: `${api.origin}/x` }, '/source/url'],
      [{ url: 'a/%2e%2e/%2e%2e/x' }, '/source/url'],
      [{ headers: { Host: 'x' } }, '/source/headers/Host'],
      [{ headers: { a: 'x\r\nb: y' } }, '/source/headers/a'],
      [{ method: 'POST', body: 'a=1' }, '/source/body'],
      [{ format: 'csv', paging: { by: 'page' } }, '/source/paging/by'],
      [{ paging: { by: 'page', in: 'body' } }, '/source/paging/in'],
    ];
    for (const [source, path] of cases) {
      const saving = runTask(heddle, {
        source: { system, url: 'items', ...source },
        target: { system: lake.name, fileName: 'a.json' },
      });
      expect((await refusal(saving)).errors).toMatchObject([{ path }]);
    }
    expect(api.requests).toEqual([]);
  });
});
