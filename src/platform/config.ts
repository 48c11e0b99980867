import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { BlockList, isIP } from 'node:net';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { HeddleError, messageOf } from './errors.ts';
import { settings } from './settings.ts';

/** Settings by variable name, as in `process.env`. */
export type Environment = Record<string, string | undefined>;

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
  mongoUrl: string;
  kafkaBrokers?: string[];
  registryUrl?: string;
  connectUrl?: string;
  connectMetricsUrls?: string[];
  flinkUrl?: string;
  pollSeconds: number;
  secretKey: string;
  oldSecretKeys: string[];
  adminToken?: string;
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

function refuse(name: string, problem: string, hint?: string): never {
  throw new HeddleError('invalid', `HEDDLE_${name} ${problem}.`, { hint });
}

/** Reads settings by their name after HEDDLE_. An empty one counts as unset. */
class SettingReader {
  readonly #environment: Environment;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  text(name: string): string | undefined {
    const variable = `HEDDLE_${name}`;
    const given = this.#environment[variable]?.trim();
    const file = this.#environment[`${variable}_FILE`];
    if (!file) return given || settings.find((setting) => setting.variable === variable)?.default;
    if (given) refuse(name, `and ${variable}_FILE are both set`, 'Keep one of them.');
    let content: string;
    try {
      content = readFileSync(file, 'utf8').trim();
    } catch (error) {
      refuse(`${name}_FILE`, `cannot be read: ${messageOf(error)}`);
    }
    return content || refuse(`${name}_FILE`, 'names an empty file');
  }

  list(name: string): string[] | undefined {
    return this.text(name)
      ?.split(/[\s,]+/)
      .filter(Boolean);
  }

  number(name: string, least: number, most: number): number {
    const value = Number(this.text(name));
    return value >= least && value <= most
      ? value
      : refuse(name, `must be a number from ${least} to ${most}`);
  }

  day(name: string): Date {
    const text = this.text(name)!;
    const day = new Date(`${text}T00:00:00Z`);
    return day.toJSON()?.slice(0, 10) === text ? day : refuse(name, 'must be a day such as 1900-01-01');
  }

  choice<T extends string>(name: string, choices: T[]): T {
    const value = this.text(name)?.toLowerCase();
    return choices.find((choice) => choice === value) ?? refuse(name, `must be one of ${choices.join(', ')}`);
  }

  pageUrl(name: string): string | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (!/^https?:\/\/[^?#@]+$/i.test(text) || !URL.canParse(text))
      refuse(name, 'must be an http:// or https:// URL with no user, query or fragment');
    return new URL(text).href.replace(/\/$/, '');
  }

  pattern(name: string): RegExp | undefined {
    const source = this.text(name);
    try {
      return source ? new RegExp(source) : undefined;
    } catch (error) {
      return refuse(name, `cannot be used: ${messageOf(error)}`);
    }
  }
}

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, '');
  if (!isIP(address)) return address.toLowerCase() === 'localhost';
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  return loopback.check(address, isIP(address) === 4 ? 'ipv4' : 'ipv6');
}

export function dataDirOf(environment: Environment): string {
  return resolve(environment.HEDDLE_DATA_DIR || envPaths('heddle', { suffix: '' }).data);
}

export function mongoUrlOf(environment: Environment): string {
  return (
    new SettingReader(environment).text('MONGO_URL') ??
    refuse('MONGO_URL', 'is required', 'To start local servers too, run `heddle dev`.')
  );
}

function generatedKey(dataDir: string): string {
  const file = join(dataDir, 'secret.key');
  if (!existsSync(file)) {
    mkdirSync(dataDir, { recursive: true });
    writeFileSync(file, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600, flag: 'wx' });
  }
  return readFileSync(file, 'utf8').trim();
}

/** Throws `invalid`, naming the setting. Generates the secret key if none is given and none was generated before. */
export function loadConfig(environment: Environment): Config {
  const read = new SettingReader(environment);
  const host = read.text('HOST')!;
  const adminToken = read.text('ADMIN_TOKEN');
  const secretKey = read.text('SECRET_KEY');
  if (!isLoopback(host)) {
    const hint = 'Generate one with `openssl rand -base64 32`.';
    if (!adminToken) refuse('ADMIN_TOKEN', `is required to listen on ${host}`, hint);
    if (!secretKey) refuse('SECRET_KEY', `is required to listen on ${host}`, hint);
  }
  return {
    host,
    port: Math.trunc(read.number('PORT', 0, 65_535)),
    publicUrl: read.pageUrl('PUBLIC_URL'),
    mongoUrl:
      read.text('MONGO_URL') ??
      refuse('MONGO_URL', 'is required', 'To start local servers too, run `heddle dev`.'),
    kafkaBrokers: read.list('KAFKA_BROKERS'),
    registryUrl: read.text('REGISTRY_URL'),
    connectUrl: read.text('CONNECT_URL'),
    connectMetricsUrls: read.list('CONNECT_METRICS_URLS'),
    flinkUrl: read.text('FLINK_URL'),
    pollSeconds: read.number('POLL_SECONDS', 0.05, 3600),
    adminToken,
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
