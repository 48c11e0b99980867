import type { CommonSpec, ResourceKind } from '../../contract/resource.ts';
import { templateKind, type Template, type TemplateSpec } from '../../contract/templates.ts';
import { hasCode, invalidField } from '../../platform/errors.ts';
import type { Feature } from '../../platform/feature.ts';
import { listPage } from '../../platform/listing.ts';
import type { Lookup, Made, Resource, Resources, ResourceSet } from '../resources/index.ts';
import { bodyDestinations, bodyNeeds, checkBody } from './body-rules.ts';
import { loadTemplate, withIncluded, type Loaded } from './library.ts';
import { systemLookUp, type LookUp } from './look-ups.ts';
import { placeholdersOf } from './placeholders.ts';
import { Renderer } from './renderer.ts';
import { inclusionsOf } from './syntax.ts';

/** Templates, and the making of any resource from one. Create it before the other kinds are registered. */
export class Templates {
  readonly renderer = new Renderer([systemLookUp]);
  readonly #builtIn: TemplateSpec[] = [];
  readonly #set: ResourceSet<TemplateSpec, Template, undefined>;
  readonly #resources: Resources;

  constructor(resources: Resources) {
    this.#resources = resources;
    this.#set = resources.register<TemplateSpec, Template>({
      kind: templateKind,
      builtIn: () => this.#builtIn,
      needs: (spec) => bodyNeeds(spec),
      destinations: bodyDestinations,
      check: (spec, context) => checkBody(spec, context),
      present: (templates) => this.#present(templates),
    });
    resources.addMaker({
      by: 'template',
      field: 'template',
      reads: () => [templateKind, ...this.renderer.lookUps.map(({ kind }) => kind)],
      applies: (_, { template }) => !!template,
      make: (...input) => this.#make(...input),
    });
  }

  /** Adds templates that exist without being stored. */
  addBuiltIn(...templates: TemplateSpec[]): void {
    this.#builtIn.push(...templates);
  }

  /** Adds placeholders to the global round. */
  addLookUp(lookUp: LookUp): void {
    this.renderer.lookUps.push(lookUp);
  }

  feature(): Feature {
    return {
      handlers: {
        'templates.render': async ({ params: { name }, body: { parameters, draft } }) => {
          const { spec, masked } = draft ? { spec: draft, masked: draft } : await this.#set.getAny(name);
          const instance = { values: parameters, at: ['parameters'] };
          return this.renderer.show({ name, spec, masked }, instance, this.#resources.callerLookup);
        },
        'templates.users': async ({ params, query }) => {
          const { name } = await this.#set.getAny(params.name);
          const users = (await this.#resources.madeFrom(templateKind))(name);
          const items = users.map((user) => ({ kind: user.kind.kind, name: user.name }));
          return listPage(items, query, { sort: 'kind', searched: (user) => [user.name] });
        },
      },
    };
  }

  async #make(
    { kind }: ResourceKind,
    document: CommonSpec,
    lookup: Lookup,
    secret: Set<string>,
  ): Promise<Made> {
    const { name, parameters: values } = document.template!;
    const template = await loadTemplate(name, lookup);
    if (!template)
      throw invalidField(
        '/template/name',
        `there is no template "${name}"`,
        'Create it first, at /templates.',
      );
    const instance = { values, at: ['template', 'parameters'], secret };
    const made = await this.renderer.make(`the template "${name}"`, template, instance, lookup);
    if ((made.fields.kind ?? kind) !== kind)
      throw invalidField('/template/name', `"${name}" is a template for another kind than ${kind}`);
    return made;
  }

  async #present(chosen: Resource<TemplateSpec>[]): Promise<Template[]> {
    const shown = ({ name, masked }: Resource<TemplateSpec>): Loaded => ({ name, spec: masked, masked });
    const all = new Map(
      [...this.#set.builtIn(), ...(await this.#set.all())].map((one) => [one.name, shown(one)]),
    );
    const usersOf = await this.#resources.madeFrom(templateKind);
    const isGlobal = (name: string): boolean =>
      this.renderer.lookUps.some(({ prefix }) => name.startsWith(`${prefix}/`));
    const present = async (template: Resource<TemplateSpec>): Promise<Template> => {
      const { name, masked, common, revision } = template;
      // While an apply is being stored, what a template includes may be missing.
      const templates = await withIncluded(shown(template), async (other) => all.get(other)).catch(
        (error: unknown) => {
          if (hasCode(error, 'invalid')) return [shown(template)];
          throw error;
        },
      );
      return {
        ...masked,
        ...common,
        builtIn: revision === 0,
        placeholders: placeholdersOf(templates, isGlobal),
        includes: [...new Set(inclusionsOf(masked).map(([included]) => included))],
        users: usersOf(name).length,
      };
    };
    return Promise.all(chosen.map(present));
  }
}
