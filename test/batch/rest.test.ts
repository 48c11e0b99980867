import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import type { TaskSource } from '../../src/contract/batch/ends/index.ts';
import type { Paging, RestConfig } from '../../src/contract/batch/ends/rest.ts';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import type { Bounds, FileSource } from '../../src/features/loads/index.ts';
import { restDriver } from '../../src/features/rest/index.ts';
import { failureOf, openingOf, useFolder } from './end-fixtures.ts';
import { useApis, type Responder } from './rest-server.ts';

const dir = useFolder();
const startApi = useApis();

type Source = Omit<TaskSource, 'system'>;
const ROWS = [1, 2, 3, 4, 5].map((id) => ({ id }));
const fine: Responder = () => ({ body: ROWS });

async function serve(respond: Responder) {
  const api = await startApi(respond);
  /** Reads through the driver alone, which spares each case a DuckDB. */
  const open = (source: Source = {}, config: Partial<RestConfig> = {}, bounds?: Bounds) => {
    const system = { name: 'api', type: 'rest', config: { url: `${api.origin}/v1`, ...config } } as const;
    const task = { incremental: bounds && { by: 'watermark' } } as TaskSpec;
    const opening = openingOf<'rest'>(system, { task, logicalTime: new Date('2026-01-02T03:04:05Z') }, dir);
    const end = { system: 'api', format: 'json', url: 'items', ...source } as const;
    const reading = (restDriver.source(end, opening) as FileSource).read(bounds);
    return {
      ...opening,
      pages: reading.then(({ files }) => Promise.all(files.map(({ path }) => readFile(path, 'utf8')))),
    };
  };
  return { ...api, open, read: (...input: Parameters<typeof open>) => open(...input).pages };
}

describe.concurrent('requests', () => {
  it("appends to the system's path and query, and sends a GET without its body", async () => {
    const api = await serve(fine);
    await api.read(
      { url: '/facts?$top=5&q=a%20b', body: 'ignored', headers: { 'X-Tenant': 'eu' } },
      { url: `${api.origin}/v1/?version=2` },
    );
    expect(api.requests).toMatchObject([
      { method: 'GET', path: '/v1/facts?version=2&$top=5&q=a%20b', body: '', headers: { 'x-tenant': 'eu' } },
    ]);
  });

  it('keeps a page byte for byte, also when it comes compressed', async () => {
    const page = ' [{"amount": 1884518522.1684267241, "zip": "00501"}]\n';
    const api = await serve(() => ({ headers: { 'content-encoding': 'gzip' }, body: gzipSync(page) }));
    expect(await api.read()).toEqual([page]);
  });

  it('fills the bounds into the URL and the body', async () => {
    const api = await serve(fine);
    const source = {
      url: 'items/{logicalTime}?from={windowFrom}&to={windowBefore}',
      method: 'POST',
      body: '{"since": "{watermark}", "exact": 1.10}',
    } as const;
    const before = '2026-01-01T00:00:00.0000000Z';
    const from = { value: '2017-01-01 00:00:00.00001+00', inclusive: true };
    await api.read(source, {}, { type: 'timestamp', from, before, nulls: false });
    expect(api.requests[0]).toMatchObject({
      path: `/v1/items/2026-01-02T03%3A04%3A05.000Z?from=2017-01-01T00%3A00%3A00.00001Z&to=${encodeURIComponent(before)}`,
      body: '{"since": "2017-01-01T00:00:00.00001Z", "exact": 1.10}',
      headers: { 'content-type': 'application/json' },
    });

    const firstRun = { type: 'timestamp', before, nulls: true } as const;
    expect(await failureOf(api.read(source, {}, firstRun))).toMatchObject({
      code: 'invalid',
      hint: expect.stringContaining('startFrom'),
    });
    await api.read({ ...source, startFrom: '2020-01-01' }, {}, firstRun);
    expect(api.requests[1]!.body).toContain('"since": "2020-01-01"');
  });

  it('refuses a watermark that would climb out of the path', async () => {
    const api = await serve(fine);
    const bounds = { type: 'text', from: { value: '../admin', inclusive: true }, nulls: false } as const;
    expect((await failureOf(api.read({ url: '{watermark}' }, {}, bounds))).code).toBe('invalid');
    expect(api.requests).toEqual([]);
  });

  it.each<[string, Partial<RestConfig>, object]>([
    [
      'a password',
      { username: 'etl', password: 'pass:word' },
      { headers: { authorization: `Basic ${btoa('etl:pass:word')}` } },
    ],
    ['a token', { token: 'abc' }, { headers: { authorization: 'Bearer abc' } }],
    [
      'a key in a header',
      { apiKey: { name: 'X-API-Key', value: 'abc' } },
      { headers: { 'x-api-key': 'abc' } },
    ],
    [
      'a key in the query',
      { apiKey: { name: 'key', value: 'a&c', in: 'query' } },
      { path: '/v1/moved?key=a%26c' },
    ],
  ])('signs in with %s, also after a redirect', async (_, config, expected) => {
    const api = await serve(({ index }) =>
      index === 0 ? { status: 302, headers: { location: 'moved' } } : { body: [] },
    );
    await api.read({}, config);
    expect(api.requests[1]).toMatchObject(expected);
  });

  it('gets one OAuth token for all pages, and another when the API refuses it', async () => {
    const provider = await serve(({ index }) => ({ body: { access_token: `token-${index}` } }));
    const api = await serve(({ index, query, headers }) =>
      index >= 2 && headers.authorization === 'Bearer token-0'
        ? { status: 401 }
        : { body: ROWS.slice(Number(query.get('offset'))).slice(0, 2) },
    );
    const oauth = { tokenUrl: provider.origin, clientId: 'etl', clientSecret: 's', scope: 'read' };
    expect(await api.read({ paging: { by: 'offset' } }, { oauth })).toHaveLength(3);
    const grant = {
      body: 'grant_type=client_credentials&scope=read',
      headers: { authorization: `Basic ${btoa('etl:s')}` },
    };
    expect(provider.requests).toMatchObject([grant, grant]);
  });

  it('follows neither a redirect nor a next link to another origin', async () => {
    const other = await serve(fine);
    const replies = [
      [{ status: 307, headers: { location: other.origin } }, undefined],
      [{ headers: { link: `<${other.origin.replace('http:', '')}/x>; rel=next` }, body: [] }, { by: 'link' }],
      [{ body: { next: other.origin } }, { by: 'next-url', nextPath: 'next' }],
    ] as const;
    for (const [reply, paging] of replies) {
      const failure = await failureOf((await serve(() => reply)).read({ paging }, { token: 'abc' }));
      expect(failure).toMatchObject({
        code: 'invalid',
        message: expect.stringContaining(`leads to ${other.origin}`),
      });
    }
    expect(other.requests).toEqual([]);
  });
});

