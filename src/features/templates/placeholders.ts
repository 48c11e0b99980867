import type { Placeholder } from '../../contract/templates.ts';
import { isRecord, valueAt } from '../resources/index.ts';
import type { Loaded } from './library.ts';
import { Secrecy } from './secrecy.ts';
import { INCLUDE, INCLUDE_PARAMETERS, inclusionsOf, namesIn } from './syntax.ts';

function namesBelow(value: unknown): string[] {
  if (typeof value === 'string') return namesIn(value);
  if (Array.isArray(value)) return value.flatMap(namesBelow);
  return isRecord(value) ? Object.entries(value).flat().flatMap(namesBelow) : [];
}

/** The parameters that the first template takes, in the order that they appear. Each is given before those that it includes. */
export function placeholdersOf(templates: Loaded[], isGlobal: (name: string) => boolean): Placeholder[] {
  const taken = new Map<string | undefined, Map<string, boolean>>();
  for (const { name, spec } of templates.toReversed()) {
    const { body, defaultValue } = spec;
    const has = (values: unknown, key: string): boolean =>
      [[key], key.split('/')].some((path) => valueAt(values, path) !== undefined) ||
      typeof valueAt(values, key.split('/', 1)) === 'string';
    const own = new Map(
      namesBelow([body, defaultValue])
        .filter((key) => !isGlobal(key))
        .map((key) => [key, true]),
    );
    for (const [included, path] of inclusionsOf(spec)) {
      const given = valueAt(spec, path.with(path.lastIndexOf(INCLUDE), INCLUDE_PARAMETERS));
      for (const [key, required] of taken.get(included) ?? [])
        if (!has(given, key)) own.set(key, required || (own.get(key) ?? false));
    }
    taken.set(name, new Map([...own].map(([key, required]) => [key, required && !has(defaultValue, key)])));
  }
  const secrecy = new Secrecy(templates.map(({ spec }) => spec));
  return [...taken.get(templates[0]!.name)!].map(([name, required]) => ({
    name,
    required,
    secret: secrecy.ofParameter(name.split('/')),
  }));
}
