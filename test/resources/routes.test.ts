import { describe, expect, it } from 'vitest';
import { MASK } from '../../src/contract/fields.ts';
import type { SystemSpec } from '../../src/contract/systems.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';

const heddle = useHeddle({ kafka: false });
const PASSWORD = 'correct-horse-battery';

function system(name = unique('system'), password = PASSWORD): SystemSpec {
  const sasl = { mechanism: 'PLAIN', username: 'app', password } as const;
  return { name, type: 'kafka', config: { brokers: ['127.0.0.1:1'], sasl } };
}

async function create(body = system()) {
  const { data, etag } = await heddle.api.exchange('systems.create', { body });
  return { read: data, etag, params: { name: body.name } };
}

describe('a resource collection', () => {
  it('creates once, and refuses the name after that', async () => {
    const body = system();
    const results = await Promise.allSettled(
      [1, 2, 3].map(() => heddle.api.exchange('systems.create', { body })),
    );
    const statuses = results.map((result) =>
      result.status === 'fulfilled' ? result.value.status : result.reason.problem.status,
    );
    expect(statuses.sort((a, b) => a - b)).toEqual([201, 409, 409]);
  });

  it('takes back what it returned without making a revision', async () => {
    const { read, params, etag } = await create();
    expect(await heddle.api.exchange('systems.put', { params, body: read })).toEqual({
      data: read,
      etag,
      status: 200,
    });
  });

  it('refuses unknown fields by their path, and stores nothing', async () => {
    const body = { ...system(), config: { brokers: ['kafka://a'], broker: 'a' } };
    const problem = await refusal(heddle.api.call('systems.create', { body }));
    expect(problem.status).toBe(422);
    expect(problem.errors?.map(({ path }) => path)).toEqual(['/config/broker', '/config/brokers/0']);
    expect((await refusal(heddle.api.call('systems.get', { params: { name: body.name } }))).status).toBe(404);
  });

  it('refuses a write or a deletion with a stale ETag', async () => {
    const { read, params, etag: ifMatch } = await create();
    await heddle.api.call('systems.put', { params, body: { ...read, description: 'first' }, ifMatch });
    const late = heddle.api.call('systems.put', {
      params,
      body: { ...read, description: 'second' },
      ifMatch,
    });
    expect((await refusal(late)).status).toBe(412);
    expect((await refusal(heddle.api.call('systems.delete', { params, ifMatch }))).status).toBe(412);
    expect((await heddle.api.call('systems.get', { params })).description).toBe('first');
  });

  it('keeps every one of several writes at once as a revision', async () => {
    const { read, params } = await create();
    const descriptions = ['a', 'b', 'c', 'd'];
    await Promise.all(
      descriptions.map((description) =>
        heddle.api.call('systems.put', { params, body: { ...read, description } }),
      ),
    );
    const { items } = await heddle.api.call('systems.revisions', { params });
    expect(items.map(({ revision }) => revision)).toEqual([5, 4, 3, 2, 1]);
    expect(new Set(items.slice(0, 4).map(({ spec }) => spec.description))).toEqual(new Set(descriptions));
  });

  it('changes nothing in a dry run', async () => {
    const { read, params } = await create();
    const query = { dryRun: true };
    expect(
      await heddle.api.call('systems.put', { params, query, body: { ...read, description: 'x' } }),
    ).toMatchObject({ revision: 2 });
    await heddle.api.call('systems.delete', { params, query });
    expect(await heddle.api.call('systems.get', { params })).toEqual(read);
  });

  it('searches, selects by label, sorts and pages', async () => {
    const tag = unique('tag');
    for (const number of [10, 9, 2])
      await create({ ...system(`${tag}-${number}`), labels: { even: String(number % 2 === 0) } });
    const names = async (query: object) =>
      (await heddle.api.call('systems.list', { query: { q: tag.toUpperCase(), ...query } })).items.map(
        ({ name }) => name.slice(tag.length),
      );
    expect(await names({})).toEqual(['-2', '-9', '-10']);
    expect(await names({ sort: '-name', limit: 1, offset: 1 })).toEqual(['-9']);
    expect(await names({ label: 'even=true' })).toEqual(['-2', '-10']);
    expect((await refusal(names({ limit: 1001 }))).status).toBe(400);
  });

  it.each(['a b', 'a#b?c', '订单', 'a/b', '100%'])('addresses the name %s', async (name) => {
    const { params } = await create(system(name));
    expect((await heddle.api.call('systems.get', { params })).name).toBe(name);
    await heddle.api.call('systems.delete', { params });
  });
});

describe('a secret', () => {
  it('is in no answer, log line or stored document', async () => {
    const { read, params } = await create();
    await heddle.api.call('systems.put', { params, body: system(params.name, `${PASSWORD}-2`) });
    const everything = JSON.stringify([
      read,
      await heddle.api.call('systems.list'),
      await heddle.api.call('systems.revisions', { params }),
      await heddle.api.call('systems.test', { params }),
      await heddle.api.call('resources.export'),
      await Promise.all((await heddle.db.collections()).map((collection) => collection.find().toArray())),
      heddle.logs,
    ]);
    expect(everything).toContain(params.name);
    expect(everything).not.toContain(PASSWORD);
    expect(await heddle.api.call('systems.diff', { params, query: { from: 1, to: 2 } })).toEqual({
      changes: [{ op: 'replace', path: '/config/sasl/password', from: MASK, to: MASK }],
    });
  });

  it('is kept by its mask, and comes back with a rollback', async () => {
    const { read, params } = await create();
    await heddle.api.call('systems.put', { params, body: { ...read, description: 'edited' } });
    await heddle.api.call('systems.put', { params, body: system(params.name, 'another') });
    await heddle.api.call('systems.rollback', { params, body: { revision: 2 } });
    expect(await heddle.api.call('systems.diff', { params, query: { from: 1, to: 4 } })).toEqual({
      changes: [{ op: 'add', path: '/description', to: 'edited' }],
    });
  });

  it('must be given again for another host, or when none is stored', async () => {
    const { read, params } = await create();
    const moved = { ...read, config: { ...read.config, brokers: ['127.0.0.1:2'] } };
    const requests = [
      () => heddle.api.call('systems.put', { params, body: moved }),
      () => heddle.api.call('systems.create', { body: system(undefined, MASK) }),
    ];
    for (const request of requests) {
      expect(await refusal(request())).toMatchObject({
        status: 422,
        errors: [{ path: '/config/sasl/password' }],
      });
    }
  });
});
