import type { MavenBundle } from './maven.ts';

const KAFKA_VERSION = '4.3.1';
const IN_THE_WORKER = ['org.apache.kafka', 'org.slf4j'];

function apacheKafka(...artifacts: string[]): string[] {
  return artifacts.map((artifact) => `org.apache.kafka:${artifact}:${KAFKA_VERSION}`);
}

/** The class path of the broker, the worker and Kafka's own tools. */
export const KAFKA: MavenBundle = {
  name: 'kafka',
  libraries: [
    ...apacheKafka('kafka_2.13', 'connect-runtime', 'connect-json', 'connect-transforms', 'kafka-tools'),
    'org.apache.logging.log4j:log4j-slf4j-impl:2.25.4',
  ],
};

export const JOLOKIA: MavenBundle = {
  name: 'jolokia',
  artifacts: ['org.jolokia:jolokia-agent-jvm:2.6.0:jar:javaagent'],
};

export const REGISTRY_2: MavenBundle = {
  name: 'apicurio-registry-2',
  artifacts: ['io.apicurio:apicurio-registry-app:2.6.13.Final:tar.gz:all'],
};

export const REGISTRY_3: MavenBundle = {
  name: 'apicurio-registry-3',
  artifacts: ['io.apicurio:apicurio-registry-app:3.3.3:tar.gz:all'],
};

export const FLINK_VERSION = '2.2.1';

/** What Flink's distribution has in its lib/, which is not on Maven Central as a whole. */
export const FLINK: MavenBundle = {
  name: 'flink',
  libraries: [
    ...[
      'runtime-web',
      'clients',
      'table-api-java-bridge',
      'table-runtime',
      'table-planner-loader',
      'json',
      'connector-base',
      'connector-files',
    ].map((part) => `org.apache.flink:flink-${part}:${FLINK_VERSION}`),
    ...['core', 'slf4j-impl'].map((part) => `org.apache.logging.log4j:log4j-${part}:2.25.4`),
  ],
};

export const FLINK_KAFKA: MavenBundle = {
  name: 'flink-kafka',
  artifacts: ['org.apache.flink:flink-sql-connector-kafka:5.0.0-2.2'],
};

export const CONNECT_PLUGINS: MavenBundle[] = [
  { name: 'file-connectors', artifacts: apacheKafka('connect-file') },
  { name: 'mirrormaker', artifacts: apacheKafka('connect-mirror', 'connect-mirror-client') },
  {
    name: 'debezium-postgres',
    artifacts: ['io.debezium:debezium-connector-postgres:3.7.1.Final:tar.gz:plugin'],
  },
  {
    name: 'debezium-mysql',
    libraries: ['io.debezium:debezium-connector-mysql:3.7.1.Final'],
    provided: IN_THE_WORKER,
  },
  { name: 'debezium-jdbc', artifacts: ['io.debezium:debezium-connector-jdbc:3.6.0.Final:tar.gz:plugin'] },
  {
    name: 'mongodb-connectors',
    artifacts: ['org.mongodb.kafka:mongo-kafka-connect:2.0.1:jar:all'],
    services: {
      'org.apache.kafka.connect.sink.SinkConnector': 'com.mongodb.kafka.connect.MongoSinkConnector',
      'org.apache.kafka.connect.source.SourceConnector': 'com.mongodb.kafka.connect.MongoSourceConnector',
    },
  },
  {
    name: 'avro-converter',
    libraries: ['io.apicurio:apicurio-registry-utils-converter:2.6.13.Final'],
    provided: IN_THE_WORKER,
    services: {
      'org.apache.kafka.connect.storage.Converter': 'io.apicurio.registry.utils.converter.AvroConverter',
    },
  },
];
