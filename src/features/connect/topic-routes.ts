import { withinTimeLimit } from '../../platform/time-limit.ts';
import type { TextConfig } from '../jobs/index.ts';
import { commaList } from './config.ts';

/** The transforms that rename a topic by a pattern, with the keys of that pattern and of its replacement. */
const ROUTERS: Partial<Record<string, [regex: string, replacement: string]>> = {
  RegexRouter: ['regex', 'replacement'],
  ByLogicalTableRouter: ['topic.regex', 'topic.replacement'],
};
/** Those that name a topic after what is in each record. */
const BY_CONTENT = /Router|ExtractTopic/;

type Route = (topic: string) => string | undefined;

/** Java's \Q…\E is not JavaScript's. */
function wholeMatch(java: string): RegExp {
  const quoted = java.replace(/\\Q(.*?)(?:\\E|$)/g, (_, text: string) => text.replace(/\W/g, '\\$&'));
  return new RegExp(`^(?:${quoted})$`);
}

function routeOf(alias: string, config: TextConfig): Route {
  const own = (key: string): string => config[`transforms.${alias}.${key}`]?.trim() ?? '';
  const keys = ROUTERS[own('type').split('.').at(-1)!];
  if (!keys) return (topic) => (BY_CONTENT.test(own('type')) ? undefined : topic);
  const predicate = (key: string): string => config[`predicates.${own('predicate')}.${key}`]?.trim() ?? '';
  if (own('predicate') && !predicate('type').endsWith('.TopicNameMatches')) return () => undefined;
  const [regex, condition] = [wholeMatch(own(keys[0])), wholeMatch(predicate('pattern') || '.*')];
  const negated = own('predicate') !== '' && own('negate').toLowerCase() === 'true';
  const replacement = own(keys[1])
    .replaceAll('$0', '$$&')
    .replace(/\$\{(\w+)\}/g, '$$<$1>');
  return (topic) => (condition.test(topic) === negated ? topic : topic.replace(regex, replacement));
}

/** What a connector's transforms make of each topic's name. It is undefined where only the records can tell. */
export function routed(topics: string[], config: TextConfig): (string | undefined)[] {
  const aliases = commaList(config.transforms);
  if (aliases.length === 0) return topics;
  try {
    return withinTimeLimit(() => {
      const routes = aliases.map((alias) => routeOf(alias, config));
      return topics.map((topic) =>
        routes.reduce<string | undefined>((name, route) => name && route(name), topic),
      );
    });
  } catch {
    return topics.map(() => undefined);
  }
}
