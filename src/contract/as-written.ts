import { pointer, pointerKeys } from './problem.ts';
import type { CommonSpec, Rendered } from './resource.ts';

/** A resource without what was rendered, by anything or by `only`: the short document that gives it. */
export function asWritten<S extends object>(
  resource: S & Pick<CommonSpec, 'rendered'>,
  only?: Rendered['by'],
): S {
  if (!resource.rendered) return resource;
  const pointers = resource.rendered.flatMap(({ by, fields }) => ((only ?? by) === by ? fields : []));
  const dropped = new Set(['/rendered', ...pointers]);
  const above = new Set(
    pointers.map(pointerKeys).flatMap((keys) => keys.map((_, end) => pointer(keys.slice(0, end)))),
  ).add('');
  const keep = (value: unknown, at: string): unknown => {
    if (dropped.has(at)) return undefined;
    if (!above.has(at) || !value) return value;
    const fields = Object.entries(value)
      .map(([key, child]) => [key, keep(child, at + pointer([key]))])
      .filter(([, child]) => child !== undefined);
    return fields.length > 0 ? Object.fromEntries(fields) : undefined;
  };
  return keep(resource, '') as S;
}
