import pLimit from 'p-limit';
import type { RegisteredSchema, RegistryClient } from '../../adapters/registry/index.ts';
import type { SchemaById, SchemaDiff, SubjectVersion } from '../../contract/schemas/subjects.ts';
import { HeddleError, notFound } from '../../platform/errors.ts';
import { fieldChanges, indented } from './diff.ts';
import { outlineOf } from './formats/index.ts';

const PARALLEL_READS = 4;

function wholeNumber(text: string, expected: string): number {
  if (/^[1-9]\d{0,9}$/.test(text) && Number(text) < 2 ** 31) return Number(text);
  throw new HeddleError('bad_request', `"${text}" is not ${expected}.`);
}

async function shownVersion(
  client: RegistryClient,
  subject: string,
  version: number | 'latest',
): Promise<RegisteredSchema> {
  const found = await client.version(subject, version);
  if (!found) throw notFound(version === 'latest' ? 'subject' : `version ${version} of the subject`, subject);
  return { ...found, schema: indented(found) };
}

export async function readVersion(
  client: RegistryClient,
  subject: string,
  version: string,
): Promise<SubjectVersion> {
  const wanted = version === 'latest' ? version : wholeNumber(version, 'a version number or "latest"');
  const found = await shownVersion(client, subject, wanted);
  const referrers = await pLimit(PARALLEL_READS).map(new Set(await client.referencedBy(found)), (id) =>
    client.versionsOf(id),
  );
  return { ...found, fields: outlineOf(found)?.fields ?? null, referencedBy: referrers.flat() };
}

export async function readSchema(client: RegistryClient, id: string): Promise<SchemaById> {
  const schemaId = wholeNumber(id, 'a schema id');
  const source = await client.schema(schemaId);
  if (!source) throw notFound('schema with the id', id);
  return { schemaId, ...source, schema: indented(source), versions: await client.versionsOf(schemaId) };
}

/** A first version is compared with itself. */
export async function diffVersions(
  client: RegistryClient,
  subject: string,
  range: { from?: number; to?: number },
): Promise<SchemaDiff> {
  const { subject: _newer, ...to } = await shownVersion(client, subject, range.to ?? 'latest');
  const older = range.from ?? (await client.versions(subject))?.findLast((version) => version < to.version);
  const { subject: _older, ...from } = await shownVersion(client, subject, older ?? to.version);
  return { from, to, changes: fieldChanges(from, to) };
}
