import type { Static } from 'typebox';
import { ConnectionTest, HttpEndpoint, TlsConfig } from './connection.ts';
import { Choice, HttpUrl, Items, Optional, Secret, Shape, Tagged, Text } from './fields.ts';
import { operationGroup } from './operation.ts';
import { commonSpecFields, commonViewFields, resourceOperations } from './resource.ts';

/** The system and the engine that the settings declare, and that a request means when it names none. */
export const DEFAULT_NAME = 'default';

const Sasl = Tagged(
  'mechanism',
  [
    Shape({
      mechanism: Choice(['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'], 'Signs in with a password.'),
      username: Text('The user.'),
      password: Secret("The user's password."),
    }),
    Shape({
      mechanism: Choice(
        ['OAUTHBEARER'],
        'Signs in with a fixed token, or one from the client credentials grant.',
      ),
      token: Optional(Secret('A fixed token.')),
      tokenUrl: Optional(HttpUrl("The provider's token endpoint.")),
      clientId: Optional(Text('The client to ask as.')),
      clientSecret: Optional(Secret("The client's secret.")),
      scope: Optional(Text('The scope to ask for.')),
    }),
    Shape({
      mechanism: Choice(
        ['AWS_MSK_IAM'],
        "Signs in to Amazon MSK, with AWS's default credentials unless keys are given.",
      ),
      region: Text("The cluster's region."),
      accessKeyId: Optional(Text('An access key.')),
      secretAccessKey: Optional(Secret("The access key's secret.")),
      sessionToken: Optional(Secret('The session token of temporary keys.')),
      roleArn: Optional(Text('A role to assume.')),
    }),
  ],
  'How to sign in to the brokers.',
);

const KafkaSystemConfig = Shape(
  {
    brokers: Items(Text('host:port', { format: 'host-port' }), 'The brokers to ask first.', {
      minItems: 1,
      maxItems: 100,
    }),
    tls: Optional(TlsConfig),
    sasl: Optional(Sasl),
    registry: Optional(Shape(HttpEndpoint.properties, "A schema registry that speaks Confluent's API.")),
  },
  'How to reach the cluster.',
);
export type KafkaSystemConfig = Static<typeof KafkaSystemConfig>;

const ownFields = { type: Choice(['kafka'], 'The type of system.'), config: KafkaSystemConfig };

const SystemSpec = Shape({ ...commonSpecFields, ...ownFields });
export type SystemSpec = Static<typeof SystemSpec>;
const System = Shape({ ...commonViewFields, ...ownFields });
export type System = Static<typeof System>;

export const systemKind = {
  kind: 'System',
  collection: 'systems',
  noun: 'system',
  spec: SystemSpec,
  view: System,
  filters: {},
  sortable: ['name', 'type', 'updateDate'],
  permission: 'admin',
} as const;

export const systemOperations = {
  ...resourceOperations(systemKind),
  ...operationGroup('systems', {
    test: {
      method: 'POST',
      path: '/systems/{name}/test',
      summary: 'Test the connection',
      permission: 'operate',
      response: ConnectionTest,
    },
  }),
};
