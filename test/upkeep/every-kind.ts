/** Nothing listens there. */
export const NOWHERE = { host: '127.0.0.1', port: 1, url: 'http://127.0.0.1:1' };

export interface Declared {
  kind: string;
  name: string;
  [field: string]: unknown;
}

/** At least one resource of each kind that needs no server but MongoDB, in the order to create them in. */
export const OFFLINE_RESOURCES: Declared[] = [
  {
    kind: 'Template',
    name: 'database',
    body: {
      type: 'postgres',
      config: {
        host: NOWHERE.host,
        port: NOWHERE.port,
        database: '##name##',
        user: 'etl',
        password: '##password##',
      },
    },
    defaultValue: { password: 'secret-of-a-template' },
  },
  { kind: 'System', name: 'archive', template: { name: 'database', parameters: { name: 'archive' } } },
  { kind: 'System', name: 'lake', type: 'files', config: { root: 'lake' }, labels: { 'team.$name': 'data' } },
  { kind: 'System', name: 'api', type: 'rest', config: { url: NOWHERE.url, token: 'secret-of-a-system' } },
  { kind: 'Engine', name: 'small', type: 'embedded', config: { memoryMb: 128, threads: 1 } },
  { kind: 'Runtime', name: 'branch', engine: 'small', systems: ['lake'] },
  { kind: 'Schedule', name: 'yearly', cron: '0 0 1 1 *', timeZone: 'Europe/Berlin' },
  { kind: 'TaskGroup', name: 'extract', concurrency: 2 },
  {
    kind: 'TaskType',
    name: 'by-hand',
    mappings: [{ schema: { type: 'object' }, template: { body: { type: 'external' } } }],
  },
  { kind: 'Task', name: 'invoices', type: 'external', group: 'extract', namespace: 'finance' },
  {
    kind: 'Task',
    name: 'to-json',
    type: 'copy',
    schedule: 'yearly',
    source: { system: 'lake', fileName: 'orders.csv' },
    target: { system: 'lake', path: 'json', fileName: 'orders.json' },
  },
  { kind: 'LandingZone', name: 'inbox', system: 'lake', basePath: 'inbox', stableSeconds: 0 },
  { kind: 'Trigger', name: 'on-flag', landingZone: 'inbox', task: 'to-json', pattern: '.*\\.flag' },
  {
    kind: 'Entity',
    name: 'orders',
    landingZone: 'inbox',
    pattern: 'orders.*\\.csv',
    format: 'csv',
    target: { system: 'lake', path: 'orders', fileName: 'orders.csv' },
  },
  {
    kind: 'AlertChannel',
    name: 'hook',
    type: 'webhook',
    config: { url: `${NOWHERE.url}/secret-of-a-channel` },
  },
  { kind: 'AlertRule', name: 'outages', condition: { type: 'unreachable' }, channels: ['hook'] },
  { kind: 'Grant', name: 'finance', role: 'viewer', namespaces: ['finance'], groups: ['accountants'] },
];
