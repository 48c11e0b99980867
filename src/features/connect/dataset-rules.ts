import type { DatasetRule } from '../../contract/connector-manifest.ts';
import type { DatasetRef } from '../../contract/history.ts';
import { literalPattern } from '../../platform/listing.ts';
import type { TextConfig } from '../jobs/index.ts';
import { commaList } from './config.ts';
import { routed } from './topic-routes.ts';

const PLACEHOLDER = /\{([^{}:|]+)(?::(host|path|scheme))?(?:\|(\$\{topic\}|[^{}]*))?\}/g;
/** It matches only a host of the expected form, so that credentials cannot end up in a dataset's name. */
const ADDRESS =
  /^(?:(?:jdbc:)?(?<scheme>[\w+]+):\/\/(?:[^/]*@)?)?(?<host>(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?)(?:,[^/?;@]*)?(?:\/(?<path>[\w.-]*))?(?:[?;]|$)/i;
const BY_RECORD = /\$\{(topic|source\.\w+)\}/g;

/** A dataset outside Kafka, with the one topic that it is paired with, if that is known. */
export type Outside = DatasetRef & { topic?: string };

interface Item {
  item: string;
  topic?: string;
}

function partOf(value: string, part: string): string | undefined {
  const found = ADDRESS.exec(value.trim())?.groups?.[part];
  return part === 'scheme' ? found?.toLowerCase().replace('postgresql', 'postgres') : found;
}

function fill(template: string, config: TextConfig, item: string): string | undefined {
  let complete = true;
  const text = template.replace(PLACEHOLDER, (_, keys: string, part?: string, fallback?: string) => {
    const value =
      keys === 'item' ? item : keys.split(',').reduce((first, key) => first || config[key] || '', '');
    const filled = (value && part ? partOf(value, part) : value) || fallback;
    if (!filled) complete = false;
    return filled ?? '';
  });
  return complete ? text : undefined;
}

/** Lists of tables are regular expressions. Gives the one name that an entry means, unless it is a true pattern. */
function literalOf(entry: string): string | undefined {
  const bare = entry.replace(/^\^|(?<!\\)\$$/g, '').replace(/\\x2c/gi, ',');
  const escapes = /\\Q(.*?)\\E|\\(\W)/g;
  return /[\\*+?|()[\]{}]/.test(bare.replace(escapes, '')) ? undefined : bare.replace(escapes, '$1$2');
}

/** The entries of a rule's list. What a pattern or a missing list stands for shows in the topics that have been written. */
function itemsOf({ each, topic: template }: DatasetRule, config: TextConfig, topics: string[]): Item[] {
  if (!each) return [{ item: '' }];
  if (each === '$topics') return topics.map((topic) => ({ item: topic, topic }));
  const entries = commaList(config[each]).map(literalOf);
  const names = entries.filter((entry) => entry !== undefined);
  const start = template && fill(template, config, '\0')?.split('\0')[0];
  if (!start) return names.map((item) => ({ item }));

  const own = routed(
    names.map((name) => (start + name).replace(/[^\w.-]/g, '_')),
    config,
  );
  const listed = names.map((item, at) => ({ item, topic: own[at] }));
  if (entries.length > 0 && names.length === entries.length) return listed;
  // A table has a schema, which tells its topic from that of the connector's transactions.
  const ofItem = new RegExp(
    `^${literalPattern(start)}(${each.startsWith('table') ? '[^.]+\\.[^.]+' : '.+'})$`,
  );
  const seen = topics.flatMap((topic) => {
    const item = ofItem.exec(topic)?.[1];
    return item && !own.includes(topic) ? { item, topic } : [];
  });
  return [...listed, ...seen];
}

/** A sink's name for what it makes of each topic. Debezium's topics end in the schema and the table of their source. */
function byTopic(name: string, { dots = '.' }: DatasetRule, config: TextConfig, topics: string[]): Item[] {
  const renamed = routed(topics, config);
  return topics.flatMap((topic, at) => {
    const [table, schema] = topic.split('.').reverse();
    const values: Partial<Record<string, string>> = {
      topic: renamed[at]?.replaceAll('.', dots),
      'source.schema': schema,
      'source.table': table,
    };
    const known = [...name.matchAll(BY_RECORD)].every(([, key]) => values[key!]);
    return known ? { item: name.replace(BY_RECORD, (_, key: string) => values[key]!), topic } : [];
  });
}

/** A rule puts a JDBC URL's database before a table that may or may not have a schema, and may be in quotes. */
function qualified(namespace: string, name: string, url: string | null | undefined): string {
  if (!url || !/^(postgres|mysql|mariadb):/.test(namespace)) return name;
  const [database, ...parts] = (name.match(/"(?:[^"]|"")+"|[^.]+/g) ?? []).map((part) =>
    /^".+"$/.test(part) ? part.slice(1, -1).replaceAll('""', '"') : part,
  );
  if (!namespace.startsWith('postgres:')) return [database, ...parts].slice(-2).join('.');
  const [, schema = 'public'] = /[?&]currentSchema=(\w+)/.exec(url) ?? [];
  return [database, ...[schema, ...parts].slice(-2)].join('.');
}

/** What a connector reads or writes outside Kafka, by its manifest's rules. A dataset comes once for each of its topics. */
export function datasetsByRules(rules: DatasetRule[], config: TextConfig, topics: string[]): Outside[] {
  return rules.flatMap((given) => {
    const rule = given.unless?.some((key) => config[key])
      ? { ...given, topic: undefined, dots: undefined }
      : given;
    return itemsOf(rule, config, topics).flatMap(({ item, topic: own }) => {
      const [namespace, name] = [fill(rule.namespace, config, item), fill(rule.name, config, item)];
      if (!namespace || !name) return [];
      const names = name.match(BY_RECORD)
        ? byTopic(name, rule, config, topics)
        : [{ item: name, topic: own }];
      return names.map(({ item: each, topic }) => ({
        namespace,
        name: qualified(namespace, each, config['connection.url']),
        system: null,
        topic,
      }));
    });
  });
}

/**
 * Each dataset and topic once, and the positions of the two in each pair. A table's topic counts before its first row.
 * A mirrored one does not, since MirrorMaker's other connectors list the topics too.
 */
export function paired(
  outside: Outside[],
  known: string[],
): { datasets: DatasetRef[]; topics: string[]; pairs: [dataset: number, topic: number][] } {
  const keyOf = ({ namespace, name }: Outside): string => `${namespace} ${name}`;
  const unique = new Map(outside.map(({ topic, ...dataset }) => [keyOf(dataset), dataset]));
  const expected = outside.flatMap(
    ({ namespace, topic }) => (!namespace.startsWith('kafka:') && topic) || [],
  );
  const [keys, topics] = [[...unique.keys()], [...new Set([...expected, ...known])]];
  const pairs = outside.flatMap((one): [number, number][] => {
    const at = one.topic === undefined ? -1 : topics.indexOf(one.topic);
    return at < 0 ? [] : [[keys.indexOf(keyOf(one)), at]];
  });
  return { datasets: [...unique.values()], topics, pairs };
}
