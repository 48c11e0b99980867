import type { Subject } from '../../../contract/alerts/alert.ts';
import { taskKind } from '../../../contract/batch/task.ts';
import { jobKind } from '../../../contract/jobs/job.ts';
import { zoneKind } from '../../../contract/landing/zone.ts';
import { pipelineKind } from '../../../contract/pipelines/pipeline.ts';
import { hasCode, notFound } from '../../../platform/errors.ts';
import { KafkaPlaces } from '../kafka-places.ts';
import type { AccessParts } from '../parts.ts';
import type { Place } from '../permit.ts';
import { at, keeping, type Asking, type Scopes } from './scope.ts';

const OWNERS = [
  ['job', jobKind],
  ['task', taskKind],
  ['pipeline', pipelineKind],
  ['zone', zoneKind],
] as const;

const exact = (name: string | undefined): string | undefined => (name?.includes('*') ? undefined : name);

/** A cluster that has never been read must not hide the alerts about everything else. */
function unread(error: unknown): undefined {
  if (!hasCode(error, 'unavailable')) throw error;
}

/** An alert or a silence lies with the resource or topic that it names. One that names none has no namespace. */
async function subjectPlacer({
  resources,
  systems,
  catalog,
}: AccessParts): Promise<(subject: Subject) => Place> {
  const namespaces = new Map<string, string | null>();
  for (const [field, kind] of OWNERS)
    for (const { name, common } of await resources.setOf(kind).all())
      namespaces.set(`${field}/${name}`, common.namespace);
  const names = await systems.names();
  const clusters = new Map<string | undefined, KafkaPlaces | undefined>();
  for (const name of names) clusters.set(name, await KafkaPlaces.of(catalog, name).catch(unread));

  return (subject) => {
    const [field] = OWNERS.find(([one]) => exact(subject[one])) ?? [];
    if (field)
      return {
        what: `alerts about "${subject[field]}"`,
        namespace: namespaces.get(`${field}/${subject[field]}`) ?? null,
      };
    const { topic, system = names.length === 1 ? names[0] : undefined } = subject;
    const place = exact(topic) && clusters.get(system)?.topic(topic!);
    return place || { what: 'alerts about no one resource or topic', namespace: null };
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
