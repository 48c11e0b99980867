import type { Subject } from '../../../contract/alerts/alert.ts';
import { taskKind } from '../../../contract/batch/task.ts';
import { jobKind } from '../../../contract/jobs/job.ts';
import type { ResourceKind } from '../../../contract/resource.ts';
import { hasCode, notFound } from '../../../platform/errors.ts';
import { KafkaPlaces } from '../kafka-places.ts';
import type { AccessParts } from '../parts.ts';
import type { Place } from '../permit.ts';
import { at, keeping, type Asking, type Scopes } from './scope.ts';

/** An alert or a silence lies with the job, task or topic that it names. One that names none has no namespace. */
async function subjectPlacer({
  resources,
  systems,
  catalog,
}: AccessParts): Promise<(subject: Subject) => Place> {
  const namespacesOf = async (kind: ResourceKind): Promise<Map<string | undefined, string | null>> =>
    new Map((await resources.setOf(kind).all()).map(({ name, common }) => [name, common.namespace]));
  const [jobs, tasks, names] = await Promise.all([
    namespacesOf(jobKind),
    namespacesOf(taskKind),
    systems.names(),
  ]);
  // A cluster that has never been read must not hide the alerts about everything else.
  const unread = (error: unknown): undefined => {
    if (!hasCode(error, 'unavailable')) throw error;
  };
  const clusters = new Map<string | undefined, KafkaPlaces | undefined>();
  for (const name of names) clusters.set(name, await KafkaPlaces.of(catalog, name).catch(unread));

  return ({ job, task, topic, system = names.length === 1 ? names[0] : undefined }) => {
    const exact = (name: string | undefined): string | undefined => (name?.includes('*') ? undefined : name);
    const ofTopic = exact(topic) && clusters.get(system)?.topic(topic!).namespace;
    const name = job ?? task ?? topic;
    return {
      what: name === undefined ? 'alerts that name no job, task or topic' : `alerts about "${name}"`,
      namespace: jobs.get(exact(job)) ?? tasks.get(exact(task)) ?? ofTopic ?? null,
    };
  };
}

export function alertScopes(parts: AccessParts): Scopes {
  const visible = async ({
    permit,
  }: Asking<unknown, object>): Promise<(item: { subject: Subject }) => boolean> => {
    const placeOf = await subjectPlacer(parts);
    return ({ subject }) => permit.may('view', placeOf(subject).namespace);
  };
  return {
    'alerts.list': keeping(visible),
    async 'alerts.get'({ permit }, next) {
      const alert = await next();
      permit.require('view', (await subjectPlacer(parts))(alert.subject));
      return alert;
    },
    'silences.list': keeping(visible),
    'silences.create': at(async ({ body }) => (await subjectPlacer(parts))(body.subject ?? {})),
    'silences.delete': at(async ({ params }) => {
      const silence = (await parts.silences.all()).find(({ id }) => id === params.id);
      if (!silence) throw notFound('silence', params.id);
      return (await subjectPlacer(parts))(silence.subject);
    }),
  };
}
