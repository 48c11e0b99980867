import { isDeepStrictEqual } from 'node:util';
import type { ConnectorManifest } from '../../contract/connector-manifest.ts';
import type { JobSpec } from '../../contract/jobs/job.ts';
import { asText, connectorOf, deadLetterTopicFor, type TextConfig } from '../jobs/index.ts';

export const TOLERANCE = 'errors.tolerance';
export const DEAD_LETTER_TOPIC = 'errors.deadletterqueue.topic.name';
export const DEAD_LETTER_REPLICAS = 'errors.deadletterqueue.topic.replication.factor';

export type Direction = 'source' | 'sink';

export function commaList(text: string | null | undefined): string[] {
  return (text ?? '')
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

/** For a plugin without a manifest it is a guess, until the engine says. */
export function directionOf(
  config: JobSpec['connectorConfig'],
  manifest: ConnectorManifest | undefined,
): Direction {
  if (manifest) return manifest.direction;
  const named = /(Source|Sink)(Connector)?$/.exec(String(config['connector.class']))?.[1];
  if (named) return named === 'Sink' ? 'sink' : 'source';
  return config.topics || config['topics.regex'] ? 'sink' : 'source';
}

export function groupOf(connector: string, config: TextConfig): string {
  return config['consumer.override.group.id'] || `connect-${connector}`;
}

export function isTolerant(config: TextConfig): boolean {
  return config[TOLERANCE]?.trim().toLowerCase() === 'all';
}

/** The replication factor depends on the cluster, so it is chosen when first applied, and whatever the engine has is right. */
function addedKeys(spec: JobSpec, direction: Direction, observed: TextConfig | null): TextConfig {
  if (!spec.jobConfig?.deadLetters) return {};
  if (direction === 'source') return { [TOLERANCE]: 'all', 'errors.log.enable': 'true' };
  const replicas = observed?.[DEAD_LETTER_REPLICAS];
  return {
    [TOLERANCE]: 'all',
    [DEAD_LETTER_TOPIC]: deadLetterTopicFor(connectorOf(spec)),
    'errors.deadletterqueue.context.headers.enable': 'true',
    ...(replicas && { [DEAD_LETTER_REPLICAS]: replicas }),
  };
}

/** The config that Connect should hold. The user's own keys win over those that Heddle adds. */
export function renderConfig(spec: JobSpec, direction: Direction, observed: TextConfig | null): TextConfig {
  return {
    ...addedKeys(spec, direction, observed),
    ...asText(spec.connectorConfig),
    name: connectorOf(spec),
  };
}

/** What `renderConfig` would give for this one key. */
export function deadLetterTopicOf(spec: JobSpec, direction: Direction): string | null {
  const own = spec.connectorConfig[DEAD_LETTER_TOPIC] as string | null | undefined;
  return (own === undefined ? addedKeys(spec, direction, null)[DEAD_LETTER_TOPIC] : own) || null;
}

/** Keeps `deadLetters` on for as long as the engine's config still amounts to it. */
export function absorbConfig(spec: JobSpec, direction: Direction, observed: TextConfig): JobSpec {
  const added: TextConfig = { ...addedKeys(spec, direction, observed), name: connectorOf(spec) };
  const isOwn = ([key, value]: [string, unknown]): boolean =>
    added[key] !== value || Object.hasOwn(spec.connectorConfig, key);
  const absorbed = { ...spec, connectorConfig: Object.fromEntries(Object.entries(observed).filter(isOwn)) };
  if (!spec.jobConfig?.deadLetters) return absorbed;
  if (isTolerant(observed) && isDeepStrictEqual(renderConfig(absorbed, direction, observed), observed))
    return absorbed;
  const { deadLetters, setAsideRejectedRows, ...rest } = spec.jobConfig;
  const { jobConfig, ...plain } = spec;
  return absorbConfig(
    Object.keys(rest).length > 0 ? { ...plain, jobConfig: rest } : plain,
    direction,
    observed,
  );
}
