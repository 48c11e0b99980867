import { createPrivateKey } from 'node:crypto';
import type { TlsConfig } from '../../contract/connection.ts';
import type { EngineConfig } from '../../contract/engines.ts';
import type { KafkaSystemConfig } from '../../contract/systems.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Program } from './runner.ts';

/** Flink's connector carries Kafka's client under another package name. */
const SECURITY = 'org.apache.flink.kafka.shaded.org.apache.kafka.common.security';

function unsupported(what: string): HeddleError {
  return new HeddleError('conflict', `A transform cannot use ${what}.`, {
    hint: "Declare a system with PLAIN, SCRAM or mutual TLS and a trusted certificate, and name it in the engine's config.system.",
  });
}

function tlsSettings({ ca, cert, key, passphrase, rejectUnauthorized }: TlsConfig = {}): Record<
  string,
  string
> {
  if (rejectUnauthorized === false) throw unsupported('a server whose certificate is not checked');
  const identity = cert !== undefined &&
    key !== undefined && {
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.certificate.chain': cert,
      // The one form that Java reads.
      'ssl.keystore.key': createPrivateKey({ key, passphrase })
        .export({ type: 'pkcs8', format: 'pem' })
        .toString(),
    };
  return { ...(ca && { 'ssl.truststore.type': 'PEM', 'ssl.truststore.certificates': ca }), ...identity };
}

function saslSettings(sasl: KafkaSystemConfig['sasl']): Record<string, string> {
  if (!sasl) return {};
  if (!('password' in sasl)) throw unsupported(`${sasl.mechanism} to sign in to Kafka`);
  const quoted = (text: string): string =>
    `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}"`;
  const login = sasl.mechanism === 'PLAIN' ? 'plain.PlainLoginModule' : 'scram.ScramLoginModule';
  return {
    'sasl.mechanism': sasl.mechanism,
    'sasl.jaas.config': `${SECURITY}.${login} required username=${quoted(sasl.username)} password=${quoted(sasl.password)};`,
  };
}

/** The settings of a Java client. Throws `conflict` for a way of signing in that Flink cannot be given. */
export function kafkaAccess(
  { brokers, tls, sasl }: KafkaSystemConfig,
  engine: EngineConfig,
): Record<string, string> {
  return {
    'bootstrap.servers': (engine.brokers ?? brokers).join(),
    'security.protocol': `${sasl ? 'SASL_' : ''}${tls ? 'SSL' : 'PLAINTEXT'}`,
    'enable.metrics.push': 'false',
    ...tlsSettings(tls),
    ...saslSettings(sasl),
  };
}

export function registryAccess({ registry }: KafkaSystemConfig, engine: EngineConfig): Program['registry'] {
  if (!registry) return undefined;
  const given = new URL(registry.url);
  const {
    username = decodeURIComponent(given.username),
    password = decodeURIComponent(given.password),
    token,
  } = registry;
  const basic = username && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  const { origin, pathname } = new URL(engine.registryUrl ?? registry.url);
  return {
    url: origin + pathname.replace(/\/$/, ''),
    authorization: basic || (token && `Bearer ${token}`) || undefined,
    tls: tlsSettings(registry.tls),
  };
}
