import kafkajs from 'kafkajs';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import type { KafkaSystemConfig } from '../../src/contract/systems.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { startHttpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';
import { deploy, flinkAt, produce, rowsOf, sqlJob } from '../transforms/fixtures.ts';
import { KafkaFixtures, openCluster } from './fixtures.ts';
import { ODD_PASSWORD, startSecuredKafka, unsignedToken } from './secured.ts';

type Acl = [keyof typeof kafkajs.AclResourceTypes, keyof typeof kafkajs.AclOperationTypes];

// The three levels of docs/clusters.md.
const WATCH: Acl[] = [
  ['TOPIC', 'DESCRIBE'],
  ['GROUP', 'DESCRIBE'],
];
const READ: Acl[] = [...WATCH, ['CLUSTER', 'DESCRIBE'], ['TOPIC', 'DESCRIBE_CONFIGS'], ['TOPIC', 'READ']];
const OPERATE: Acl[] = [
  ...READ,
  ['TOPIC', 'CREATE'],
  ['TOPIC', 'ALTER'],
  ['TOPIC', 'ALTER_CONFIGS'],
  ['TOPIC', 'DELETE'],
  ['TOPIC', 'WRITE'],
  ['GROUP', 'READ'],
];

let broker: Awaited<ReturnType<typeof startSecuredKafka>>;
let kafka: KafkaFixtures;
const heddle = useHeddle({ kafka: false });

const withSasl = (sasl: KafkaSystemConfig['sasl']): KafkaSystemConfig => ({
  brokers: broker.listeners.SASL,
  tls: { ca: broker.ca },
  sasl,
});
const asUser = (username: string, mechanism: 'PLAIN' | 'SCRAM-SHA-256' | 'SCRAM-SHA-512' = 'SCRAM-SHA-512') =>
  withSasl({ mechanism, username, password: `secret-${username}` });

async function declare(config: KafkaSystemConfig) {
  const system = unique('system');
  await heddle.api.call('systems.create', { body: { name: system, type: 'kafka', config } });
  onTestFinished(() => heddle.api.call('systems.delete', { params: { name: system } }));
  return { system };
}

/** Goes through both client libraries. */
async function expectToWriteAndRead(config: KafkaSystemConfig) {
  const [cluster, topic] = [openCluster(config), unique('topic')];
  onTestFinished(() => cluster.close());
  await cluster.createTopic({ topic });
  await cluster.produce(topic, [{ key: null, value: Buffer.from('hello') }]);
  expect((await cluster.fetch({ topic, partition: 0, offset: 0 })).records).toMatchObject([
    { value: Buffer.from('hello') },
  ]);
}

beforeAll(async () => {
  broker = await startSecuredKafka();
  kafka = new KafkaFixtures(broker.brokers);
  const acl = Object.entries({ watcher: WATCH, reader: READ, operator: OPERATE }).flatMap(([user, acls]) =>
    acls.map(([resource, operation]) => ({
      resourceType: kafkajs.AclResourceTypes[resource],
      resourceName: resource === 'CLUSTER' ? 'kafka-cluster' : '*',
      resourcePatternType: kafkajs.ResourcePatternTypes.LITERAL,
      principal: `User:${user}`,
      host: '*',
      operation: kafkajs.AclOperationTypes[operation],
      permissionType: kafkajs.AclPermissionTypes.ALLOW,
    })),
  );
  await kafka.admin((admin) => admin.createAcls({ acl }));
  await kafka.topic({ topic: 'orders' });
  await kafka.write('orders', 5);
  await kafka.commit('billing', 'orders', [2]);
});
afterAll(async () => {
  await kafka.cluster.close();
  await broker.stop();
});

describe('signing in', () => {
  it.each(['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'] as const)('works with %s over TLS', (mechanism) =>
    expectToWriteAndRead(asUser('root', mechanism)),
  );

  it('works with a client certificate', () =>
    expectToWriteAndRead({ brokers: broker.listeners.MUTUAL, tls: { ca: broker.ca, ...broker.client } }));

  it('works with a fixed bearer token', () =>
    expectToWriteAndRead(withSasl({ mechanism: 'OAUTHBEARER', token: unsignedToken('root') })));

  it('asks a token endpoint once for many connections', async () => {
    const provider = await startHttpProxy(heddle.url);
    onTestFinished(() => provider.close());
    provider.fault = () => ({ status: 200, body: { access_token: unsignedToken('root'), expires_in: 3600 } });
    const tokenUrl = `${provider.url}/token`;
    await expectToWriteAndRead(
      withSasl({
        mechanism: 'OAUTHBEARER',
        tokenUrl,
        clientId: 'heddle',
        clientSecret: 'a:b c',
        scope: 'kafka',
      }),
    );
    expect(provider.requests).toMatchObject([
      {
        path: '/token',
        body: 'grant_type=client_credentials&scope=kafka',
        headers: { authorization: `Basic ${btoa('heddle:a%3Ab%20c')}` },
      },
    ]);
  });

  it('outlives the sessions that the broker grants', async () => {
    const cluster = openCluster(asUser('root'));
    onTestFinished(() => cluster.close());
    for (const end = Date.now() + 7000; Date.now() < end;)
      expect((await cluster.topic('orders')).name).toBe('orders');
  });

  it.each<[string, () => KafkaSystemConfig, RegExp]>([
    [
      'a wrong password',
      () => withSasl({ mechanism: 'SCRAM-SHA-512', username: 'root', password: 'secret-wrong' }),
      /invalid credentials/,
    ],
    [
      'a token that is refused',
      () => withSasl({ mechanism: 'OAUTHBEARER', token: 'secret-wrong' }),
      /invalid_token/,
    ],
    ['an unknown authority', () => ({ ...asUser('root'), tls: {} }), /certificate/],
    [
      'no client certificate',
      () => ({ brokers: broker.listeners.MUTUAL, tls: { ca: broker.ca } }),
      /certificate/,
    ],
    ['no TLS', () => ({ ...asUser('root'), tls: undefined }), /TLS/],
    ['no SASL', () => withSasl(undefined), /SASL/],
  ])('says what is wrong with %s, and shows no secret', async (_, config, reason) => {
    const { status, detail } = await refusal(
      heddle.api.call('topics.list', { query: await declare(config()) }),
    );
    expect({ status, detail }).toEqual({ status: 503, detail: expect.stringMatching(reason) });
    expect(detail + heddle.logs.join('')).not.toContain('secret-');
  });
});

