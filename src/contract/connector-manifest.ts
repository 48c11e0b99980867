import type { Static } from 'typebox';
import { Choice, Dictionary, Items, Optional, Shape, Text } from './fields.ts';

/**
 * How to name the datasets on a connector's far side. In a template, `{key}` is the config's value, `{key|text}` has a
 * default, `{key:host}` is the host and port of a URL or list of servers, `{key:path}` is a URL's path without its slash,
 * `{key:scheme}` is its scheme in OpenLineage's naming, and `{item}` is each entry of `each`. Of the keys in
 * `{one,other}` the first that is set counts. In what a sink's name comes to, `${topic}` is each of its topics.
 */
const DatasetRule = Shape({
  namespace: Text('A template for the OpenLineage namespace.'),
  name: Text('A template for the name. A rule whose templates name a missing key gives nothing.'),
  each: Optional(Text('A key that holds a comma-separated list, or `$topics` for the topics of the job.')),
  topic: Optional(Text("For a source: a template, ending in `{item}`, for the topic of each entry's rows.")),
  dots: Optional(Text('For a sink: what the dots of `${topic}` become.')),
  unless: Optional(Items(Text('A key.'), 'With one of these set, `topic` and `dots` do not hold.')),
});
export type DatasetRule = Static<typeof DatasetRule>;

/** Its templates know `{key}` and `{key|text}`. */
const Reach = Shape(
  {
    database: Text('A template for the URL of the PostgreSQL or MySQL database that it connects to.'),
    topicPrefix: Optional(Text('For a source: a template for what all of its topics start with.')),
    topics: Optional(Items(Text('A template.'), 'For a source: other topics that it reads or writes.')),
    keys: Items(
      Text('A key. `*` stands for any text.'),
      'Its keys that lead to no other host, file or topic.',
    ),
  },
  'All that it can touch. Without this, only those with rights on everything may use it.',
);

/** The content of connectors/<name>/manifest.json. */
export const ConnectorManifest = Shape({
  type: Text('The connectorType of its jobs.', { pattern: '^CONNECT_(SOURCE|SINK)_[A-Z0-9_]+$' }),
  title: Text('A short name for people.'),
  direction: Choice(['source', 'sink'], 'Whether it writes to Kafka or reads from it.'),
  classes: Items(Text('A full class name.'), 'The classes that it covers.', { minItems: 1 }),
  secretKeys: Items(Text('A key.'), 'Keys to mask, beside those that the plugin declares as passwords.'),
  topicKeys: Optional(
    Items(Text('A key.'), 'For a source: keys that name its topics before it has written to any.'),
  ),
  datasets: Items(DatasetRule, 'What it reads or writes outside Kafka.'),
  reach: Optional(Reach),
  singleRecordConfig: Optional(
    Dictionary(
      Text('A value.'),
      'For a sink: settings that make it write one record at a time, without retries.',
    ),
  ),
});
export type ConnectorManifest = Static<typeof ConnectorManifest>;
