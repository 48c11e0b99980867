// How a connector reaches a system.
import type { KafkaSystemConfig, SystemSpec } from '../../contract/systems.ts';
import { dialects, type DatabaseSystem } from '../databases/index.ts';
import type { End } from './layout.ts';

export type Config = Record<string, string>;

const HISTORY_CLIENTS = ['producer', 'consumer'].map((client) => `schema.history.internal.${client}.`);

export const SECRET_KEYS = [
  'database.password',
  'connection.password',
  ...HISTORY_CLIENTS.flatMap((client) =>
    ['sasl.jaas.config', 'ssl.keystore.key', 'ssl.key.password'].map((key) => client + key),
  ),
];

export function prefixed(prefix: string, config: Config): Config {
  return Object.fromEntries(Object.entries(config).map(([key, value]) => [prefix + key, value]));
}

export function endOf({ name, type, config }: DatabaseSystem): End {
  const { host, port = dialects[type].protocol.defaultPort, database } = config;
  return { system: name, type, host, port, database };
}

/** The drivers read certificates only from files, so a server's is checked against the worker's own trust store. */
function tlsMode({ type, config: { tls } }: DatabaseSystem): string {
  const modes =
    type === 'postgres' ? ['prefer', 'require', 'verify-full'] : ['preferred', 'required', 'verify_identity'];
  return modes[tls ? (tls.rejectUnauthorized === false ? 1 : 2) : 0]!;
}

function driverOptions(system: DatabaseSystem): Config {
  if (system.type === 'mysql') return { connectionTimeZone: 'UTC', forceConnectionTimeZoneToSession: 'true' };
  const sslmode = tlsMode(system);
  return {
    sslmode,
    ...(sslmode === 'verify-full' && { sslfactory: 'org.postgresql.ssl.DefaultJavaSSLFactory' }),
  };
}

export function sourceAccess(system: DatabaseSystem): Config {
  const { host, port, database } = endOf(system);
  const { user, password = '' } = system.config;
  return prefixed('database.', {
    hostname: host,
    port: String(port),
    user,
    password,
    ...driverOptions(system),
    ...(system.type === 'postgres' ? { dbname: database } : { 'ssl.mode': tlsMode(system) }),
  });
}

export function sinkAccess(system: DatabaseSystem): Config {
  const { host, port, database } = endOf(system);
  const { user, password = '' } = system.config;
  const options = new URLSearchParams({
    ...driverOptions(system),
    ...(system.type === 'postgres'
      ? // Lets the server read a text as the column's type: an address, a range, an interval.
        { stringtype: 'unspecified' }
      : { sslMode: tlsMode(system).toUpperCase(), rewriteBatchedStatements: 'true' }),
  });
  const scheme = system.type === 'postgres' ? 'postgresql' : 'mysql';
  const address = `${host.includes(':') ? `[${host}]` : host}:${port}`;
  return prefixed('connection.', {
    url: `jdbc:${scheme}://${address}/${encodeURIComponent(database)}?${options.toString()}`,
    username: user,
    password,
  });
}

/** Undefined for a way to sign in that needs a plugin or a setting of the worker. */
export function jaasOf(sasl: NonNullable<KafkaSystemConfig['sasl']>): string | undefined {
  if (!('username' in sasl)) return undefined;
  const module = sasl.mechanism === 'PLAIN' ? 'plain.PlainLoginModule' : 'scram.ScramLoginModule';
  const [username, password] = [sasl.username, sasl.password].map((text) => JSON.stringify(text));
  return `org.apache.kafka.common.security.${module} required username=${username} password=${password};`;
}

/** Debezium keeps MySQL's schema history with clients of its own, which know nothing of the worker's. */
export function historyAccess({ config: { brokers, tls, sasl } }: SystemSpec<'kafka'>): Config {
  const jaas = sasl && jaasOf(sasl);
  const client: Config = {
    ...((tls ?? sasl) && { 'security.protocol': `${sasl ? 'SASL_' : ''}${tls ? 'SSL' : 'PLAINTEXT'}` }),
    ...(jaas && { 'sasl.mechanism': sasl.mechanism, 'sasl.jaas.config': jaas }),
    ...(tls?.ca && { 'ssl.truststore.type': 'PEM', 'ssl.truststore.certificates': tls.ca }),
    ...(tls?.cert &&
      tls.key && {
        'ssl.keystore.type': 'PEM',
        'ssl.keystore.certificate.chain': tls.cert,
        'ssl.keystore.key': tls.key,
      }),
    ...(tls?.passphrase && { 'ssl.key.password': tls.passphrase }),
  };
  return Object.assign(
    { 'schema.history.internal.kafka.bootstrap.servers': brokers.join() },
    ...HISTORY_CLIENTS.map((prefix) => prefixed(prefix, client)),
  ) as Config;
}