describe.concurrent('paging', () => {
  const from = (start: number) => ROWS.slice(start, start + 2);
  const at = (query: URLSearchParams, name: string) => Number(query.get(name) ?? 0);

  it.each<[string, Paging, Responder, number]>([
    ['number', { by: 'page' }, ({ query }) => ({ body: { data: from((at(query, 'page') - 1) * 2) } }), 4],
    [
      'offset',
      { by: 'offset', parameter: '$skip' },
      ({ query }) => ({ body: { data: from(at(query, '$skip')) } }),
      4,
    ],
    [
      'number, until a page says that none follows',
      { by: 'page', start: 0, morePath: 'more' },
      ({ query }) => ({ body: { data: from(at(query, 'page') * 2), more: at(query, 'page') < 2 } }),
      3,
    ],
    [
      'cursor',
      { by: 'cursor', cursorPath: 'meta.next' },
      ({ query, index }) => ({
        body: { data: from(at(query, 'cursor')), meta: { next: index < 2 ? `${index * 2 + 2}` : null } },
      }),
      3,
    ],
    [
      "the last record's id",
      { by: 'cursor', parameter: 'after', cursorPath: 'data.-1.id' },
      ({ query }) => ({ body: { data: from(at(query, 'after')) } }),
      4,
    ],
    [
      'a URL in the body',
      { by: 'next-url', nextPath: '@odata.nextLink' },
      ({ query, index }) => ({
        body: {
          data: from(at(query, 'at')),
          '@odata.nextLink': index < 2 ? `?at=${index * 2 + 2}` : undefined,
        },
      }),
      3,
    ],
    [
      'the Link header',
      { by: 'link' },
      ({ query, index, headers }) => ({
        headers: {
          link: `<http://${headers.host}/v1/items?at=${index * 2 + 2}>; rel="${index < 2 ? 'next' : 'last'}"`,
        },
        body: { data: from(at(query, 'at')) },
      }),
      3,
    ],
  ])('reads every record by %s', async (_, paging, respond, requests) => {
    const api = await serve(respond);
    const pages = await api.read({ url: 'items?limit=100', recordsPath: 'data', paging });
    expect(pages.flatMap((page) => (JSON.parse(page) as { data: unknown[] }).data)).toEqual(ROWS);
    expect(api.requests).toHaveLength(requests);
  });

  it("sends a cursor back in a POST's body with all its digits", async () => {
    const api = await serve(({ index }) => ({
      body: index === 0 ? '{"next": 9007199254740993}' : '{"next": null}',
    }));
    const paging = { by: 'cursor', cursorPath: 'next', parameter: 'page.after', in: 'body' } as const;
    await api.read({ method: 'POST', body: '{"min":0.10}', paging });
    expect(api.requests[1]!.body.replaceAll(/\s/g, '')).toBe(
      '{"min":0.10,"page":{"after":9007199254740993}}',
    );
  });

  it.each<[string, Paging, Responder, string]>([
    ['ignores the parameter', { by: 'page' }, fine, 'Page 2 has the same records as page 1'],
    [
      'leads in a circle',
      { by: 'cursor', cursorPath: 'next' },
      ({ index }) => ({ body: { next: 'ab'[index % 2] } }),
      'Page 3 leads back',
    ],
    [
      'has too many pages',
      { by: 'page', maxPages: 3 },
      ({ index }) => ({ body: [{ index }] }),
      'needs more than 3 pages',
    ],
    [
      'sends an error as a page',
      { by: 'page' },
      ({ index }) => ({ body: index ? { error: 'busy' } : ROWS }),
      'Page 2 has no list',
    ],
    ['sends HTML', { by: 'page' }, () => ({ body: '<html>' }), 'Page 1 is not JSON'],
  ])('fails when the API %s', async (_, paging, respond, message) => {
    expect((await failureOf((await serve(respond)).read({ paging }))).message).toContain(message);
  });

  it('warns of a cursor path that the first page lacks', async () => {
    const { pages, logs } = (await serve(() => ({ body: { next: 'a' } }))).open({
      paging: { by: 'cursor', cursorPath: 'nxt' },
    });
    expect(await pages).toHaveLength(1);
    expect(logs[0]).toMatch(/^warn: The first page has no nxt/);
  });
});

