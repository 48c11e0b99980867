import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { BlockList, isIP } from 'node:net';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { createSecureContext } from 'node:tls';
import envPaths from 'env-paths';
import { messageOf } from './errors.ts';
import { refuse, SettingReader, type Environment } from './setting-reader.ts';

export type { Environment };

export interface OidcConfig {
  issuer: URL;
  clientId: string;
  clientSecret?: string;
  scopes: string[];
  nameClaim: string;
  groupsClaim: string;
}

export interface MetricsConfig {
  topics?: RegExp;
  excludeTopics?: RegExp;
  groups?: RegExp;
  excludeGroups?: RegExp;
  detail: 'partition' | 'topic';
}

export interface Config {
  host: string;
  port: number;
  /** Without a trailing slash. */
  publicUrl?: string;
  /** The path of `publicUrl`: empty, or such as /heddle. */
  basePath: string;
  trustedProxies: string[];
  tls?: { cert: string; key: string };
  mongoUrl: string;
  kafkaBrokers?: string[];
  registryUrl?: string;
  connectUrl?: string;
  connectMetricsUrls?: string[];
  flinkUrl?: string;
  pollSeconds: number;
  secretKey: string;
  oldSecretKeys: string[];
  /** With neither an admin token nor a provider, everyone is an admin. */
  needsSignIn: boolean;
  adminToken?: string;
  metricsToken?: string;
  oidc?: OidcConfig;
  sessionHours: number;
  readOnly: boolean;
  dataDir: string;
  runners: number;
  runnerName: string;
  lowEnd: Date;
  highEnd: Date;
  historyDays: number;
  sampleDays: number;
  auditDays: number;
  openLineage: { url?: string; token?: string; namespace: string };
  logLevel: string;
  metrics: MetricsConfig;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, '');
  if (!isIP(address)) return address.toLowerCase() === 'localhost';
  return LOOPBACK.check(address, isIP(address) === 4 ? 'ipv4' : 'ipv6');
}

export function dataDirOf(environment: Environment): string {
  return resolve(environment.HEDDLE_DATA_DIR || envPaths('heddle', { suffix: '' }).data);
}

export function mongoUrlOf(environment: Environment): string {
  const url = new SettingReader(environment).text('MONGO_URL');
  return url ?? refuse('MONGO_URL', 'is required', 'To start local servers too, run `heddle dev`.');
}

function generatedKey(dataDir: string): string {
  const file = join(dataDir, 'secret.key');
  if (!existsSync(file)) {
    mkdirSync(dataDir, { recursive: true });
    writeFileSync(file, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600, flag: 'wx' });
  }
  return readFileSync(file, 'utf8').trim();
}

function readOidc(read: SettingReader): OidcConfig | undefined {
  const [url, clientId] = [read.pageUrl('OIDC_ISSUER'), read.text('OIDC_CLIENT_ID')];
  if (!url) return clientId ? refuse('OIDC_ISSUER', 'is required with HEDDLE_OIDC_CLIENT_ID') : undefined;
  // As it was given: a provider's own name for itself may end in a slash.
  const issuer = new URL(read.text('OIDC_ISSUER')!);
  if (issuer.protocol === 'http:' && !isLoopback(issuer.hostname))
    refuse('OIDC_ISSUER', 'must be an https:// URL, unless it is on loopback');
  const required = 'is required with HEDDLE_OIDC_ISSUER';
  if (!read.text('PUBLIC_URL')) refuse('PUBLIC_URL', required, 'The provider sends browsers back to it.');
  return {
    issuer,
    clientId: clientId ?? refuse('OIDC_CLIENT_ID', required),
    clientSecret: read.text('OIDC_CLIENT_SECRET'),
    scopes: [...new Set(['openid', ...read.list('OIDC_SCOPES')!])],
    nameClaim: read.text('OIDC_NAME_CLAIM')!,
    groupsClaim: read.text('OIDC_GROUPS_CLAIM')!,
  };
}

