import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readSlots, readTables } from '../../src/features/alerts/conditions/pipelines.ts';
import {
  dialects,
  parseTable,
  printTable,
  type CatalogTable,
  type DatabaseSystem,
  type DatabaseType,
} from '../../src/features/databases/index.ts';
import { pluginFaults } from '../../src/features/pipeline-checks/checks.ts';
import type { MysqlFacts } from '../../src/features/pipeline-checks/mysql-facts.ts';
import { grantsOf } from '../../src/features/pipeline-checks/mysql-grants.ts';
import { mysqlSourceFaults, mysqlTargetFaults } from '../../src/features/pipeline-checks/mysql-rules.ts';
import type { Fault, Intent } from '../../src/features/pipeline-checks/plan.ts';
import type { PostgresFacts } from '../../src/features/pipeline-checks/postgres-facts.ts';
import {
  postgresSourceFaults,
  postgresTargetFaults,
} from '../../src/features/pipeline-checks/postgres-rules.ts';
import { tableFaults } from '../../src/features/pipeline-checks/table-rules.ts';
import { claimOf, readsSlot, slotsToRead } from '../../src/features/slots/claim.ts';
import { slotView } from '../../src/features/slots/view.ts';
import { verdictOf } from '../../src/features/verify/verdict.ts';

const at = (name: string) => ({ schema: 's', name });
const intent: Intent = { deletes: 'physical', tables: [{ source: at('a'), target: at('t'), origin: false }] };
const lines = (faults: Iterable<Fault>) =>
  [...faults].map(
    ({ name, warning, detail, fix, sql = '' }) => `${name}${warning ? '?' : '!'} ${detail} ${fix} ${sql}`,
  );
