import { pointer } from '../../contract/problem.ts';
import { templateKind, type TemplateBody } from '../../contract/templates.ts';
import {
  hostsOf,
  namesAHost,
  textsOf,
  type Findings,
  type KindRules,
  type Lookup,
  type Path,
} from '../resources/index.ts';
import { loadTemplate, withIncluded } from './library.ts';
import { Secrecy } from './secrecy.ts';
import { inclusionsOf } from './syntax.ts';

type Needs = ReturnType<NonNullable<KindRules<never, unknown>['needs']>>;

/** The rules for a body and its defaults, which are at `base` in a template or in a task type. */
export function bodyNeeds(body: TemplateBody, base: Path = []): Needs {
  return inclusionsOf(body).map(([name, path]) => ({
    kind: templateKind,
    name,
    path: pointer([...base, ...path]),
  }));
}

/** The hosts that it names. A secret that it holds may go to any of them. */
export function bodyDestinations({ body, defaultValue }: TemplateBody): unknown {
  const named = textsOf({ body, defaultValue }).filter(([, path]) =>
    namesAHost(String(path.findLast((key) => typeof key === 'string'))),
  );
  return [...new Set(named.flatMap(([text]) => hostsOf(text)))].sort();
}

/** Says what to mask. Throws `invalid` for a cycle of inclusions. */
export async function checkBody(
  spec: TemplateBody & { name?: string },
  lookup: Lookup,
  base: Path = [],
): Promise<Required<Findings>> {
  const root = { name: spec.name, spec, masked: spec };
  const templates = await withIncluded(
    root,
    (name) => loadTemplate(name, lookup),
    base.length > 0 ? pointer(base) : undefined,
  );
  return new Secrecy(templates.map((template) => template.spec)).findings(spec, base);
}
