import {
  NO_ENDS,
  taskTypeKind,
  type Combination,
  type TaskType as TaskTypeView,
  type TaskTypeSpec,
  type UserMapping,
} from '../../contract/batch/task-type.ts';
import { pointer } from '../../contract/problem.ts';
import { invalid, invalidField } from '../../platform/errors.ts';
import type { Feature } from '../../platform/feature.ts';
import { pageOf } from '../../platform/listing.ts';
import {
  textsOf,
  type Findings,
  type Lookup,
  type Made,
  type Resource,
  type Resources,
  type ResourceSet,
} from '../resources/index.ts';
import { bodyDestinations, bodyNeeds, checkBody, type Templates } from '../templates/index.ts';
import { DocumentChecker } from './documents.ts';
import { builtInTypes, matching } from './mappings.ts';

/** A type that a user defined. `shown` is a mapping's template with its secrets masked. */
export interface UserType {
  name: string;
  mappings: (Combination & UserMapping & { shown: UserMapping['template'] })[];
}
type Chosen = UserType['mappings'][number];

const whole = (mapping: UserMapping): Combination & UserMapping => ({ ...NO_ENDS, ...mapping });

function combinationOf({
  schema,
  template,
  ...combination
}: Combination & { schema: unknown; template?: unknown }): Combination {
  return combination;
}

/** Without the parts that say nothing, so that sending a read back changes nothing. */
function minimal(mapping: UserMapping): UserMapping {
  const parts = Object.entries(mapping).filter(
    ([part, value]) => value !== NO_ENDS[part as keyof Combination],
  );
  return Object.fromEntries(parts) as UserMapping;
}

/** The types that come with Heddle, and those that users define. */
export class TaskTypes {
  readonly builtIn = builtInTypes();
  readonly #set: ResourceSet<TaskTypeSpec, TaskTypeView, undefined>;
  readonly #documents = new DocumentChecker();
  readonly #templates: Templates;

  constructor(resources: Resources, templates: Templates) {
    this.#templates = templates;
    this.#set = resources.register<TaskTypeSpec, TaskTypeView>({
      kind: taskTypeKind,
      builtIn: () => this.builtIn.map(({ name, description }) => ({ name, description, mappings: [] })),
      prepare: (spec) => ({ spec: { ...spec, mappings: spec.mappings.map(minimal) }, control: undefined }),
      needs: ({ mappings }) =>
        mappings.flatMap(({ template }, index) => bodyNeeds(template, ['mappings', index, 'template'])),
      destinations: ({ mappings }, [, index]) => {
        const template = mappings[Number(index)]?.template;
        return template && bodyDestinations(template);
      },
      check: (spec, context) => this.#check(spec, context),
      present: async (types) =>
        types.map((type) => ({
          ...type.common,
          builtIn: type.revision === 0,
          mappings:
            type.revision === 0 ? this.#mappingsOf(type).map(combinationOf) : type.masked.mappings.map(whole),
        })),
    });
  }

  /** Throws `invalid` if there is none. */
  async userType(name: string, { find, shown, all }: Lookup): Promise<UserType> {
    const [spec, masked] = await Promise.all(
      [find, shown].map((read) => read<TaskTypeSpec>(taskTypeKind, name)),
    );
    if (!spec || !masked) {
      const names = [...this.builtIn, ...(await all(taskTypeKind))].map((type) => type.name);
      throw invalidField('/type', `must be one of ${names.join(', ')}`);
    }
    return {
      name,
      mappings: spec.mappings.map((one, index) => ({
        ...whole(one),
        shown: masked.mappings[index]!.template,
      })),
    };
  }

  /** Gives pointers to the secrets of a task's document. Throws `invalid` unless it fits the mapping's schema. */
  checkDocument({ schema }: Chosen, document: unknown): string[] {
    const { errors, secrets } = this.#documents.check(schema, document, '/type');
    if (errors.length > 0)
      throw invalid(errors.map(({ path, message }) => ({ path: `/document${path}`, message })));
    return textsOf(document, ['document']).flatMap(([text, path]) =>
      secrets.has(text) ? pointer(path) : [],
    );
  }

  /** A document is data: hashes in it are no placeholders. */
  render(
    from: string,
    mapping: Chosen,
    document: Record<string, unknown>,
    lookup: Lookup,
    known: Set<string>,
  ): Promise<Made> {
    const secret = new Set([...known, ...this.checkDocument(mapping, document)]);
    const instance = { values: document, at: ['document'], literal: true, secret };
    return this.#templates.renderer.make(
      from,
      { spec: mapping.template, masked: mapping.shown },
      instance,
      lookup,
    );
  }

  feature(): Feature {
    return {
      handlers: {
        'task-types.mappings': async ({ params, query: { limit, offset, ...wanted } }) => {
          const mappings = matching(this.#mappingsOf(await this.#set.getAny(params.name)), wanted);
          const items = mappings.map((mapping) => ({
            ...combinationOf(mapping),
            schema: { ...mapping.schema },
          }));
          return pageOf(items, { limit, offset });
        },
        'task-types.validate': ({ body: { schema, document } }) => {
          const { errors } = this.#documents.check(schema, document, '/schema');
          return { valid: errors.length === 0, errors };
        },
      },
    };
  }

  #mappingsOf({ name, masked }: Resource<TaskTypeSpec>): (Combination & { schema: object })[] {
    return this.builtIn.find((type) => type.name === name)?.mappings ?? masked.mappings.map(whole);
  }

  async #check({ mappings }: TaskTypeSpec, lookup: Lookup): Promise<Findings> {
    const all = mappings.map(whole);
    const findings: Required<Findings>[] = [];
    for (const [index, mapping] of all.entries()) {
      const at = ['mappings', index];
      if (matching(all, combinationOf(mapping))[0] !== mapping)
        throw invalidField(pointer(at), 'has the same systems, formats and engine as an earlier mapping');
      this.#documents.check(mapping.schema, {}, pointer([...at, 'schema']));
      const plainPaths = textsOf(mapping.schema, [...at, 'schema']).map(([, path]) => path);
      findings.push(
        { secretPaths: [], plainPaths },
        await checkBody(mapping.template, lookup, [...at, 'template']),
      );
    }
    return {
      secretPaths: findings.flatMap(({ secretPaths }) => secretPaths),
      plainPaths: findings.flatMap(({ plainPaths }) => plainPaths),
    };
  }
}
