import { ERROR_HEADER_PREFIX } from '../../adapters/connect/index.ts';
import type { NewRecord, RawRecord, TopicPartition } from '../../adapters/kafka/index.ts';

/** A rejected row as Connect itself would have written it to the dead-letter topic. */
export function letterFor(
  { key, value, timestamp, offset, headers }: RawRecord,
  { topic, partition }: TopicPartition,
  { connector, trace }: { connector: string; trace: string },
): NewRecord {
  const [, exception = '', message = ''] = /^([^:\n]*)(?:: (.*))?/.exec(trace) ?? [];
  const context = {
    topic,
    partition,
    offset,
    'connector.name': connector,
    'task.id': 0,
    stage: 'TASK_PUT',
    'class.name': 'org.apache.kafka.connect.sink.SinkTask',
    'exception.class.name': exception,
    'exception.message': message,
    'exception.stacktrace': trace,
  };
  const added = Object.entries(context).map(([name, text]) => ({
    key: ERROR_HEADER_PREFIX + name,
    value: Buffer.from(String(text)),
  }));
  return { key, value, timestamp: timestamp < 0 ? undefined : timestamp, headers: [...headers, ...added] };
}