function readTls(read: SettingReader): Config['tls'] {
  const [cert, key] = [read.text('TLS_CERT'), read.text('TLS_KEY')];
  if (!cert && !key) return undefined;
  if (!cert || !key) refuse('TLS_CERT', 'and HEDDLE_TLS_KEY must both be given');
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    const hint = 'Each is PEM text, the key without a passphrase. Their _FILE forms take a path.';
    refuse('TLS_CERT', `and HEDDLE_TLS_KEY cannot be used: ${messageOf(error)}`, hint);
  }
  return { cert, key };
}

function checkSubnet(text: string): string {
  const [, address = '', bits = '1'] = /^([^/]+)(?:\/([1-9]\d*))?$/.exec(text) ?? [];
  if (isIP(address) && Number(bits) <= (isIP(address) === 4 ? 32 : 128)) return text;
  return refuse('TRUSTED_PROXIES', `must be addresses or subnets such as 10.0.0.0/8, not "${text}"`);
}

/** Throws `invalid`, naming the setting. Generates the secret key if none is given and none was generated before. */
export function loadConfig(environment: Environment): Config {
  const read = new SettingReader(environment);
  const host = read.text('HOST')!;
  const adminToken = read.text('ADMIN_TOKEN');
  const secretKey = read.text('SECRET_KEY');
  const publicUrl = read.pageUrl('PUBLIC_URL');
  const oidc = readOidc(read);
  const needsSignIn = Boolean(adminToken ?? oidc);
  if (!isLoopback(host)) {
    const hint = 'Generate one with `openssl rand -base64 32`.';
    if (!needsSignIn) refuse('ADMIN_TOKEN', `is required to listen on ${host}`, hint);
    if (!secretKey) refuse('SECRET_KEY', `is required to listen on ${host}`, hint);
  }
  return {
    host,
    port: Math.trunc(read.number('PORT', 0, 65_535)),
    publicUrl,
    basePath: publicUrl?.slice(new URL(publicUrl).origin.length) ?? '',
    trustedProxies: read.list('TRUSTED_PROXIES')?.map(checkSubnet) ?? [],
    tls: readTls(read),
    mongoUrl: mongoUrlOf(environment),
    kafkaBrokers: read.list('KAFKA_BROKERS'),
    registryUrl: read.text('REGISTRY_URL'),
    connectUrl: read.text('CONNECT_URL'),
    connectMetricsUrls: read.list('CONNECT_METRICS_URLS'),
    flinkUrl: read.text('FLINK_URL'),
    pollSeconds: read.number('POLL_SECONDS', 0.05, 3600),
    needsSignIn,
    adminToken,
    metricsToken: read.text('METRICS_TOKEN'),
    oidc,
    sessionHours: read.number('SESSION_HOURS', 0.1, 8760),
    readOnly: read.choice('READ_ONLY', ['true', 'false']) === 'true',
    oldSecretKeys: read.list('OLD_SECRET_KEYS') ?? [],
    dataDir: dataDirOf(environment),
    runners: Math.trunc(read.number('RUNNERS', 0, 256)),
    runnerName: read.text('RUNNER_NAME') ?? hostname(),
    lowEnd: read.day('LOW_END'),
    highEnd: read.day('HIGH_END'),
    historyDays: read.number('HISTORY_DAYS', 1, 36_500),
    sampleDays: read.number('SAMPLE_DAYS', 1, 36_500),
    auditDays: read.number('AUDIT_DAYS', 1, 36_500),
    openLineage: {
      url: read.text('OPENLINEAGE_URL'),
      token: read.text('OPENLINEAGE_TOKEN'),
      namespace: read.text('OPENLINEAGE_NAMESPACE')!,
    },
    logLevel: read.choice('LOG_LEVEL', ['debug', 'info', 'warn', 'error', 'silent']),
    metrics: {
      topics: read.pattern('METRICS_TOPICS'),
      excludeTopics: read.pattern('METRICS_EXCLUDE_TOPICS'),
      groups: read.pattern('METRICS_GROUPS'),
      excludeGroups: read.pattern('METRICS_EXCLUDE_GROUPS'),
      detail: read.choice('METRICS_DETAIL', ['partition', 'topic']),
    },
    secretKey: secretKey ?? generatedKey(dataDirOf(environment)),
  };
}
