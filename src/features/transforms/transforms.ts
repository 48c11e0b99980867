import pLimit from 'p-limit';
import { FLINK_ENGINE, type TopicColumns } from '../../contract/transforms.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import type { Feature } from '../../platform/feature.ts';
import { requireAccess, type Engines } from '../engines/index.ts';
import type { FlinkEngine } from './flink-engine.ts';
import { topicSchema } from './inputs.ts';
import { preview } from './preview.ts';
import { planQuery } from './query.ts';
import { sampleRecords } from './samples.ts';
import { guessColumns, NoColumns } from './schema-columns.ts';
import type { Site } from './site.ts';

const PREVIEWS_AT_ONCE = 2;
const RECORDS_TO_GUESS_FROM = 100;

function parsed(base64: string | null): unknown {
  try {
    return JSON.parse(Buffer.from(base64 ?? '', 'base64').toString());
  } catch {
    return null;
  }
}

async function columnsOf(site: Site, topic: string): Promise<TopicColumns> {
  try {
    const schema = await topicSchema(site, topic);
    if (schema) return { format: schema.format, from: 'registry', columns: schema.columns() };
    const samples = await sampleRecords((await site.kafka()).cluster, topic, RECORDS_TO_GUESS_FROM, 'newest');
    return {
      format: 'json',
      from: 'records',
      columns: guessColumns(samples.map(({ value }) => parsed(value))),
    };
  } catch (error) {
    if (!(error instanceof NoColumns)) throw error;
    throw new HeddleError(
      'conflict',
      `The columns of the topic "${topic}" are unknown, since ${error.message}.`,
    );
  }
}

/** The routes for writing SQL. */
export function transformsFeature(type: FlinkEngine, engines: Engines): Feature {
  const inTurn = pLimit(PREVIEWS_AT_ONCE);
  async function siteFor(name = FLINK_ENGINE): Promise<Site> {
    const engine = await engines.find(name);
    if (engine?.masked.type !== 'flink')
      throw invalidField(
        '/engine',
        `there is no Flink engine "${name}"`,
        'Set HEDDLE_FLINK_URL, or create one at /engines.',
      );
    requireAccess(engine.masked, 'manage');
    return type.siteOf(engine.spec);
  }
  return {
    handlers: {
      'transforms.check': async ({ body, signal }) => {
        const { topics, columns, updates } = await planQuery(await siteFor(body.engine), body, signal);
        return { topics, columns, updates };
      },
      'transforms.preview': ({ body, query, signal }) =>
        inTurn(async () => preview(await siteFor(body.engine), body, query, signal)),
      'transforms.columns': async ({ query }) => columnsOf(await siteFor(query.engine), query.topic),
    },
  };
}
