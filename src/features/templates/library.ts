import { MASK } from '../../contract/fields.ts';
import { pointer } from '../../contract/problem.ts';
import type { Rendered } from '../../contract/resource.ts';
import { templateKind, type TemplateBody, type TemplateSpec } from '../../contract/templates.ts';
import { invalidField } from '../../platform/errors.ts';
import { textsOf, valueAt, type Lookup, type Path } from '../resources/index.ts';
import type { Library, Source } from './expand.ts';
import type { LookUp } from './look-ups.ts';
import { Secrecy } from './secrecy.ts';
import { inclusionsOf } from './syntax.ts';

/** A template in clear, and as it is shown. */
export interface Loaded {
  /** Left out for a body that is not a template of its own, and so cannot be included. */
  name?: string;
  spec: TemplateBody;
  masked: TemplateBody;
}

export async function loadTemplate(name: string, { find, shown }: Lookup): Promise<Loaded | undefined> {
  const [spec, masked] = await Promise.all(
    [find, shown].map((read) => read<TemplateSpec>(templateKind, name)),
  );
  return spec && masked && { name, spec, masked };
}

/** The template and all that it includes, however far down. Throws `invalid` for a cycle, or one that is missing. */
export async function withIncluded(
  root: Loaded,
  load: (name: string) => Promise<Loaded | undefined>,
  errorPath?: string,
): Promise<Loaded[]> {
  const done = new Map<string | undefined, Loaded>();
  const visit = async (
    template: Loaded,
    trail: (string | undefined)[],
    at: string | undefined,
  ): Promise<void> => {
    for (const [name, path] of inclusionsOf(template.spec)) {
      const where = at ?? pointer(path);
      if (trail.includes(name)) {
        const cycle = [...trail.slice(trail.indexOf(name)), name].join(' → ');
        throw invalidField(where, `the templates include each other in a cycle: ${cycle}`);
      }
      if (done.has(name)) continue;
      const included = await load(name);
      if (!included)
        throw invalidField(where, `there is no template "${name}"`, 'Create it first, at /templates.');
      await visit(included, [...trail, name], where);
    }
    done.set(template.name, template);
  };
  await visit(root, [root.name], errorPath);
  return [...done.values()].reverse();
}

/** What one rendering may read, and a record of what it did. */
export class Shelf implements Library {
  readonly secrecy: Secrecy;
  readonly root: Source;
  readonly #templates: Map<string | undefined, Source>;
  readonly #uses = new Map<string, Rendered['uses'][number]>();
  readonly #found = new Map<string, ReturnType<LookUp['find']>>();
  readonly #lookUps: LookUp[];
  readonly #lookup: Lookup;

  /** The first of the templates is the one to render. */
  constructor(templates: Loaded[], lookUps: LookUp[], lookup: Lookup) {
    this.secrecy = new Secrecy(templates.map(({ spec }) => spec));
    this.#templates = new Map(templates.map((template) => [template.name, this.#source(template)]));
    this.root = this.#templates.get(templates[0]!.name)!;
    this.#lookUps = lookUps;
    this.#lookup = lookup;
    for (const { name } of templates) if (name !== undefined) this.#use(templateKind.kind, name);
  }

  get uses(): Rendered['uses'] {
    return [...this.#uses.keys()].sort().map((key) => this.#uses.get(key)!);
  }

  template(name: string): Source | undefined {
    return this.#templates.get(name);
  }

  async global(placeholder: string): Promise<Source | string | undefined> {
    const [prefix, key, ...rest] = placeholder.split('/');
    const lookUp = this.#lookUps.find((candidate) => candidate.prefix === prefix);
    if (!lookUp || key === undefined) return undefined;
    const name = `${prefix}/${key}`;
    if (!this.#found.has(name)) this.#found.set(name, lookUp.find(key, this.#lookup));
    const found = await this.#found.get(name);
    const { kind, noun } = lookUp.kind;
    if (!found) return `has no value, as there is no ${noun} "${key}"`;
    const root = valueAt(found.values, rest);
    if (root === undefined) return `has no value, as the ${noun} "${key}" has no such setting`;
    if (textsOf(root).some(([text]) => text.includes(MASK)))
      return 'holds a secret, which cannot be looked up';
    this.#use(kind, found.name);
    return { name, root, syntax: 'none', isSecret: () => false };
  }

  #source({ name, spec, masked }: Loaded): Source {
    const isSecret = (path: Path): boolean =>
      valueAt(masked, path) === MASK || this.secrecy.ofText(valueAt(spec, path) as string, path);
    return { name, root: spec, syntax: 'all', isSecret };
  }

  #use(kind: string, name: string): void {
    this.#uses.set(`${kind}/${name}`, { kind, name });
  }
}
