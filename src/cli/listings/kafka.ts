import { fields, rows } from '../output/fields.ts';
import { section } from '../output/text.ts';
import { count, decimal, inline, status } from '../output/values.ts';
import { listing } from './listing.ts';

export const topicListing = listing({
  singular: 'topic',
  plural: 'topics',
  list: 'topics.list',
  get: 'topics.get',
  key: 'topic',
  columns: {
    TOPIC: (topic) => topic.topic,
    STATUS: (topic) => status(topic.topicStatus),
    PARTITIONS: (topic) => topic.partitions,
    RECORDS: (topic) => count(topic.records, topic.recordsExact),
    VOLUME: (topic) => topic.volume,
    'WRITES/S': (topic) => decimal(topic.writeRate),
    LAG: (topic) => topic.lag,
    SCHEMA: (topic) => topic.schemaName,
    'LAST-WRITE': (topic) => topic.dataUpdateDate,
  },
  async describe(topic, session) {
    const query = { system: topic.system, topicId: topic.topicId };
    const { items } = await session.call('topics.partitions', { params: { topic: topic.topic }, query });
    const { topic: name, ...rest } = topic;
    return [...fields({ topic: name, ...rest }), ...section('Partitions', rows(items))];
  },
});

export const namespaceListing = listing({
  singular: 'namespace',
  plural: 'namespaces',
  list: 'topics.namespaces',
  key: 'namespace',
  columns: {
    NAMESPACE: (namespace) => namespace.namespace,
    TOPICS: (namespace) => namespace.topics,
    UNUSED: (namespace) => namespace.unusedTopics,
    BYTES: (namespace) => namespace.volumeBytes,
  },
});

export const groupListing = listing({
  singular: 'group',
  plural: 'groups',
  list: 'groups.list',
  get: 'groups.get',
  key: 'group',
  columns: {
    GROUP: (group) => group.group,
    STATE: (group) => group.state,
    MEMBERS: (group) => group.members,
    LAG: (group) => group.lag,
    'LAG-SECONDS': (group) => decimal(group.lagSeconds, group.lagSecondsExact),
    PROGRESS: (group) => status(group.progress),
    TOPICS: (group) => inline(group.topics),
  },
});

export const subjectListing = listing({
  singular: 'subject',
  plural: 'subjects',
  aliases: ['schema', 'schemas'],
  list: 'subjects.list',
  get: 'subjects.get',
  key: 'subject',
  columns: {
    SUBJECT: (subject) => subject.subject,
    TYPE: (subject) => subject.type,
    VERSION: (subject) => subject.version,
    ID: (subject) => subject.schemaId,
    TOPICS: (subject) => inline(subject.topics.map((link) => link.topic)),
  },
  async describe(subject, session) {
    const request = { params: { subject: subject.subject }, query: { system: subject.system } };
    const { items } = await session.call('subjects.usage', request);
    return [...fields({ ...subject, topics: undefined }), ...section('Used by', rows(items))];
  },
});

export const fieldListing = listing({
  singular: 'field',
  plural: 'fields',
  list: 'subjects.fields',
  key: 'path',
  columns: {
    FIELD: (field) => field.path,
    TYPE: (field) => field.type,
    SUBJECT: (field) => field.subject,
    TOPICS: (field) => inline(field.topics),
  },
});
