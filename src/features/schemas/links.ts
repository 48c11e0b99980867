import { createHash } from 'node:crypto';
import type { RegisteredSchema } from '../../adapters/registry/index.ts';
import type { TopicLink } from '../../contract/schemas/subjects.ts';
import { outlineOf } from './formats/index.ts';
import type { KnownSubject, Latest, StoredField } from './store.ts';

/** These keep a subject within the size of a document. */
const MAX_FIELDS = 2000;
const MAX_FIELD_TEXT = 500;

export interface TopicSchema {
  schemaId: number;
  schemaName: string;
  schemaVersion: number;
  namespace: string | null;
}

export function digestOf({ version, schemaId, schema }: RegisteredSchema): string {
  return createHash('sha256').update(`${version}/${schemaId}/${schema}`).digest('base64url').slice(0, 16);
}

export function latestOf(registered: RegisteredSchema): { latest: Latest; fields: StoredField[] } {
  const { subject, type, version, schemaId, references } = registered;
  const { recordNames = [], namespace = null, fields = [] } = outlineOf(registered) ?? {};
  const own = recordNames.find((name) => subject === name || subject.endsWith(`-${name}`));
  const latest: Latest = {
    type,
    version,
    schemaId,
    digest: digestOf(registered),
    recordName: own ?? recordNames[0] ?? null,
    namespace,
    naming: own === undefined ? null : own === subject ? 'record' : 'topic-record',
    references: references.map((reference) => reference.subject),
    hasFields: true,
  };
  const cut = (text: string): string => text.slice(0, MAX_FIELD_TEXT);
  return {
    latest,
    fields: fields.slice(0, MAX_FIELDS).map((field) => ({ path: cut(field.path), type: cut(field.type) })),
  };
}

/** The topics that a subject describes, whether or not they exist. */
export function linksOf({ subject, latest, seenIn }: KnownSubject): TopicLink[] {
  const [, topic, part] = /^(.+)-(key|value)$/.exec(subject) ?? [];
  if (topic) return [{ topic, part: part as TopicLink['part'], strategy: 'topic' }];
  if (seenIn.length > 0 || latest?.naming !== 'topic-record') return seenIn;
  // The name does not say whether it is for keys or values. Values are assumed until a record shows otherwise.
  return [
    { topic: subject.slice(0, -latest.recordName!.length - 1), part: 'value', strategy: 'topic-record' },
  ];
}

/** Of several subjects, `<topic>-value` wins, and then the one with the newest schema. */
export function valueSchemas(subjects: KnownSubject[]): Map<string, TopicSchema> {
  const schemas = new Map<string, TopicSchema>();
  for (const known of subjects) {
    if (!known.latest) continue;
    const { schemaId, version, namespace } = known.latest;
    for (const { topic, part, strategy } of linksOf(known)) {
      const rival = schemas.get(topic);
      const loses = rival && (rival.schemaName === `${topic}-value` || rival.schemaId > schemaId);
      if (part === 'key' || (loses && strategy !== 'topic')) continue;
      schemas.set(topic, { schemaId, schemaName: known.subject, schemaVersion: version, namespace });
    }
  }
  return schemas;
}

/** A subject's own topics, then those of every subject that refers to it, however indirectly. */
export function dependentLinks(
  subject: string,
  subjects: KnownSubject[],
): (TopicLink & { through: string | null })[] {
  const reached = new Set([subject]);
  for (let size = 0; size < reached.size;) {
    size = reached.size;
    for (const known of subjects) {
      if (known.latest?.references.some((name) => reached.has(name))) reached.add(known.subject);
    }
  }
  return subjects
    .filter((known) => reached.has(known.subject))
    .flatMap((known) =>
      linksOf(known).map((link) => ({ ...link, through: known.subject === subject ? null : known.subject })),
    )
    .sort(
      (a, b) => Number(a.through !== null) - Number(b.through !== null) || a.topic.localeCompare(b.topic),
    );
}