describe('ACLs', () => {
  const params = { topic: 'orders' };

  it('give a user who may only describe the counts and the lag, and a reason for the rest', async () => {
    const query = await declare(asUser('watcher'));
    expect(await heddle.api.call('topics.get', { params, query })).toMatchObject({
      records: 5,
      recordsExact: false,
      recordsReason: expect.stringContaining('DescribeConfigs'),
      volume: null,
      volumeReason: expect.stringContaining('Describe on the cluster'),
      settings: null,
      dataUpdateDate: expect.any(String),
      consumers: [{ group: 'billing', lag: 3, lagSeconds: null }],
    });
    expect(await refusal(heddle.api.call('topics.create', { query, body: { topic: 'new' } }))).toMatchObject({
      status: 403,
    });
  });

  it('leave such a user an estimate of the lag in seconds, for records that Heddle saw arrive', async () => {
    const [query, topic, group] = [await declare(asUser('watcher')), await kafka.topic(), unique('group')];
    await kafka.commit(group, topic, [0]);
    const read = () => heddle.api.call('groups.get', { params: { group }, query });
    await expect.poll(read).toMatchObject({ lag: 0 });
    await kafka.write(topic, 1);
    await expect.poll(read).toMatchObject({ lag: 1, lagSeconds: expect.any(Number), lagSecondsExact: false });
  });

  it('give a user who may read every figure', async () => {
    expect(
      await heddle.api.call('topics.get', { params, query: await declare(asUser('reader')) }),
    ).toMatchObject({
      recordsExact: true,
      volumeBytes: expect.any(Number),
      settings: [],
      consumers: [{ lagSecondsExact: true }],
    });
  });

  it('let an operator make every change', async () => {
    await expectToWriteAndRead(asUser('operator'));
    const [query, topic, group] = [await declare(asUser('operator')), unique('topic'), unique('group')];
    await heddle.api.call('topics.create', { query, body: { topic } });
    const body = { partitions: 2, settings: { 'retention.ms': '100000' } };
    expect(await heddle.api.call('topics.update', { params: { topic }, query, body })).toMatchObject({
      partitions: 2,
      retentionMs: 100_000,
    });
    await kafka.commit(group, topic, [0]);
    expect(
      await heddle.api.call('groups.resetOffsets', { params: { group }, query, body: { to: 'latest' } }),
    ).toMatchObject({ applied: true });
    await heddle.api.call('topics.delete', { params: { topic }, query });
  });
});

describe('a transform', () => {
  const ways = {
    'a password that needs quoting': () =>
      withSasl({ mechanism: 'PLAIN', username: 'odd', password: ODD_PASSWORD }),
    'mutual TLS': () => ({ brokers: broker.listeners.MUTUAL, tls: { ca: broker.ca, ...broker.client } }),
  };

  it.each(Object.entries(ways))(
    'signs in with %s, to a registry with TLS too, and shows no secret',
    async (_, configOf) => {
      const proxy = await startHttpProxy(stack().registryUrl, broker.server);
      onTestFinished(() => proxy.close());
      const [system, engine] = [unique('system'), unique('engine')];
      const registry = { url: proxy.url, tls: { ca: broker.ca }, token: 'the-token-of-the-registry' };
      await heddle.api.call('systems.create', {
        body: { name: system, type: 'kafka', config: { ...configOf(), registry } },
      });
      await heddle.api.call('engines.create', {
        body: { name: engine, type: 'flink', config: { url: stack().flinkUrl, system } },
      });
      const [from, to] = [await kafka.topic(), kafka.name('out')];
      const schema = JSON.stringify({ type: 'record', name: 'R', fields: [{ name: 'id', type: 'int' }] });
      const { schemaId } = await heddle.api.call('subjects.register', {
        params: { subject: `${from}-value` },
        query: { system },
        body: { schema },
      });
      await produce(kafka.cluster, from, [Buffer.from([0, 0, 0, schemaId >> 8, schemaId & 255, 14])]);

      const job = await deploy(
        heddle.api,
        sqlJob({ sql: `SELECT * FROM ${from}`, output: { topic: to } }, { engine }),
      );
      await expect.poll(() => rowsOf(kafka.cluster, to)).toEqual([{ id: 7 }]);
      const fromFlink = proxy.requests.filter(({ headers }) =>
        String(headers['user-agent']).startsWith('Java'),
      );
      expect(fromFlink).toMatchObject([{ headers: { authorization: `Bearer ${registry.token}` } }]);
      const { jid } = (await flinkAt().jobs()).find(({ name }) => name === job.name)!;
      const pages = ['', '/config', '/jobmanager/config'].map(async (path) =>
        (await fetch(`${stack().flinkUrl}/jobs/${jid}${path}`)).text(),
      );
      const stored = await heddle.db.collection('flink_deployments').find().toArray();
      expect(JSON.stringify([job, stored, heddle.logs, await Promise.all(pages)])).not.toMatch(
        /et odd|PRIVATE KEY|token-of-the/,
      );
    },
  );
});
