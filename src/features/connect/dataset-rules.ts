import type { DatasetRule } from '../../contract/connector-manifest.ts';
import type { DatasetRef } from '../../contract/history.ts';
import type { TextConfig } from '../jobs/index.ts';
import { commaList } from './config.ts';

const PLACEHOLDER = /\{([^{}:|]+)(?::(host|path|scheme))?(?:\|([^{}]*))?\}/g;
/** It matches only a host of the expected form, so that credentials cannot end up in a dataset's name. */
const ADDRESS =
  /^(?:(?:jdbc:)?(?<scheme>[\w+]+):\/\/(?:[^/]*@)?)?(?<host>(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?)(?:,[^/?;@]*)?(?:\/(?<path>[\w.-]*))?(?:[?;]|$)/i;

function partOf(value: string, part: string): string | undefined {
  const found = ADDRESS.exec(value.trim())?.groups?.[part];
  return part === 'scheme' ? found?.toLowerCase().replace('postgresql', 'postgres') : found;
}

function fill(template: string, config: TextConfig, item: string): string | undefined {
  let complete = true;
  const text = template.replace(PLACEHOLDER, (_, key: string, part?: string, fallback?: string) => {
    const value = key === 'item' ? item : config[key];
    const filled = (value && part ? partOf(value, part) : value) || fallback;
    if (!filled) complete = false;
    return filled ?? '';
  });
  return complete ? text : undefined;
}

/** What a connector reads or writes outside Kafka, by its manifest's rules. */
export function datasetsByRules(rules: DatasetRule[], config: TextConfig, topics: string[]): DatasetRef[] {
  const found = new Map<string, DatasetRef>();
  for (const rule of rules) {
    // Lists of tables are regular expressions, in which people escape the dots.
    const listed =
      rule.each === '$topics'
        ? topics
        : commaList(config[rule.each ?? '']).map((item) => item.replaceAll('\\.', '.'));
    for (const item of rule.each ? listed : ['']) {
      const [namespace, name] = [fill(rule.namespace, config, item), fill(rule.name, config, item)];
      if (!namespace || !name) continue;
      for (const each of name.includes('${topic}')
        ? topics.map((topic) => name.replaceAll('${topic}', topic))
        : [name]) {
        found.set(`${namespace} ${each}`, { namespace, name: each, system: null });
      }
    }
  }
  return [...found.values()];
}
