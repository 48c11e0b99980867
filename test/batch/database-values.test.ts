import { chownSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { databaseDrivers } from '../../src/features/databases/index.ts';
import { runSql, startMysql, startPostgres } from '../../src/stack/index.ts';
import { makeCertificates } from '../kafka/secured.ts';
import { scratchDir } from '../support/stack.ts';
import { csvRows, load, openSource, readParts } from './database-ends.ts';
import { createDatabase, useDatabase, type TestDatabase } from './database-fixtures.ts';

const pg = useDatabase('postgres');
const my = useDatabase('mysql');

/** On servers of their own, which speak TLS and have every setting that could change a value. */
const odd = {} as Record<'postgres' | 'mysql', TestDatabase>;
const servers: { stop(): Promise<void> }[] = [];
let certificates: ReturnType<typeof makeCertificates>;

async function startOddPostgres(dir: string) {
  const server = await startPostgres({ dir });
  servers.push(server);
  const [pem, { uid, gid }] = [join(dir, 'server.pem'), statSync(dir)];
  writeFileSync(pem, certificates.server.key + certificates.server.cert, { mode: 0o600 });
  chownSync(pem, uid, gid);
  const settings = {
    ssl: 'on',
    ssl_cert_file: pem,
    ssl_key_file: pem,
    timezone: 'Asia/Kathmandu',
    datestyle: 'German',
    intervalstyle: 'sql_standard',
    extra_float_digits: -5,
    bytea_output: 'escape',
    standard_conforming_strings: 'off',
    default_transaction_isolation: 'serializable',
  };
  const changes = Object.entries(settings).map(([name, value]) => `ALTER SYSTEM SET ${name} = '${value}';`);
  await runSql(server.address, 'postgres', changes.join('\n'));
  await server.stop();
  await server.start();
  odd.postgres = await createDatabase('postgres', undefined, {
    ...server.address,
    tls: { ca: certificates.ca },
  });
}

async function startOddMysql(dir: string, pem: string) {
  const settings = {
    'ssl-cert': pem,
    'ssl-key': pem,
    'require-secure-transport': 'ON',
    'local-infile': 'OFF',
    'default-time-zone': '+05:45',
    'sql-mode': 'ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH',
    'character-set-server': 'latin1',
    'max-allowed-packet': '4M',
    autocommit: 'OFF',
  };
  const server = await startMysql({ dir, settings });
  servers.push({ stop: () => server.kill() });
  odd.mysql = await createDatabase('mysql', undefined, { ...server.address, tls: { ca: certificates.ca } });
}

beforeAll(async () => {
  const dir = scratchDir();
  certificates = makeCertificates(dir);
  await Promise.all([startOddPostgres(scratchDir()), startOddMysql(dir, join(dir, 'broker.pem'))]);
});
afterAll(async () => {
  await Promise.all(Object.values(odd).map((database) => database.drop()));
  await Promise.all(servers.map((server) => server.stop()));
});

async function copy(from: TestDatabase, source: string, to: TestDatabase, target: string) {
  await load(to, { table: target }, await openSource(from, { table: source }).read());
}

const TEXTS = [
  '00501',
  '',
  'NULL',
  '\\N',
  ' a, "b" \'c\' ',
  'a\r\nb\n\\.\nc\td\\',
  '\\.',
  "'\\N'",
  '🧵 é',
  '\\x41',
];

describe.each([
  ['usual', () => ({ postgres: pg, mysql: my })],
  ['odd', () => odd],
])('with %s settings', (_, databases) => {
  test('every type goes from PostgreSQL to MySQL and back unchanged', async () => {
    const { postgres, mysql } = databases();
    const texts = TEXTS.map(
      (text) => `convert_from(decode('${Buffer.from(text).toString('hex')}', 'hex'), 'UTF8')`,
    );
    await postgres.sql(
      `CREATE TABLE typed (yes boolean, small smallint, n int, big bigint, f real, d double precision, exact numeric(20,10),
         free numeric, day date, clock time, local timestamp, instant timestamptz, id uuid, doc json, bytes bytea,
         span interval, list int[], code varchar(20), words text)`,
      `INSERT INTO typed VALUES
         (true, -32768, 2147483647, 9223372036854775807, 1.2345678, 0.1::float8 + 0.2, 1884518522.1684267241, 1e30 + 1e-30,
          '0001-01-02', '23:59:59.999999', '2017-01-01 00:00:00.00001', '2100-03-10 02:30:00.123456-05',
          gen_random_uuid(), '{"n": 1884518522.1684267241,  "a": "é"}', decode('00ff0a5c222c', 'hex'),
          '-1 day +2 hours', '{1,NULL}', '00501', NULL),
         (false, 0, 0, 0, 0.1, 1e-300, 0, 0, NULL, NULL, NULL, NULL, NULL, 'null', '', NULL, '{}', '', NULL)`,
      `INSERT INTO typed (words) VALUES (${texts.join('), (')})`,
    );
    await copy(postgres, 'typed', mysql, 'typed');
    expect(await mysql.sql('SELECT exact, code, instant, HEX(bytes) FROM typed WHERE yes')).toEqual([
      ['1884518522.1684267241', '00501', '2100-03-10 07:30:00.123456', '00FF0A5C222C'],
    ]);
    expect((await mysql.sql('SELECT words FROM typed WHERE words IS NOT NULL')).flat()).toEqual(TEXTS);

    await postgres.sql('CREATE TABLE back (LIKE typed)');
    await copy(mysql, 'typed', postgres, 'back');
    const printed = (table: string) =>
      postgres.sql(
        'SET extra_float_digits = 1',
        `SELECT trim_scale(free), to_jsonb(t) - 'free', doc FROM ${table} t`,
      );
    expect(await printed('back')).toEqual(await printed('typed'));
  });

  test('every type goes from MySQL to MySQL as itself, and to PostgreSQL and back unchanged', async () => {
    const { postgres, mysql } = databases();
    await mysql.sql(
      `CREATE TABLE own (flag tinyint(1), tiny tinyint unsigned, padded int(5) zerofill, huge bigint unsigned, one bit(1),
         bits bit(64), f float, wide decimal(65,30), y year, stamp timestamp(6) NULL, moment datetime, clock time(3), doc json,
         kind enum('a,b', 'é'), fixed char(4), old varchar(5) CHARACTER SET latin1, raw binary(3), place point) CHARSET utf8mb4`,
      `INSERT INTO own VALUES (1, 255, 501, 18446744073709551615, 1, 18446744073709551615, 16777215,
         '12345678901234567890123456789012345.123456789012345678901234567890', 2155, '2038-01-19 03:14:07.999999',
         '9999-12-31 23:59:59', '12:00:00.001', '{"a": [1, "🧵"]}', 'a,b', 'ab', 'é', X'000aff', POINT(1, 2))`,
      'INSERT INTO own () VALUES ()',
      'CREATE TABLE back LIKE own',
    );
    await copy(mysql, 'own', mysql, 'twin');
    await copy(mysql, 'own', postgres, 'own');
    await copy(postgres, 'own', mysql, 'back');
    await load(mysql, { table: 'selected' }, await openSource(mysql, { query: 'SELECT * FROM own' }).read());

    expect(await mysql.sql('SHOW FULL COLUMNS FROM twin')).toEqual(
      await mysql.sql('SHOW FULL COLUMNS FROM own'),
    );
    const lines = (table: string) => readParts(openSource(mysql, { table }));
    for (const table of ['twin', 'back', 'selected']) expect(await lines(table)).toEqual(await lines('own'));
    expect(
      await postgres.sql(
        `SELECT flag, padded, huge, bits, f::int, fixed, old, stamp = '2038-01-19 03:14:07.999999Z' FROM own WHERE one`,
      ),
    ).toEqual([['t', '501', '18446744073709551615', '18446744073709551615', '16777215', 'ab', 'é', 't']]);
  });

  test.each(['postgres', 'mysql'] as const)('a lone \\. line does not end a load into %s', async (type) => {
    const database = databases()[type];
    await load(database, { table: 'lone' }, csvRows('line VARCHAR', 'a\n\\.\n\n""\nb\n'));
    expect((await database.sql('SELECT line FROM lone')).flat()).toEqual(['a', '\\.', null, '', 'b']);
  });

  test.each(['postgres', 'mysql'] as const)('megabytes go into %s and out again', async (type) => {
    const lines = Array.from({ length: 3000 }, (_, id) => `${id},"${'🧵,'.repeat(id % 300)}"""`);
    const bytes = Buffer.from(`${lines.join('\n')}\n`);
    const chunks = Array.from({ length: bytes.length / 50_000 + 1 }, (_, at) =>
      bytes.subarray(at * 50_000).subarray(0, 50_000),
    );
    expect(
      await load(databases()[type], { table: 'long' }, csvRows('id INTEGER, words VARCHAR', chunks)),
    ).toBe(3000);
    expect((await readParts(openSource(databases()[type], { table: 'long' }))).join()).toBe(lines.join());
  });

  test.each([
    ['varchar(3)', 'abcd'],
    ['varchar(3)', 'abc '],
    ['varchar(3) CHARACTER SET latin1', '🧵'],
    ['tinyint', '128'],
    ['int', '1.5'],
    ['int', '15e-1'],
    ['int', '12 apples'],
    ['int', '""'],
    ['int NOT NULL', ''],
    ['int UNIQUE', '1\n1'],
    ['decimal(5,2)', '1.005'],
    ['double', 'NaN'],
    ['date', '2026-02-30'],
    ['date', '2026-02-01 10:00:00'],
    ['datetime(3)', '2026-02-01 10:00:00.0004'],
    ['timestamp NULL', '2100-01-01 00:00:00+00'],
    ["enum('a')", 'b'],
    ["enum('a', '2')", '1'],
  ])('MySQL does not bend a %s to take %j', async (declared, value) => {
    const { mysql } = databases();
    await mysql.sql('DROP TABLE IF EXISTS strict', `CREATE TABLE strict (v ${declared})`);
    await expect(load(mysql, { table: 'strict' }, csvRows('v VARCHAR', `${value}\n`))).rejects.toMatchObject({
      code: 'invalid',
      message: expect.stringMatching(/'(strict\.)?v'/),
    });
    expect(await mysql.sql('SELECT * FROM strict')).toEqual([]);
  });
});

test('a copy within PostgreSQL keeps its types, but for those that another database may lack', async () => {
  await pg.sql(
    "CREATE TYPE mood AS ENUM ('fine')",
    'CREATE DOMAIN code AS varchar(5) NOT NULL',
    'CREATE TABLE native (a jsonb, b timestamp(3), c inet[], d char(2), e numeric(50,2), f mood, g code)',
  );
  await copy(pg, 'native', odd.postgres, 'native');
  const declared = await odd.postgres.sql(
    "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'native'::regclass AND attnum > 0 ORDER BY attnum",
  );
  expect(declared.join('; ')).toBe(
    'jsonb; timestamp(3) without time zone; inet[]; character(2); numeric(50,2); text; character varying(5)',
  );
});

test('a row that MySQL cannot send is an error, not a NULL', async () => {
  const query = "SELECT REPEAT('a', 3000000) AS a, REPEAT('b', 3000000) AS b";
  await expect(readParts(openSource(odd.mysql, { query }))).rejects.toThrow('max_allowed_packet');
});

test('a MySQL table that cannot roll back is refused', async () => {
  await my.sql('CREATE TABLE archaic (id int) ENGINE = MyISAM');
  await expect(load(my, { table: 'archaic' }, csvRows('id INTEGER', '1\n'))).rejects.toThrow(
    'cannot roll back',
  );
});

describe.each(['postgres', 'mysql'] as const)('TLS to %s', (type) => {
  const tried = async (change: object) => {
    const { system } = odd[type];
    const changed = { ...system, config: { ...system.config, ...change } };
    return (await databaseDrivers[type].test!(changed, new AbortController().signal)).checks[0];
  };

  test("checks the server's certificate and its name, unless told not to", async () => {
    const refused = { passed: false, hint: expect.stringContaining('tls.ca') };
    expect(await tried({})).toMatchObject({ passed: true, detail: expect.stringContaining('over TLS') });
    expect(await tried({ tls: {} })).toMatchObject(refused);
    expect(await tried({ host: 'localhost' })).toMatchObject(refused);
    expect(await tried({ tls: { rejectUnauthorized: false } })).toMatchObject({ passed: true });
  });
});
