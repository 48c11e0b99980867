/** The JMX attributes that Heddle reads, by the type of their bean. */
export const COUNTER_BEANS = {
  'source-task-metrics': ['source-record-poll-total', 'source-record-write-total'],
  'sink-task-metrics': ['sink-record-read-total', 'sink-record-send-total'],
  'task-error-metrics': [
    'total-record-failures',
    'total-records-skipped',
    'total-retries',
    'deadletterqueue-produce-requests',
  ],
} as const;

export type CounterName = (typeof COUNTER_BEANS)[keyof typeof COUNTER_BEANS][number];

/** One task's raw counters. They start at zero whenever the task starts. */
export type TaskCounters = Partial<Record<CounterName, number>>;

/** JMX quotes a name that holds special characters. */
function unquote(name: string): string {
  return /^".*"$/s.test(name) ? name.slice(1, -1).replace(/\\(.)/g, '$1') : name;
}

/** What one worker reports. Names go in as JMX gives them. */
export class WorkerCounters {
  /** By connector, then by task. */
  readonly connectors = new Map<string, Map<number, TaskCounters>>();
  /** When each Kafka client was made, by client id. A task's client is made anew each time the task starts. */
  readonly clientStarts = new Map<string, number>();

  set(connector: string, task: number, name: CounterName, value: number): void {
    const key = unquote(connector);
    const tasks = this.connectors.get(key) ?? new Map<number, TaskCounters>();
    const counters = tasks.get(task) ?? {};
    counters[name] = value;
    this.connectors.set(key, tasks.set(task, counters));
  }

  setClientStart(clientId: string, epochMs: number): void {
    this.clientStarts.set(unquote(clientId), Math.round(epochMs));
  }
}
