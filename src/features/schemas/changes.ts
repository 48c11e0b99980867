import type { SchemaSource } from '../../adapters/registry/index.ts';
import type { Compatibility, NewSchema } from '../../contract/schemas/schema.ts';
import type { Registered, SchemaCheck } from '../../contract/schemas/subjects.ts';
import { HeddleError, notFound } from '../../platform/errors.ts';
import type { Context } from './context.ts';
import { fieldChanges, isSameSchema } from './diff.ts';
import type { Registry } from './registries.ts';
import { refresh, usageOf } from './subject-reads.ts';

const MAX_SUBJECT_LENGTH = 512;

type Examined = Omit<SchemaCheck, 'usage'> & { source: SchemaSource; existingId: number | null };

/** Changes nothing. Throws `invalid` for a text that is no schema, which some registries would take. */
export async function examine(
  { client, codecs }: Registry,
  subject: string,
  given: NewSchema,
): Promise<Examined> {
  if (subject.length > MAX_SUBJECT_LENGTH || /\p{Cc}/u.test(subject)) {
    throw new HeddleError(
      'invalid',
      `A subject's name has at most ${MAX_SUBJECT_LENGTH} characters, and no control character.`,
    );
  }
  const [latest, compatibility] = await Promise.all([
    client.version(subject, 'latest'),
    client.compatibility(subject),
  ]);
  const source = {
    type: given.type ?? latest?.type ?? 'AVRO',
    schema: given.schema.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'),
    references: given.references ?? [],
  };
  await codecs.check(source);
  const existing = latest && (isSameSchema(latest, source) ? latest : await client.find(subject, source));
  const verdict =
    latest && !existing
      ? await client.verdict(subject, source, compatibility)
      : { compatible: true, messages: [] };
  return {
    ...verdict,
    compatibility,
    latestVersion: latest?.version ?? null,
    existingVersion: existing?.version ?? null,
    existingId: existing?.schemaId ?? null,
    changes: fieldChanges(latest, source),
    source,
  };
}

export function requireCompatible(subject: string, { compatible, compatibility, messages }: Examined): void {
  if (compatible) return;
  throw new HeddleError(
    'conflict',
    `The schema is not ${compatibility} compatible with "${subject}". ${messages[0] ?? ''}`.trim(),
    {
      hint: "Change the schema, or the subject's compatibility level.",
      errors: messages.map((message) => ({ path: '/schema', message })),
    },
  );
}

export async function register(
  context: Context,
  registry: Registry,
  subject: string,
  given: NewSchema,
): Promise<Registered> {
  const examined = await examine(registry, subject, given);
  requireCompatible(subject, examined);
  const { source, existingId, existingVersion } = examined;
  if (existingId !== null && existingVersion !== null) {
    await refresh(context, registry, subject);
    return { subject, version: existingVersion, schemaId: existingId, created: false };
  }
  const schemaId = await registry.client.register(subject, source);
  const [registered] = await Promise.all([
    registry.client.find(subject, source),
    refresh(context, registry, subject),
  ]);
  if (!registered) {
    throw new HeddleError(
      'upstream_error',
      `The registry took the schema as id ${schemaId}, but does not show it yet.`,
    );
  }
  return {
    subject,
    version: registered.version,
    schemaId,
    created: registered.version > (examined.latestVersion ?? 0),
  };
}

/** Apicurio answers as if it had set the level of a subject that does not exist, so that is ruled out first. */
export async function setCompatibility(
  { client }: Registry,
  subject: string,
  level: Compatibility,
): Promise<void> {
  if (!(await client.versions(subject))) throw notFound('subject', subject);
  await client.setCompatibility(subject, level);
}

export async function deleteSubject(
  context: Context,
  { system, client }: Registry,
  subject: string,
  force: boolean,
): Promise<void> {
  if (!(await client.versions(subject))) throw notFound('subject', subject);
  const [used] = force ? [] : await usageOf(context, system, subject);
  if (used) {
    throw new HeddleError('conflict', `The topic "${used.topic}" uses the subject "${subject}".`, {
      hint: 'Its producers may fail without it. Pass force=true to delete it anyway.',
    });
  }
  await client.deleteSubject(subject);
  await context.store.remove(system, subject);
}
