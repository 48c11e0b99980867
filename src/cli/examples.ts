import type { Command } from 'commander';

/** By command. The tests check that each command has some, and that each line is one that it takes. */
export const examples: Partial<Record<string, string[]>> = {
  apply: ['heddle apply -f jobs/ --wait', 'heddle apply -f prod/ --set prod --prune --dry-run'],
  asset: [
    'heddle asset upload inbox orders_20260131.csv',
    'heddle get assets --status quarantined',
    'heddle asset retry --landing-zone inbox',
  ],
  audit: ['heddle audit export -f audit.csv --from 30d'],
  backfill: [
    'heddle backfill orders --from 2026-03-01T00:00Z --to 2026-03-08T00:00Z --dry-run',
    'heddle backfill orders --from 7d --to 1d',
  ],
  backup: ['heddle backup monday.heddle --mongo-url-file mongo.url'],
  'bad-rows': ['heddle bad-rows orders', 'heddle bad-rows download orders -f bad.csv'],
  'can-i': ['heddle can-i', 'heddle can-i edit -n sales --group data-sales'],
  cancel: ["heddle cancel ID --comment 'Wrong day'", 'heddle cancel --task-name orders --dry-run'],
  completion: ['source <(heddle completion bash)'],
  context: [
    'heddle context set prod --url https://heddle.example.com --token-env PROD_TOKEN',
    'heddle context use prod',
  ],
  dataflow: [
    'heddle dataflow preview -f mappings.yaml --show tables',
    'heddle dataflow draft save mappings -f mappings.yaml',
    'heddle dataflow publish mappings',
  ],
  'dead-letters': [
    'heddle dead-letters causes orders',
    'heddle dead-letters replay orders --all --dry-run',
    'heddle dead-letters replay orders ID --value \'{"id": 7}\'',
  ],
  delete: ['heddle delete job orders --dry-run', 'heddle delete -f jobs/'],
  describe: ['heddle describe job orders', 'heddle describe topic orders'],
  dev: ['heddle dev', 'heddle dev --no-demo --port 9000'],
  diff: ['heddle diff -f jobs/ --exit-code'],
  disable: ['heddle disable runner default.etl-host.1'],
  doctor: ['heddle doctor'],
  drift: ['heddle drift --exit-code', 'heddle drift adopt orders'],
  enable: ['heddle enable runner default.etl-host.1'],
  export: ['heddle export --dir backup/', 'heddle export job orders'],
  get: [
    'heddle get jobs --status failed,degraded -l team=data',
    'heddle get task orders -o yaml',
    'heddle get fields -q customer_id',
  ],
  group: ['heddle group reset billing --to time --time 2h --dry-run'],
  hold: ['heddle hold', 'heddle hold release'],
  lineage: [
    'heddle lineage upstream table:public.orders # what feeds this?',
    'heddle lineage downstream job:shop-changes # what breaks if this stops?',
    'heddle lineage topic:orders --depth 2',
    'heddle lineage nodes --health failed',
  ],
  logs: ['heddle logs orders', 'heddle logs INSTANCE_ID --follow'],
  mark: ["heddle mark ID --as succeeded --comment 'Loaded by hand'"],
  offsets: [
    'heddle offsets orders',
    'heddle offsets set orders orders:0=1500 --dry-run',
    'heddle offsets rewind orders 2h',
  ],
  pause: [
    'heddle pause job orders --wait',
    'heddle pause pipeline shop-to-dw',
    'heddle pause -l team=data --dry-run',
  ],
  pipeline: [
    'heddle pipeline source-tables shop',
    'heddle pipeline check -f shop-to-dw.yaml',
    'heddle pipeline tables shop-to-dw --phase stopped,failed',
    'heddle pipeline retry shop-to-dw public.orders --all',
    'heddle pipeline verify shop-to-dw',
  ],
  preview: [
    "heddle preview 'SELECT id FROM orders WHERE amount > 100'",
    'heddle preview -f big-orders.yaml --from oldest',
  ],
  produce: ['heddle produce orders \'{"id": 1}\' --key 1 -H source=test'],
  records: ["heddle records orders --where 'value.amount>100' -n 50"],
  render: ['heddle render table-sink -p table=orders --explain'],
  restart: ['heddle restart job orders', 'heddle restart --status degraded --only-failed'],
  restarts: ['heddle restarts orders'],
  restore: [
    'heddle restore monday.heddle --check',
    'heddle restore monday.heddle --mongo-url-file mongo.url',
  ],
  resume: ['heddle resume job orders --wait', 'heddle resume pipeline shop-to-dw'],
  retry: ["heddle retry ID --comment 'The disk is back'", 'heddle retry --group staging --from 1d'],
  revisions: ['heddle revisions job orders', 'heddle revisions task orders 1 3'],
  rollback: ['heddle rollback job orders 2 --wait'],
  run: [
    'heddle run orders',
    'heddle run orders --logical-time 2026-03-01T02:00Z --idempotency-key "$BUILD_ID"',
    'heddle run --group staging --no-wait',
  ],
  runner: [
    'heddle runner --runtime warehouse --runners 2 --mongo-url-file mongo.url --secret-key-file secret.key',
  ],
  schema: ['heddle schema check orders-value -f order.avsc', 'heddle schema diff orders-value 1 3'],
  'secret-key': ['heddle secret-key'],
  serve: [
    'heddle serve --mongo-url mongodb://localhost:27017 --kafka-brokers kafka:9092 --connect-url http://connect:8083',
  ],
  'set-aside': ['heddle set-aside orders --max-rows 5'],
  'set-asides': ['heddle set-asides orders'],
  silence: [
    "heddle silence ALERT_ID --for 2h --comment 'Being fixed'",
    "heddle silence --job 'orders-*' --for 30m",
  ],
  status: ['heddle status', 'heddle status --exit-code'],
  step: [
    'step=$(heddle step start orders) && eval "$step" || exit',
    './load.sh "$WINDOW_FROM" "$WINDOW_BEFORE" && result=succeeded || result=failed',
    'heddle step end orders "$AUDIT_TRAIL_ID" --status "$result"',
  ],
  stop: ['heddle stop job orders --wait'],
  'table-mappings': [
    'heddle table-mappings --table public.orders',
    'heddle table-mappings -f mappings.xlsx',
    'heddle table-mappings --pipeline shop-to-dw --format csv > mappings.csv',
  ],
  tail: ['heddle tail orders --last 10 -o json'],
  test: ['heddle test system warehouse'],
  token: [
    'heddle token create laptop --days 30',
    'heddle token create deploys --service ci',
    'heddle token revoke ID',
  ],
  topic: [
    'heddle topic create orders --partitions 6 --schema order.avsc',
    'heddle topic update orders --owner data-team',
  ],
  upload: ['heddle upload functions.jar'],
  user: ['heddle user forget ada@example.com'],
  validate: ['heddle validate -f jobs/'],
  watermark: [
    'heddle watermark orders',
    "heddle watermark set orders '2026-03-01 00:00:00'",
    'heddle watermark reset orders',
  ],
  whoami: ['heddle whoami'],
  window: [
    'heddle window orders',
    'heddle window override orders --from 2026-03-01T00:00Z --before 2026-03-02T00:00Z',
    'heddle window clear orders',
  ],
};

/** Ends the help of each command, and of those below it, with lines that use it. */
export function addExamples(program: Command): void {
  for (const command of program.commands) {
    command.addHelpText('afterAll', () => {
      const lines = examples[command.name()] ?? [];
      return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
    });
  }
}
