import { KafkaPlaces } from '../kafka-places.ts';
import { clusterView, namespaceOf, prefixOf } from '../../topics/index.ts';
import type { AccessParts } from '../parts.ts';
import type { Place } from '../permit.ts';
import { after, at, keeping, type Asking, type Scope, type Scopes } from './scope.ts';

type Of<Param extends string, Body = unknown> = Asking<
  Record<Param, string>,
  { system?: string; topicId?: string },
  Body
>;

export function kafkaScopes({ catalog }: AccessParts): Scopes {
  const places = ({ system }: { system?: string }): Promise<KafkaPlaces> => KafkaPlaces.of(catalog, system);
  const topic = at(async ({ params, query }: Of<'topic'>) => (await places(query)).topic(params.topic));
  const group = at(async ({ params, query }: Of<'group'>) => (await places(query)).group(params.group));
  const subject = at(async ({ params, query }: Of<'subject'>) =>
    (await places(query)).subject(params.subject),
  );
  const subjectChange = at(async ({ params, query }: Of<'subject'>) =>
    (await places(query)).subjectToChange(params.subject),
  );

  /** These routes also answer for a topic that was deleted. */
  const topicThatWas = at(async ({ params: { topic: name }, query }: Of<'topic'>): Promise<Place> => {
    const snapshot = await catalog.snapshot(query.system);
    const live = snapshot.topics.get(name);
    const fits = ({ id }: { id: string }): boolean => (query.topicId ?? id) === id;
    const document =
      live && fits(live) ? live : (await catalog.deletedTopics(snapshot.system, name)).find(fits);
    return {
      what: `the topic "${name}"`,
      namespace: document ? namespaceOf(document, snapshot) : prefixOf(name) || null,
    };
  });

  const seesSubject = async ({
    permit,
    query,
  }: Of<never>): Promise<(one: { subject: string }) => boolean> => {
    const known = await places(query);
    return (one) => permit.may('view', known.subject(one.subject).namespace);
  };

  type WithSchema = Of<'subject', { references?: { subject: string }[] }>;
  const withReferences =
    (scope: Scope<Of<'subject'>>): Scope<WithSchema> =>
    async (asking, next) => {
      const known = await places(asking.query);
      for (const { subject: name } of asking.body.references ?? [])
        asking.permit.require('view', known.subject(name));
      return scope(asking, next);
    };

  return {
    'topics.list': keeping(
      ({ permit }) =>
        ({ namespace }) =>
          permit.may('view', namespace),
    ),
    'topics.namespaces': keeping(
      ({ permit }) =>
        ({ namespace }) =>
          permit.may('view', namespace),
    ),
    async 'topics.cluster'({ permit, query }) {
      const [snapshot, known] = await Promise.all([catalog.snapshot(query.system), places(query)]);
      const sees = ({ namespace }: Place): boolean => permit.may('view', namespace);
      return clusterView({
        system: snapshot.system,
        cluster: snapshot.cluster,
        topics: new Map([...snapshot.topics].filter(([name]) => sees(known.topic(name)))),
        groupDocuments: new Map(
          [...snapshot.groupDocuments].filter(([name]) => known.group(name).every(sees)),
        ),
      });
    },
    'topics.get': topicThatWas,
    'topics.dependents': topicThatWas,
    'topics.partitions': topicThatWas,
    'topics.series': topicThatWas,
    'topics.create': after(async ({ permit, query, body: { topic: name, namespace, schema } }) => {
      const known = await places(query);
      permit.require('edit', { ...known.topic(name), path: '/topic' });
      if (namespace) permit.require('edit', { what: 'a topic there', namespace, path: '/namespace' });
      for (const reference of schema?.references ?? [])
        permit.require('view', known.subject(reference.subject));
    }),
    // Whoever moves a topic decides who reads it, so must be allowed to read it.
    'topics.update': after(async ({ permit, params, query, body }) => {
      const from = (await places(query)).topic(params.topic);
      permit.require('edit', from);
      const namespace = body.namespace || prefixOf(params.topic) || null;
      if (body.namespace === undefined || namespace === from.namespace) return;
      permit.require('edit', { what: 'a topic there', namespace, path: '/namespace' });
      permit.require('records', { ...from, what: `moving ${from.what}`, path: '/namespace' });
    }),
    'topics.delete': topic,
    'records.list': topic,
    'records.follow': topic,
    'records.produce': topic,

    'groups.list': keeping(async ({ permit, query }) => {
      const known = await places(query);
      return (one) => known.group(one.group).every(({ namespace }) => permit.may('view', namespace));
    }),
    'groups.get': group,
    'groups.series': group,
    'groups.resetOffsets': at(async ({ params, query, body }) => {
      const known = await places(query);
      return [...known.group(params.group), ...(body.topic === undefined ? [] : [known.topic(body.topic)])];
    }),

    'subjects.list': keeping(seesSubject),
    'subjects.fields': keeping(seesSubject),
    'subjects.get': subject,
    'subjects.version': subject,
    'subjects.diff': subject,
    'subjects.usage': subject,
    'subjects.check': withReferences(subject),
    'subjects.register': withReferences(subjectChange),
    'subjects.setCompatibility': subjectChange,
    'subjects.delete': subjectChange,
  };
}