describe.concurrent('retries', () => {
  it.each([
    ['seconds', 429, { 'retry-after': '1' }],
    [
      "a date on the server's own clock",
      503,
      { date: 'Mon, 01 Jan 2001 00:00:00 GMT', 'retry-after': 'Mon, 01 Jan 2001 00:00:01 GMT' },
    ],
  ])('waits for a Retry-After in %s', async (_, status, headers) => {
    const { read, requests } = await serve(({ index }) =>
      index === 0 ? { status, headers } : { body: ROWS },
    );
    expect(await read()).toEqual([JSON.stringify(ROWS)]);
    expect(requests[1]!.time - requests[0]!.time).toBeGreaterThanOrEqual(990);
  });

  it.each<[string, Responder]>([
    ['a connection that is cut at once', (_, response) => void response.destroy()],
    [
      'one that is cut within the answer',
      (_, response) => void response.write(`[${'1,'.repeat(999)}`, () => response.destroy()),
    ],
    ['an answer that never starts', () => {}],
    ['an answer that stalls', (_, response) => void response.write('[')],
  ])('asks again after %s', async (_, fault) => {
    const api = await serve((request, response) => (request.index === 0 ? fault : fine)(request, response));
    expect(await api.read({ requestTimeoutSeconds: 1 })).toEqual([JSON.stringify(ROWS)]);
  });

  it.each([
    [500, '0', 'unavailable', 3],
    [429, '86400', 'too_many_requests', 1],
    [400, '0', 'invalid', 1],
  ])('gives up on %i with Retry-After %s', async (status, after, code, requests) => {
    const api = await serve(() => ({ status, headers: { 'retry-after': after }, body: 'Try\nlater' }));
    const message = `GET ${api.origin}/v1/items answered ${status}: Try later`;
    expect(await failureOf(api.read({ retries: 2 }))).toMatchObject({ code, message });
    expect(api.requests).toHaveLength(requests);
  });

  it('stops waiting when it is canceled', async () => {
    const { pages, logs, cancel } = (
      await serve(() => ({ status: 429, headers: { 'retry-after': '600' } }))
    ).open();
    await vi.waitUntil(() => logs.length > 0);
    cancel.abort();
    await expect(pages).rejects.toThrow(/abort/i);
  });
});
