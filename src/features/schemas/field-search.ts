import type { Page } from '../../contract/list.ts';
import type { FieldQuery, FoundField } from '../../contract/schemas/subjects.ts';
import { listPage } from '../../platform/listing.ts';
import type { Context } from './context.ts';
import { linksOf } from './links.ts';
import { liveTopicNames } from './subject-reads.ts';

/** The fields of every subject's latest version, from stored state. */
export async function findFields(
  context: Context,
  system: string,
  query: FieldQuery,
): Promise<Page<FoundField>> {
  const [subjects, live] = await Promise.all([
    context.store.withFields(system, query.q),
    liveTopicNames(context, system),
  ]);
  const found = subjects.flatMap(({ fields, ...known }) => {
    const topics = [...new Set(linksOf(known).map(({ topic }) => topic))].filter((topic) => live.has(topic));
    return fields.map((field) => ({ ...field, system, subject: known.subject, topics }));
  });
  return listPage(found, query, { sort: 'path', searched: ({ path }) => [path] });
}
