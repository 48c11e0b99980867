import type { Encoding } from '../../contract/schemas/records.ts';
import type { TopicLink } from '../../contract/schemas/subjects.ts';
import { hasCode, notFound } from '../../platform/errors.ts';
import { Mismatch, schemaIdOf, type Codec, type Registry, type Schemas } from '../schemas/index.ts';

export interface Target {
  system: string;
  topic: string;
  part: TopicLink['part'];
}

export interface ChosenSchema {
  codec: Codec;
  messageType?: string;
}

async function latestOf({ client, codecs }: Registry, subject: string): Promise<Codec | null> {
  const latest = await client.version(subject, 'latest');
  return latest && codecs.ofRegistered(latest.schemaId);
}

/** The registry is asked, so that a schema registered a moment ago is not missed. */
async function topicCodec(
  schemas: Schemas,
  registry: Registry,
  { topic, part }: Target,
): Promise<Codec | null> {
  const own = await latestOf(registry, `${topic}-${part}`);
  if (own) return own;
  const [only, ...others] = await schemas.subjectsOf(registry.system, topic, part);
  if (others.length > 0)
    throw Mismatch.at('', `needs one of the subjects ${[only, ...others].join(', ')} to be named`);
  return only === undefined ? null : latestOf(registry, only);
}

/** The schema that an encoding names, else the topic's. Null for a topic without one. */
export async function chooseSchema(
  schemas: Schemas,
  target: Target,
  encoding: Encoding,
): Promise<ChosenSchema | null> {
  const { format, subject, schemaId, messageType } = encoding;
  const wanted = (format ?? subject ?? schemaId ?? messageType) !== undefined;
  const registry = await (wanted
    ? schemas.registries.get(target.system)
    : schemas.registries.find(target.system));
  if (!registry) return null;
  if (schemaId !== undefined) return { codec: await registry.codecs.ofRegistered(schemaId), messageType };
  const codec = await (subject === undefined
    ? topicCodec(schemas, registry, target)
    : latestOf(registry, subject));
  if (!codec && wanted) throw notFound('subject', subject ?? `${target.topic}-${target.part}`);
  return codec && { codec, messageType };
}

/** The schema that another key or value was written with, if the registry knows it. */
export async function schemaLike(
  schemas: Schemas,
  system: string,
  bytes: Buffer,
): Promise<ChosenSchema | null> {
  const schemaId = schemaIdOf(bytes);
  const registry = await schemas.registries.find(system);
  if (schemaId === null || !registry) return null;
  const codec = await registry.codecs.byId(schemaId).catch((error: unknown) => {
    if (hasCode(error, 'not_found')) return null;
    throw error;
  });
  const decoded = await codec?.decode(bytes).catch(() => null);
  return codec && { codec, messageType: decoded?.messageType ?? undefined };
}
