import type { Static } from 'typebox';
import { ConnectionTest, HttpEndpoint, TlsConfig } from './connection.ts';
import { databaseConfigs } from './batch/ends/database.ts';
import { HeddleConfig } from './batch/ends/heddle.ts';
import { RestConfig } from './batch/ends/rest.ts';
import { storageConfigs } from './batch/ends/storage.ts';
import {
  Choice,
  ConfiguredByType,
  Fields,
  HttpUrl,
  Items,
  Optional,
  Secret,
  Shape,
  Tagged,
  Text,
} from './fields.ts';
import { operationGroup } from './operation.ts';
import { commonSpecFields, commonViewFields, resourceOperations, type CommonSpec } from './resource.ts';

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

/** The schema of each type's `config`. */
export const systemConfigs = {
  kafka: KafkaSystemConfig,
  ...databaseConfigs,
  ...storageConfigs,
  rest: RestConfig,
  heddle: HeddleConfig,
};
export type SystemType = keyof typeof systemConfigs;
type ConfigOf<T extends SystemType> = Static<(typeof systemConfigs)[T]>;
export const SystemType = Choice(Object.keys(systemConfigs) as SystemType[], 'The type of system.');

const ownFields = {
  type: SystemType,
  config: Fields<ConfigOf<SystemType>>('How to reach it. Each type has its own fields.'),
};

const SystemSpec = ConfiguredByType(Shape({ ...commonSpecFields, ...ownFields }), systemConfigs);
/** A system of one of the types `T`. */
export type SystemSpec<T extends SystemType = SystemType> = {
  [K in T]: CommonSpec & { type: K; config: ConfigOf<K> };
}[T];
const System = ConfiguredByType(Shape({ ...commonViewFields, ...ownFields }), systemConfigs);
export type System = Static<typeof System>;

export const systemKind = {
  kind: 'System',
  collection: 'systems',
  noun: 'system',
  spec: SystemSpec,
  view: System,
  filters: { type: Optional(Items(SystemType, 'Keeps the systems of these types.')) },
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
      reads: true,
      response: ConnectionTest,
    },
  }),
};
