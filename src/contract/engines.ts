import type { Static } from 'typebox';
import { ConnectionTest, httpAccessFields, HttpEndpoint } from './connection.ts';
import { Choice, HttpUrl, Items, Optional, Shape, Text, Whole } from './fields.ts';
import { operationGroup } from './operation.ts';
import { commonSpecFields, commonViewFields, resourceOperations } from './resource.ts';

const Access = Choice(
  ['manage', 'operate', 'observe'],
  'What Heddle may do there: everything (the default), restarts only, or reading only.',
);
export type Access = Static<typeof Access>;

/** The settings that only one type of engine has. */
export const engineTypeFields = {
  connect: {
    metricsUrls: Optional(
      Items(
        HttpUrl(
          "A Jolokia agent (ending in /jolokia) or a JMX exporter. {workerHost} stands for each worker's host.",
        ),
        'Connect: where to read exact counters. Without any, rows are counted from offsets.',
        { maxItems: 200 },
      ),
    ),
    metricsAuth: Optional(Shape(httpAccessFields, 'Connect: how to sign in to the metrics URLs.')),
  },
  flink: {
    brokers: Optional(
      Items(
        Text('host:port', { format: 'host-port' }),
        "Flink: the system's brokers, if it reaches them at other addresses than Heddle does.",
        { minItems: 1, maxItems: 100 },
      ),
    ),
    registryUrl: Optional(HttpUrl("Flink: the system's registry, if it reaches it at another address.")),
    transactionTimeoutSeconds: Optional(
      Whole(
        "Flink: the longest outage that loses no output; 900 unless given. At most the brokers' transaction.max.timeout.ms.",
        {
          minimum: 1,
          maximum: 2_000_000,
        },
      ),
    ),
  },
};

const EngineConfig = Shape(
  {
    ...HttpEndpoint.properties,
    system: Optional(Text('The Kafka system that it uses; `default` unless given.')),
    ...engineTypeFields.connect,
    ...engineTypeFields.flink,
  },
  "How to reach Connect's REST API, or that of Flink's JobManager.",
);
export type EngineConfig = Static<typeof EngineConfig>;

const ownFields = {
  type: Choice(['connect', 'flink'], 'The type of engine. It cannot change.'),
  config: EngineConfig,
};

const EngineSpec = Shape({ ...commonSpecFields, ...ownFields, access: Optional(Access) });
export type EngineSpec = Static<typeof EngineSpec>;
const Engine = Shape({ ...commonViewFields, ...ownFields, access: Access });
export type Engine = Static<typeof Engine>;

export const engineKind = {
  kind: 'Engine',
  collection: 'engines',
  noun: 'engine',
  spec: EngineSpec,
  view: Engine,
  filters: {},
  sortable: ['name', 'type', 'updateDate'],
  permission: 'admin',
} as const;

export const engineOperations = {
  ...resourceOperations(engineKind),
  ...operationGroup('engines', {
    test: {
      method: 'POST',
      path: '/engines/{name}/test',
      summary: 'Test the connection',
      permission: 'operate',
      response: ConnectionTest,
    },
  }),
};
