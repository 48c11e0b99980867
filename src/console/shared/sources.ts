import type { SourceStatus } from '../../contract/status.ts';

export const sourceTitles: Record<SourceStatus['source'], string> = {
  mongodb: 'MongoDB',
  kafka: 'Kafka',
  registry: 'Schema registry',
  connect: 'Kafka Connect',
  counters: 'Row counters',
  flink: 'Flink',
};
