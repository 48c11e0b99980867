export interface Setting {
  variable: string;
  /** Without its dashes. */
  flag: string;
  description: string;
  default?: string;
}

function setting(name: string, description: string, fallback?: string): Setting {
  return {
    variable: `HEDDLE_${name}`,
    flag: name.toLowerCase().replaceAll('_', '-'),
    description,
    default: fallback,
  };
}

function secret(name: string, description: string): Setting[] {
  return [setting(name, description), setting(`${name}_FILE`, `A file that holds HEDDLE_${name}`)];
}

/** Every setting of a server. Each is an environment variable and a flag. */
export const settings: Setting[] = [
  setting('HOST', 'The address to listen on', '127.0.0.1'),
  setting('PORT', 'The port to listen on', '8080'),
  setting(
    'PUBLIC_URL',
    "The console's address as its users reach it, for sign-in and links. Its path is the base path",
  ),
  setting(
    'TRUSTED_PROXIES',
    'Comma-separated addresses or subnets whose X-Forwarded-For and -Proto are believed',
  ),
  ...secret('TLS_CERT', 'The certificate chain to serve HTTPS with, as PEM'),
  ...secret('TLS_KEY', 'Its private key, as PEM'),
  ...secret('MONGO_URL', 'MongoDB. The database is the one in the URL, else heddle'),
  setting('KAFKA_BROKERS', 'Comma-separated host:port. Declares the Kafka system "default"'),
  ...secret('REGISTRY_URL', 'The schema registry of the Kafka system "default"'),
  ...secret('CONNECT_URL', 'Declares the Connect engine "default"'),
  ...secret(
    'CONNECT_METRICS_URLS',
    "Comma-separated Jolokia or JMX exporter URLs. {workerHost} stands for each worker's host",
  ),
  ...secret('FLINK_URL', 'Declares the Flink engine "flink"'),
  setting('POLL_SECONDS', 'Seconds between sweeps', '5'),
  setting(
    'DATA_DIR',
    "Holds the local stack, scratch files and the generated secret key; the platform's user data folder unless given",
  ),
  ...secret('SECRET_KEY', 'Encrypts secrets at rest. Required when listening beyond loopback'),
  ...secret('OLD_SECRET_KEYS', 'Comma-separated keys that still open secrets while the key is being changed'),
  ...secret('ADMIN_TOKEN', 'Turns authentication on; this bearer token is an admin'),
  ...secret('METRICS_TOKEN', 'The bearer token that /metrics asks for. It is open without one'),
  setting('OIDC_ISSUER', "Turns authentication on, with sign-in at this OpenID Connect provider's URL"),
  setting('OIDC_CLIENT_ID', "Heddle's id at that provider"),
  ...secret('OIDC_CLIENT_SECRET', "Heddle's secret there; none for a public client"),
  setting('OIDC_SCOPES', 'The scopes to ask for, beside openid', 'profile email'),
  setting('OIDC_NAME_CLAIM', 'The claim that names a user', 'email'),
  setting('OIDC_GROUPS_CLAIM', "The claim that lists a user's groups; a.b for one inside another", 'groups'),
  setting('SESSION_HOURS', 'Hours from signing in until a session ends', '12'),
  setting('READ_ONLY', 'true refuses every change through the API', 'false'),
  setting('RUNNERS', 'How many tasks this process runs at once', '4'),
  setting('RUNNER_NAME', "What its runners are called; the host's name unless given"),
  setting('LOW_END', 'Where the first load window of a task starts', '0001-01-01'),
  setting('HIGH_END', 'Where the preview of a load window ends', '9999-12-31'),
  setting('HISTORY_DAYS', 'Days to keep a run after it ends', '400'),
  setting('SAMPLE_DAYS', 'Days to keep the coarsest samples behind the charts', '100'),
  setting('AUDIT_DAYS', 'Days to keep an entry of the audit trail', '400'),
  ...secret('OPENLINEAGE_URL', 'Where to post OpenLineage run events. None are sent without it'),
  ...secret('OPENLINEAGE_TOKEN', 'The bearer token to post them with'),
  setting('OPENLINEAGE_NAMESPACE', 'The namespace of the jobs in those events', 'heddle'),
  setting('LOG_LEVEL', 'debug, info, warn, error or silent', 'info'),
  setting('METRICS_TOPICS', 'A regular expression: only these topics have series in /metrics'),
  setting('METRICS_EXCLUDE_TOPICS', 'A regular expression: these topics have none'),
  setting('METRICS_GROUPS', 'A regular expression: only these consumer groups have series'),
  setting('METRICS_EXCLUDE_GROUPS', 'A regular expression: these consumer groups have none'),
  setting('METRICS_DETAIL', 'partition, or topic to leave out the series of single partitions', 'partition'),
];
