import type { Static } from 'typebox';
import { Choice, Flag, Items, Nullable, Optional, Shape, Text } from './fields.ts';
import { ConnectorConfig } from './jobs/job.ts';
import { PageOf } from './list.ts';
import { operationGroup } from './operation.ts';

const Plugin = Shape({
  class: Text('The connector class.'),
  direction: Choice(['source', 'sink'], 'Whether it writes to Kafka or reads from it.'),
  version: Nullable(Text('The installed version.')),
  connectorType: Text('The type that its jobs get.'),
  title: Text('A short name for people.'),
  example: Nullable(ConnectorConfig),
});
export type Plugin = Static<typeof Plugin>;

const ConfigField = Shape({
  name: Text('The key.'),
  type: Text("Connect's type: STRING, BOOLEAN, INT, SHORT, LONG, DOUBLE, LIST, CLASS or PASSWORD."),
  displayName: Text('Its label.'),
  documentation: Text("The plugin's own explanation."),
  group: Nullable(Text('The section that it belongs to.')),
  importance: Text('HIGH, MEDIUM or LOW.'),
  required: Flag('Whether it has no default.'),
  defaultValue: Nullable(Text('What applies when it is left out.')),
  secret: Flag('Whether Heddle masks it.'),
  visible: Flag('Whether it applies to this config.'),
  recommendedValues: Items(Text('A value.'), 'Values that the plugin suggests.'),
  errors: Items(Text('An error.'), 'What is wrong with its value.'),
});
export type ConfigField = Static<typeof ConfigField>;

export const pluginOperations = operationGroup('plugins', {
  list: {
    method: 'GET',
    path: '/engines/{name}/plugins',
    summary: 'List the connectors installed on an engine',
    permission: 'view',
    response: PageOf(Plugin),
  },
  validate: {
    method: 'POST',
    path: '/engines/{name}/validate',
    summary: "Describe and check a config, key by key, with the plugin's own definitions",
    description: 'Answers 200 for an invalid config too. Only `connector.class` is needed.',
    permission: 'edit',
    reads: true,
    body: Shape({
      connectorConfig: ConnectorConfig,
      job: Optional(Text('The job being written. Masks stand for its stored secrets.')),
    }),
    response: Shape({
      valid: Flag('Whether no key has an error.'),
      fields: Items(ConfigField, "Every key that the plugin declares, in the plugin's order."),
    }),
  },
});
