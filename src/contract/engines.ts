import type { Static } from 'typebox';
import { ConnectionTest, httpAccessFields, HttpEndpoint } from './connection.ts';
import { Choice, HttpUrl, Items, Optional, Shape, Text } from './fields.ts';
import { operationGroup } from './operation.ts';
import { commonSpecFields, commonViewFields, resourceOperations } from './resource.ts';

const Access = Choice(
  ['manage', 'operate', 'observe'],
  'What Heddle may do there: everything (the default), restarts only, or reading only.',
);
export type Access = Static<typeof Access>;

const ConnectEngineConfig = Shape(
  {
    ...HttpEndpoint.properties,
    system: Optional(Text('The Kafka system that the workers use; `default` unless given.')),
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
  'How to reach the Connect cluster.',
);
export type ConnectEngineConfig = Static<typeof ConnectEngineConfig>;

const ownFields = { type: Choice(['connect'], 'The type of engine.'), config: ConnectEngineConfig };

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
