import type { Column, TransformInput } from '../../contract/transforms.ts';
import { parseExact } from '../schemas/index.ts';
import type { ProgramInput } from './runner.ts';
import { avroColumns, jsonColumns, NoColumns } from './schema-columns.ts';
import type { Site } from './site.ts';

interface TopicSchema {
  format: 'json' | 'avro';
  avroSchemas: string[];
  /** Throws `NoColumns`. */
  columns(): Column[];
}

/** The latest schema of a topic's values, under whichever naming strategy. Throws `NoColumns` for Protobuf. */
export async function topicSchema({ schemas, system }: Site, topic: string): Promise<TopicSchema | null> {
  const registry = await schemas.registries.find(system);
  if (!registry) return null;
  let latest = await registry.client.version(`${topic}-value`, 'latest');
  if (!latest) {
    const [subject, ...others] = await schemas.subjectsOf(system, topic, 'value');
    latest =
      subject === undefined || others.length > 0 ? null : await registry.client.version(subject, 'latest');
  }
  if (!latest) return null;
  if (latest.type === 'PROTOBUF') throw new NoColumns('transforms read JSON and Avro, and it is Protobuf');
  const { type, schema } = latest;
  const imports = await registry.codecs.imports(latest);
  if (type === 'JSON') {
    const named = (): Map<string, unknown> =>
      new Map(imports.map((each) => [each.name, parseExact(each.schema)]));
    return { format: 'json', avroSchemas: [], columns: () => jsonColumns(parseExact(schema), named()) };
  }
  const avroSchemas = [...imports.map((each) => each.schema), schema];
  return {
    format: 'avro',
    avroSchemas,
    columns: () => avroColumns(avroSchemas.map((text) => parseExact(text))),
  };
}

/** Throws `NoColumns`. */
export async function resolveInput(
  site: Site,
  topic: string,
  given: TransformInput = {},
): Promise<ProgramInput> {
  const { format, columns, eventTime, skipTombstones = false } = given;
  const schema = format === 'json' && columns ? null : await topicSchema(site, topic);
  if (!schema && !columns) throw new NoColumns('it has no schema');
  if (format === 'avro' && !(await site.schemas.registries.find(site.system)))
    throw new NoColumns('Avro needs a schema registry, and its system has none');
  return {
    topic,
    format: format ?? schema?.format ?? 'json',
    columns: columns ? Object.entries(columns).map(([name, type]) => ({ name, type })) : schema!.columns(),
    avroSchemas: schema?.avroSchemas ?? [],
    eventTime: eventTime ? { from: 'field', delaySeconds: 5, idleSeconds: 30, ...eventTime } : null,
    skipTombstones,
    samples: [],
  };
}