const matching = (patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

it('prints any table so that it is read back', () => {
  const part = fc.string({
    unit: fc.constantFrom('a', 'B', '.', '`', ' ', '"', '\n'),
    minLength: 1,
    maxLength: 5,
  });
  const property = fc.property(part, part, (schema, name) => {
    expect(parseTable(printTable({ schema, name }))).toMatchObject({
      schema: { text: schema },
      name: { text: name },
    });
  });
  fc.assert(property, { seed: 9 });
});

it('names a missing plugin and where it comes from', () => {
  const installed = ['io.debezium.connector.postgresql.PostgresConnector'];
  expect(lines(pluginFaults('e', installed, 'postgres'))).toEqual(
    matching([/JdbcSinkConnector.*debezium-connector-jdbc/]),
  );
  expect(pluginFaults('e', installed, 'mysql')).toHaveLength(2);
});

describe('PostgreSQL', () => {
  const table = { ...at('a'), owner: 'u', owned: true, rights: ['SELECT'], rowSecurity: false, parts: [] };
  const fine: PostgresFacts = {
    version: 150_000,
    user: 'u',
    database: 'd',
    standby: false,
    readOnly: false,
    walLevel: 'logical',
    slots: { max: 10, used: 9, hasOwn: false },
    senders: { max: 10, used: 9 },
    mayReplicate: true,
    mayCreate: true,
    schemas: [{ name: 's', mayUse: true, mayCreate: true }],
    tables: [table],
  };

  it.each<[Partial<PostgresFacts>, ...RegExp[]]>([
    [{}],
    [{ walLevel: 'replica' }, /^log!.*restart.*ALTER SYSTEM SET wal_level = logical;/],
    [{ version: 120_020 }, /^log!.*PostgreSQL 12\./],
    [{ standby: true }, /^log!.*primary/],
    [{ slots: { max: 10, used: 10, hasOwn: false } }, /^slots! 10 of 10.*max_replication_slots = 20;/],
    [{ slots: { max: 10, used: 10, hasOwn: true } }],
    [{ senders: { max: 0, used: 0 } }, /^slots!.*max_wal_senders = 10;/],
    [{ tables: [{ ...table, rowSecurity: true }] }, /^source-privileges!.*BYPASSRLS/],
  ])('as a source with %j', (change, ...expected) => {
    expect(lines(postgresSourceFaults({ ...fine, ...change }, intent))).toEqual(matching(expected));
  });

  it('is no target while it is a standby, or closed to new tables', () => {
    const facts = {
      ...fine,
      standby: true,
      readOnly: true,
      schemas: [{ name: 's', mayUse: true, mayCreate: false }],
    };
    expect(lines(postgresTargetFaults(facts, intent))).toEqual(
      matching([/read-only.*primary/, /GRANT CREATE ON SCHEMA "s" TO "u";/]),
    );
  });
});

describe('MySQL', () => {
  const fine: MysqlFacts = {
    account: 'u@%',
    grants: ['GRANT ALL PRIVILEGES ON *.* TO `u`@`%`'],
    variables: {
      log_bin: 'ON',
      binlog_format: 'ROW',
      binlog_row_image: 'FULL',
      binlog_expire_logs_seconds: '0',
    },
    logged: { only: [], never: [] },
  };
  const withVariables = (variables: MysqlFacts['variables']) => ({
    variables: { ...fine.variables, ...variables },
  });

  it.each<[Partial<MysqlFacts>, ...RegExp[]]>([
    [{}],
    [withVariables({ log_bin: 'OFF' }), /^log!.*log-bin/],
    [withVariables({ binlog_format: 'MIXED' }), /^log!.*SET PERSIST binlog_format = 'ROW';/],
    [withVariables({ binlog_row_image: 'MINIMAL' }), /^log!.*binlog_row_image = 'FULL';/],
    [withVariables({ binlog_row_value_options: 'PARTIAL_JSON' }), /^log!.*binlog_row_value_options = '';/],
    [withVariables({ binlog_expire_logs_seconds: '3600' }), /^log\?.*3600 seconds/],
    [{ logged: { only: ['other'], never: [] } }, /Add binlog-do-db=s /],
    [{ logged: { only: [], never: ['s'] } }, /Take binlog-ignore-db=s /],
  ])('as a source with %j', (change, ...expected) => {
    expect(lines(mysqlSourceFaults({ ...fine, ...change }, intent))).toEqual(matching(expected));
  });

  it('is a target while read_only is on only for a user who may pass it', () => {
    const faults = (variables: MysqlFacts['variables']) =>
      lines(mysqlTargetFaults({ ...fine, variables }, intent, []));
    expect([faults({ read_only: 'ON' }), faults({ super_read_only: 'ON' })]).toEqual([
      [],
      matching([/read-only/]),
    ]);
  });

  it.each([
    [true, 'GRANT INSERT, SELECT ON `my\\_%`.* TO `u`@`%`'],
    [true, 'GRANT SELECT ON "my_db"."t" TO "u"@"%"'],
    [false, 'GRANT SELECT ON `my\\_`.* TO `u`@`%`'],
    [false, 'GRANT SELECT ON `my_d_`.`t` TO `u`@`%`'],
    [false, 'GRANT SELECT (`a`, `b`) ON `my_db`.`t` TO `u`@`%`'],
    [false, 'GRANT `SELECT`@`%` TO `u`@`%`'],
    [false, 'GRANT SELECT ON *.* TO `u`@`%`\nREVOKE SELECT ON `my_db`.* FROM `u`@`%`'],
  ])('says %s to reading my_db.t after %s', (expected, grants) => {
    expect(grantsOf(grants.split('\n'))('SELECT', { schema: 'my_db', name: 't' })).toBe(expected);
  });
});

describe('tables', () => {
  /** Each column is `name type`, after * for the key or ! for NOT NULL. */
  function table(type: DatabaseType, name: string, ...definitions: string[]): CatalogTable {
    const parsed = definitions.map((definition) =>
      /^([*!]?)(\S+) (.*?)(?: COLLATE (.*))?$/.exec(definition)!,
    );
    const typeOf = dialects[type].typeOf as (declared: string, collation?: string) => { type: string };
    const columns = parsed.map(([, mark, column, declared, collation]) => ({
      name: column!,
      declared: declared!,
      nullable: !mark,
      ...typeOf(declared!, collation),
    }));
    const primaryKey = parsed.filter(([, mark]) => mark === '*').map(([, , column]) => column!);
    return { ...at(name), estimate: null, partitioned: false, primaryKey, columns };
  }

  function faults(
    pair: string,
    sources: string[][],
    target?: string[],
    deletes: Intent['deletes'] = 'physical',
  ) {
    const [from, to] = pair.split('>') as [DatabaseType, DatabaseType];
    const read = sources.map((columns, index) => table(from, `a${index}`, ...columns));
    const tables = read.map((source) => ({ source, target: at('t'), origin: read.length > 1 }));
    const written = target ? [table(to, 't', ...target)] : [];
    return lines(
      tableFaults(
        { deletes, tables },
        { dialect: dialects[from], tables: read },
        { dialect: dialects[to], tables: written },
        false,
      ),
    );
  }
  const ID = '*id integer';

  it('are merged only with one key and one type for each common column', () => {
    expect(
      faults('postgres>postgres', [
        [ID, 'x text', 'own text', '_origin text'],
        ['!id integer', '*x date'],
      ]),
    ).toEqual(
      matching([
        /^columns\? s.a0.own is left out/,
        /^columns! s.a0._origin/,
        /^primary-keys!.*\(id\) and \(x\)/,
        /^columns!.*x is text in one and date/,
      ]),
    );
  });

  it('may have a column named like the flag only while deletes are physical', () => {
    const source = [ID, '_Deleted boolean'];
    expect(faults('postgres>mysql', [source])).toEqual([]);
    expect(faults('postgres>mysql', [source], undefined, 'flagged')).toEqual(
      matching([/^columns!.*make deletes physical/]),
    );
  });

  it('need names that the target can tell apart and hold', () => {
    expect(faults('postgres>mysql', [[ID, 'ID integer']])).toEqual(matching([/^columns!.*id and ID/]));
    expect(faults('mysql>postgres', [['*id int', `${'é'.repeat(32)} int`]])).toEqual(
      matching([/^columns!.*63 bytes/]),
    );
  });

  it('must fit a target that exists', () => {
    expect(faults('postgres>mysql', [[ID], [ID]], ['*id int', '!extra int'])).toEqual(
      matching([
        /^columns!.*ADD `_origin` /,
        /^primary-keys!.*needs \(id, _origin\).*DROP PRIMARY KEY, ADD PRIMARY KEY/,
        /^columns! s.t.extra needs a value/,
      ]),
    );
  });

  it.each([
    ['x bigint', 'x int', /outside its range/],
    ['x smallint', 'x smallint unsigned', /outside its range/],
    ['x integer', 'x decimal(10,0)', undefined],
    ['x numeric(8,3)', 'x decimal(20,2)', /rounded to 2 digits/],
    ['x double precision', 'x float', /7 digits/],
    ['x timestamp with time zone', 'x datetime', /rounded to 0 digits of a second/],
    ['x character varying(20)', 'x varchar(10)', /over 10 characters/],
    ['x text', 'x longtext COLLATE latin1_bin', /latin1/],
    ['x text', 'x int', /converted/],
    ['x integer', '!x int', /NULL is rejected/],
    ['*x character varying(9)', '*x varchar(9) COLLATE utf8mb4_0900_ai_ci', /overwrite each other/],
  ])('lose something from %s into %s: %s', (source, target, expected) => {
    expect(faults('postgres>mysql', [[ID, source]], ['*id int', target])).toEqual(
      matching(expected ? [expected] : []),
    );
  });

  it.each([
    ['postgres>postgres', 'x int4multirange', /^types\?.*arrives as NULL/],
    ['postgres>postgres', 'x date[]', /^types\?.*stops the table/],
    ['postgres>mysql', 'x jsonb', /^types\?.*rounds a fraction/],
    ['postgres>postgres', 'x interval', undefined],
    ['mysql>postgres', 'x tinyint(1)', undefined],
  ])('warn of what the connectors do, for %s and %s', (pair, column, expected) => {
    expect(faults(pair, [[pair.startsWith('mysql') ? '*id int' : ID, column]])).toEqual(
      matching(expected ? [expected] : []),
    );
  });

  it('are not synced into themselves', () => {
    const side = { dialect: dialects.postgres, tables: [table('postgres', 'a', ID)] };
    const plan = { ...intent, tables: [{ source: at('a'), target: at('a'), origin: false }] };
    expect(lines(tableFaults(plan, side, side, true))).toEqual(
      matching([/^tables!.*both a source and a target/]),
    );
  });
});

describe('a slot', () => {
  const system = (name: string, host: string): DatabaseSystem => ({
    name,
    type: 'postgres',
    config: { host, database: name, user: 'u' },
  });
  const systems = [system('other', 'DB'), system('shop', 'db'), system('far', 'elsewhere')];
  const job = (more: object) => ({
    connectorConfig: {
      'connector.class': 'PostgresConnector',
      'database.hostname': 'db',
      'database.dbname': 'shop',
      ...more,
    },
  });
  const state = { name: 'debezium', status: 'reserved', active: false, retainedBytes: 5 } as const;

  it('is watched through the system of its database, or else through any on its server', () => {
    const jobs = [
      { 'database.port': '5432' },
      { 'database.dbname': 'third' },
      { 'database.port': '5433' },
    ].map(job);
    expect(jobs.map((each) => claimOf(each, systems).system)).toEqual(['shop', 'other', null]);
    expect(
      [{}, { 'snapshot.mode': 'initial_only' }, { 'connector.class': 'MySql' }].map(job).map(readsSlot),
    ).toEqual([true, false, false]);
  });

  it('is not left behind when another system has taken it over', () => {
    expect(slotsToRead(systems[0]!, [], [state])).toEqual(['debezium']);
    expect(slotsToRead(systems[0]!, [claimOf(job({}), systems)], [state])).toEqual([]);
  });

  it('gives its warning even where its size is unknown', () => {
    expect(slotView(claimOf(job({}), []), undefined, false)).toMatchObject({
      retainedBytes: null,
      error: expect.stringContaining('No system'),
      warning: expect.stringContaining("pg_drop_replication_slot('debezium')"),
    });
  });

  it.each([
    [{ retainedBytes: 6 }, 'holds'],
    [{}, 'clear'],
    [{ fresh: false }, 'unknown'],
    [{ status: 'lost', retainedBytes: null }, 'holds'],
  ] as const)('with %j is judged: %s', (change, is) => {
    const slot = { ...state, system: 's', job: 'j', fresh: true, ...change };
    expect(readSlots([slot], { type: 'slot-retention', aboveBytes: 5 })).toMatchObject([{ verdict: { is } }]);
  });
});

it("raises a table's alert while it is stopped or failed, and leaves it alone during a restart", () => {
  const phases = ['STOPPED', 'FAILED', 'WAITING', 'PAUSED', 'FOLLOWING'] as const;
  const tables = phases.map((phase) => ({ source: phase, phase, reason: null }));
  const readings = readTables([{ pipeline: 'p', tables }], { type: 'table-stopped', tables: ['!FOL*'] });
  expect(readings.map(({ verdict }) => verdict.is)).toEqual(['holds', 'holds', 'unknown', 'clear']);
});

describe('a difference', () => {
  const sides = (source: string, target: string) => ({
    source: { rows: 1, checksum: source },
    target: { rows: 1, checksum: target },
    lacking: [],
  });
  const state = { phase: 'FOLLOWING', pendingRows: 0, rejectedRows: 1 } as const;

  it.each([
    [{}, 'different', /no changes in flight.*1 rejected row\./],
    [{ copied: false }, 'different', /never copied/],
    [{ earlier: undefined }, 'unsettled', /only once/],
    [{ earlier: sides('x', 'b') }, 'unsettled', /source changed/],
    [{ earlier: sides('a', 'x') }, 'unsettled', /target changed/],
    [{ state: { ...state, pendingRows: 2 } }, 'unsettled', /2 rows/],
    [{ state: { ...state, pendingRows: null } }, 'unsettled', /not known/],
  ])('with %j is %s', (change, is, detail) => {
    const verdict = verdictOf(sides('a', 'b'), { earlier: sides('a', 'b'), state, copied: true, ...change });
    expect(verdict).toMatchObject({ is, detail: expect.stringMatching(detail) });
  });
});
