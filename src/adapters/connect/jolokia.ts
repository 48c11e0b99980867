import { COUNTER_BEANS, WorkerCounters, type CounterName } from './task-counters.ts';

export interface JolokiaAnswer {
  status: number;
  error?: string;
  value?: Record<string, Record<string, unknown>>;
}

const read = (mbean: string, attribute: readonly string[]): object => ({
  type: 'read',
  mbean,
  attribute,
  // A task may stop between the listing of its bean and the reading of it.
  config: { ignoreErrors: true },
});

/** One bulk request for every task of a worker. */
export const JOLOKIA_REQUEST = [
  ...Object.entries(COUNTER_BEANS).map(([type, attributes]) =>
    read(`kafka.connect:type=${type},*`, attributes),
  ),
  ...['consumer', 'producer'].map((client) =>
    read(`kafka.${client}:type=app-info,client-id=*`, ['start-time-ms']),
  ),
];

function propertiesOf(bean: string): Record<string, string | undefined> {
  const pairs = bean.slice(bean.indexOf(':') + 1).matchAll(/([^=,]+)=("(?:[^"\\]|\\.)*"|[^,]*)/g);
  return Object.fromEntries([...pairs].map(([, key, value]) => [key!, value]));
}

/** A pattern that matches no bean is answered with 404, which only means that the worker has no such task. */
export function parseJolokia(answers: JolokiaAnswer[]): WorkerCounters {
  const counters = new WorkerCounters();
  for (const { status, error, value = {} } of answers) {
    if (status !== 200 && status !== 404) throw new Error(error ?? `status ${status}`);
    for (const [bean, attributes] of Object.entries(value)) {
      const { connector, task, 'client-id': clientId } = propertiesOf(bean);
      for (const [name, number] of Object.entries(attributes)) {
        if (typeof number !== 'number') continue;
        if (clientId) counters.setClientStart(clientId, number);
        else if (connector) counters.set(connector, Number(task), name as CounterName, number);
      }
    }
  }
  return counters;
}
