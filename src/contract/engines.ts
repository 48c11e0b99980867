import type { Static } from 'typebox';
import { ConnectionTest, httpAccessFields, HttpEndpoint } from './connection.ts';
import { Choice, ConfiguredByType, Fields, HttpUrl, Items, Optional, Shape, Text, Whole } from './fields.ts';
import { operationGroup } from './operation.ts';
import { commonSpecFields, commonViewFields, resourceOperations, type CommonSpec } from './resource.ts';

const Access = Choice(
  ['manage', 'operate', 'observe'],
  'What Heddle may do there: everything (the default), restarts only, or reading only.',
);
export type Access = Static<typeof Access>;

const typeFields = {
  connect: {
    metricsUrls: Optional(
      Items(
        HttpUrl(
          "A Jolokia agent (ending in /jolokia) or a JMX exporter. {workerHost} stands for each worker's host.",
        ),
        'Where to read exact counters. Without any, rows are counted from offsets.',
        { maxItems: 200 },
      ),
    ),
    metricsAuth: Optional(Shape(httpAccessFields, 'How to sign in to the metrics URLs.')),
  },
  flink: {
    brokers: Optional(
      Items(
        Text('host:port', { format: 'host-port' }),
        "The system's brokers, if it reaches them at other addresses than Heddle does.",
        { minItems: 1, maxItems: 100 },
      ),
    ),
    registryUrl: Optional(HttpUrl("The system's registry, if it reaches it at another address.")),
    transactionTimeoutSeconds: Optional(
      Whole(
        "The longest outage that loses no output; 900 unless given. At most the brokers' transaction.max.timeout.ms.",
        {
          minimum: 1,
          maximum: 2_000_000,
        },
      ),
    ),
  },
};

const clusterFields = {
  ...HttpEndpoint.properties,
  system: Optional(Text('The Kafka system that it uses; `default` unless given.')),
};

/** Where tasks run unless they name an engine. It is there without being declared; declare it to change its settings. */
export const EMBEDDED_ENGINE = 'embedded';
export const embeddedDefaults = { memoryMb: 512 } as const;

/** The schema of each type's `config`. */
const engineConfigs = {
  connect: Shape({ ...clusterFields, ...typeFields.connect }, "How to reach Connect's REST API."),
  flink: Shape({ ...clusterFields, ...typeFields.flink }, "How to reach the REST API of Flink's JobManager."),
  embedded: Shape(
    {
      memoryMb: Optional(
        Whole(
          `The memory of one load, beyond which it spills to disk; ${embeddedDefaults.memoryMb} unless given.`,
          {
            minimum: 64,
            maximum: 1_000_000,
          },
        ),
      ),
      threads: Optional(
        Whole("The threads of one load; as many as the runner's host has cores unless given.", {
          minimum: 1,
          maximum: 1024,
        }),
      ),
    },
    'The limits of DuckDB, which runs in a process of its own for each load.',
  ),
};
export type EngineConfig = Static<typeof engineConfigs.connect> & Static<typeof engineConfigs.flink>;
export type EmbeddedConfig = Static<typeof engineConfigs.embedded>;

const EngineType = Choice(['connect', 'flink', 'embedded'], 'The type of engine. It cannot change.');
const ownFields = {
  type: EngineType,
  config: Fields<Partial<EngineConfig> & EmbeddedConfig>('Its settings. Each type has its own fields.'),
};

const EngineSpec = ConfiguredByType(
  Shape({ ...commonSpecFields, ...ownFields, access: Optional(Access) }),
  engineConfigs,
);
/** An engine that is a cluster of its own, and runs jobs. */
export type EngineSpec = CommonSpec & { type: 'connect' | 'flink'; config: EngineConfig; access?: Access };
export type AnyEngineSpec =
  EngineSpec | (CommonSpec & { type: 'embedded'; config: EmbeddedConfig; access?: Access });
const Engine = ConfiguredByType(Shape({ ...commonViewFields, ...ownFields, access: Access }), engineConfigs);
export type Engine = Static<typeof Engine>;

export const engineKind = {
  kind: 'Engine',
  collection: 'engines',
  noun: 'engine',
  spec: EngineSpec,
  view: Engine,
  filters: { type: Optional(Items(EngineType, 'Keeps the engines of these types.')) },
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
      reads: true,
      response: ConnectionTest,
    },
  }),
};
