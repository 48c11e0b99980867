import { ERROR_HEADER_PREFIX } from '../../adapters/connect/index.ts';
import type { RecordHeader } from '../../adapters/kafka/index.ts';
import { MASK } from '../../contract/fields.ts';
import { isObject } from '../schemas/index.ts';

const WORKER_KEY = /^(connector-|task-|status-(connector|task)-|session-key$)/;
const HARMLESS = new Set(['name', 'connector.class', 'task.class', 'tasks.max', 'topics', 'topics.regex']);
const FAILURE_TEXTS = new Set(
  ['message', 'stacktrace'].map((name) => `${ERROR_HEADER_PREFIX}exception.${name}`),
);

function parsed(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return null;
  }
}

function masked(record: Record<string, unknown>): object | null {
  const { properties } = record;
  if (isObject(properties) && ('connector.class' in properties || 'task.class' in properties)) {
    const entries = Object.entries(properties).map(([name, text]) => [
      name,
      HARMLESS.has(name) ? text : MASK,
    ]);
    return { ...record, properties: Object.fromEntries(entries) as object };
  }
  if (record.trace && 'worker_id' in record) return { ...record, trace: MASK };
  return 'key' in record && 'creation-timestamp' in record ? { ...record, key: MASK } : null;
}

/**
 * Connect keeps connectors' passwords in clear in its config topic, and traces that may quote them in its status topic.
 * Those topics can have any name, so their records are known by their shape. Gives any other value back as it is.
 */
export function withoutConnectSecrets(key: Buffer | null, value: Buffer | null): Buffer | null {
  if (!key || !value || !WORKER_KEY.test(key.toString('latin1', 0, 32))) return value;
  const record = parsed(value);
  const safe = isObject(record) ? masked(record) : null;
  return safe ? Buffer.from(JSON.stringify(safe)) : value;
}

/** A dead letter's account of its failure may quote any connector's password. Only its job knows which to scrub. */
export function withoutFailureTexts(headers: RecordHeader[]): RecordHeader[] {
  return headers.map(({ key, value }) => ({
    key,
    value: value && FAILURE_TEXTS.has(key) ? Buffer.from(MASK) : value,
  }));
}
