import type { Page } from '../../contract/list.ts';
import type { Subject, SubjectQuery, SubjectSummary, TopicUsage } from '../../contract/schemas/subjects.ts';
import { hasCode, messageOf, notFound } from '../../platform/errors.ts';
import { listPage } from '../../platform/listing.ts';
import { remember, type Context } from './context.ts';
import { requireSwept } from './first-sweep.ts';
import { dependentLinks, linksOf } from './links.ts';
import type { Registry } from './registries.ts';
import type { KnownSubject } from './store.ts';

export async function liveTopicNames({ topics }: Context, system: string): Promise<Set<string>> {
  return new Set((await topics.liveTopics(system)).map(({ topic }) => topic));
}

function summaryOf(system: string, known: KnownSubject, live: Set<string>): SubjectSummary {
  const { type = null, version = null, schemaId = null, recordName = null } = known.latest ?? {};
  const topics = linksOf(known).filter(({ topic }) => live.has(topic));
  const updateDate = known.updateDate.toISOString();
  return { system, subject: known.subject, type, version, schemaId, recordName, topics, updateDate };
}

export async function listSubjects(
  context: Context,
  system: string,
  query: SubjectQuery,
): Promise<Page<SubjectSummary>> {
  const [subjects, live] = await Promise.all([context.store.all(system), liveTopicNames(context, system)]);
  const found = subjects
    .map((known) => summaryOf(system, known, live))
    .filter(({ type }) => !query.type || type === query.type)
    .filter(({ topics }) => !query.topic || topics.some(({ topic }) => topic === query.topic));
  return listPage(found, query, {
    sort: 'subject',
    searched: ({ subject, recordName }) => [subject, recordName],
  });
}

/** Asks the registry for one subject's latest version now, instead of waiting for its turn in the sweep. */
export async function refresh(
  context: Context,
  { system, client }: Registry,
  subject: string,
): Promise<void> {
  const [before, now] = await Promise.all([
    context.store.find(system, subject),
    client.version(subject, 'latest'),
  ]);
  await remember(context, system, subject, { before, now });
}

/** While the registry is down, a subject that is known is given as it was last seen. */
export async function readSubject(context: Context, registry: Registry, subject: string): Promise<Subject> {
  const { system, client } = registry;
  const asked = await Promise.all([
    client.versions(subject),
    client.compatibility(subject),
    refresh(context, registry, subject),
  ]).then(
    ([versions, compatibility]) => ({ versions, compatibility, error: null }),
    async (error: unknown) => {
      const outage = hasCode(error, 'unavailable') || hasCode(error, 'upstream_error');
      if (!outage || !(await context.store.find(system, subject))) throw error;
      return { versions: null, compatibility: null, error: messageOf(error) };
    },
  );
  const known = await context.store.find(system, subject);
  if (!known) throw notFound('subject', subject);
  return { ...summaryOf(system, known, await liveTopicNames(context, system)), ...asked };
}

/** Who would notice a change of the subject. One that is not registered yet has the topic that its name gives. */
export async function usageOf(context: Context, system: string, subject: string): Promise<TopicUsage[]> {
  await Promise.all([requireSwept(context, 'kafka', system), requireSwept(context, 'registry', system)]);
  const [subjects, live, users] = await Promise.all([
    context.store.all(system),
    liveTopicNames(context, system),
    context.datasets.topicUsers(system),
  ]);
  if (!subjects.some((known) => known.subject === subject)) {
    subjects.push({ subject, latest: null, seenIn: [], updateDate: context.platform.clock.now() });
  }
  const links = dependentLinks(subject, subjects).filter(({ topic }) => live.has(topic));
  const groups = await context.topics.groupsOf(
    system,
    links.map(({ topic }) => topic),
  );
  return links.map((link) => ({
    ...link,
    readers: users.get(link.topic)?.readers.map(({ name }) => name) ?? [],
    writers: users.get(link.topic)?.writers.map(({ name }) => name) ?? [],
    groups: groups.get(link.topic) ?? [],
  }));
}
