import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { roles, type GrantSpec } from '../../src/contract/access.ts';
import { allows, allowsSomewhere, granted, holdersOf, rightsOf } from '../../src/contract/rights.ts';
import { connectorUses, literalStart } from '../../src/features/access/reach/connectors.ts';
import { Manifests } from '../../src/features/connect/index.ts';
import { asText } from '../../src/features/jobs/index.ts';
import { packagePath } from '../../src/platform/package-files.ts';
import { Validator } from '../../src/platform/validation.ts';

const runs = { seed: 10, numRuns: 500 };
const NAMESPACES = ['sales', 'sales.eu', 'sales.eu.web', 'salesforce', 'hr'];
const [USERS, GROUPS] = [
  ['u1', 'u2', 'same'],
  ['g1', 'g2', 'same'],
];

const grant: fc.Arbitrary<GrantSpec> = fc.record({
  name: fc.constant('grant'),
  role: fc.constantFrom(...roles),
  records: fc.boolean(),
  namespaces: fc.subarray(['*', ...NAMESPACES], { minLength: 1, maxLength: 2 }),
  users: fc.subarray(USERS),
  groups: fc.subarray(GROUPS),
});
const grants = fc.array(grant, { maxLength: 5 });
const who = fc.record({ name: fc.constantFrom(...USERS), groups: fc.subarray(GROUPS) });
const permission = fc.constantFrom(...granted);
const namespace = fc.constantFrom(null, '', '*', ...NAMESPACES);

const GIVES = {
  viewer: ['view'],
  operator: ['view', 'operate'],
  editor: ['view', 'operate', 'edit'],
  admin: ['view', 'operate', 'edit', 'admin', 'records'],
};

describe('the decision', () => {
  it('allows exactly what one grant alone gives the user, in that namespace or one above it', () => {
    fc.assert(
      fc.property(grants, who, permission, namespace, (all, user, wanted, where) => {
        const parts = where?.split('.') ?? [];
        const above = ['*', ...parts.map((_, index) => parts.slice(0, index + 1).join('.'))];
        const expected = all.some(
          (one) =>
            (one.users!.includes(user.name) || one.groups!.some((group) => user.groups.includes(group))) &&
            one.namespaces.some((scope) => above.includes(scope)) &&
            (GIVES[one.role].includes(wanted) || (wanted === 'records' && one.records)),
        );
        const rights = rightsOf(all, user);
        expect(allows(rights, wanted, where)).toBe(expected);
        if (expected) expect(allowsSomewhere(rights, wanted)).toBe(true);
      }),
      runs,
    );
  });

  it('does not depend on the order of the grants', () => {
    fc.assert(
      fc.property(grants, who, (all, user) => {
        expect(rightsOf(all.toReversed(), user)).toEqual(rightsOf(all, user));
      }),
      runs,
    );
  });

  it('shows on a topic just what is enforced', () => {
    fc.assert(
      fc.property(grants, who, permission, namespace, (all, user, wanted, where) => {
        const shown = holdersOf(all, where)
          .filter(({ type, name }) => (type === 'user' ? name === user.name : user.groups.includes(name)))
          .some(({ role, records }) => (wanted === 'records' ? records : GIVES[role].includes(wanted)));
        expect(shown).toBe(allows(rightsOf(all, user), wanted, where));
      }),
      runs,
    );
  });
});

describe('what a connector reaches', () => {
  const manifests = new Manifests(packagePath('connectors'), new Validator());
  const SINK = 'io.debezium.connector.jdbc.JdbcSinkConnector';
  const SOURCE = 'io.debezium.connector.postgresql.PostgresConnector';
  const usesOf = (name: string, changes: object = {}) => {
    const manifest = manifests.find(name)!;
    return connectorUses(asText({ ...manifest.example, ...changes }), manifest, { system: 'default' });
  };
  const isTold = (name: string, changes?: object) =>
    usesOf(name, changes).every(({ type }) => type !== 'unknown');
  const through = (type: string, more?: object) => ({ transforms: 'a', 'transforms.a.type': type, ...more });
  const ROUTER = 'org.apache.kafka.connect.transforms.RegexRouter';

  it('is told for the examples of the database connectors', () => {
    expect(usesOf(SOURCE)).toMatchObject([
      {
        permission: 'records',
        address: { type: 'postgres', host: 'localhost', port: 5432, database: 'shop' },
      },
      { permission: 'edit', type: 'topics-from', name: 'shop.' },
    ]);
    expect(usesOf(SINK, through(ROUTER))).toMatchObject([
      { permission: 'edit', address: { database: 'warehouse' } },
      { permission: 'records', type: 'topic', name: 'shop.public.customers' },
    ]);
    for (const name of [
      'MySqlConnector',
      'io.confluent.connect.jdbc.JdbcSinkConnector',
      'JdbcSourceConnector',
    ])
      expect(isTold(name), name).toBe(true);
    expect(isTold(SOURCE, through('org.apache.kafka.connect.transforms.MaskField$Value'))).toBe(true);
  });

  it.each([
    ['a file on the worker', 'FileStreamSource', {}],
    ['a mirror', 'MirrorSourceConnector', {}],
    ['a config provider', SINK, { 'connection.password': '${file:secrets.properties:password}' }],
    ['alternatives in a pattern', SINK, { 'topics.regex': 'sales\\..*|hr\\..*' }],
    ['a dot that stands for anything', SINK, { 'topics.regex': 'sales..*' }],
    ["another job's group", SINK, { 'consumer.override.group.id': 'connect-other' }],
    ['a second host', SINK, { 'connection.url': 'jdbc:postgresql://localhost,other/warehouse' }],
    ['a host as a parameter', SINK, { 'connection.url': 'jdbc:postgresql://localhost/warehouse?host=other' }],
    ['a parameter in the database name', SOURCE, { 'database.dbname': 'shop?host=other' }],
    ['a key passed on to the driver', SOURCE, { 'driver.socketFactory': 'a.Class' }],
    ['a signal topic', SOURCE, { 'signal.kafka.topic': 'hr.people' }],
    ['a router in a source', SOURCE, through(ROUTER)],
    [
      'routing by a field',
      SOURCE,
      through('io.debezium.transforms.ExtractNewRecordState', { 'transforms.a.route.by.field': 'to' }),
    ],
    ['no prefix', SOURCE, { 'topic.prefix': ' ' }],
  ])('cannot be told with %s', (_, name, changes) => {
    expect(isTold(name, changes)).toBe(false);
  });

  it('takes a start from a pattern only if every match has it', () => {
    const pattern = fc.string({
      unit: fc.constantFrom('a', 'b', '\\.', '.', '.*', '.+', '|', '?', '*', '^'),
      maxLength: 5,
    });
    const topics = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '.'), maxLength: 5 }), {
      minLength: 20,
      maxLength: 20,
    });
    let told = 0;
    fc.assert(
      fc.property(pattern, topics, (text, names) => {
        const start = literalStart(`${text}.*`);
        if (start === undefined) return;
        told++;
        for (const name of names)
          expect(new RegExp(`^(?:${text}.*)$`).test(name)).toBe(name.startsWith(start));
      }),
      runs,
    );
    expect(told).toBeGreaterThan(10);
  });
});
