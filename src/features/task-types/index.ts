import type { TaskType as TaskTypeView } from '../../contract/batch/task-type.ts';
import { invalidField, messageOf, notFound } from '../../platform/errors.ts';
import type { Feature } from '../../platform/feature.ts';
import type { Handler } from '../../platform/http/handlers.ts';
import { listPage, pageOf } from '../../platform/listing.ts';
import { withinTimeLimit } from '../../platform/time-limit.ts';
import { fieldError, validatorFor } from '../../platform/user-schemas.ts';
import { matching, type TaskType } from './mappings.ts';

export { builtInTypes, matching, type Mapping, type TaskType } from './mappings.ts';

const MAX_ERRORS = 100;

function view({ name, description, mappings }: TaskType): TaskTypeView {
  return {
    name,
    description,
    builtIn: true,
    mappings: mappings.map(({ schema, ...combination }) => combination),
  };
}

const validate: Handler<'task-types.validate'> = ({ body: { schema, document } }) => {
  try {
    return withinTimeLimit(() => {
      const check = validatorFor(schema).compile({ ...schema, $async: false });
      const valid = check(document);
      const errors = (check.errors ?? []).slice(0, MAX_ERRORS);
      return { valid, errors: errors.map((error) => ({ ...fieldError(error), keyword: error.keyword })) };
    });
  } catch (error) {
    throw invalidField('/schema', `cannot be used: ${messageOf(error)}`);
  }
};

export function taskTypesFeature(types: TaskType[]): Feature {
  const named = (name: string): TaskType => {
    const type = types.find((candidate) => candidate.name === name);
    if (!type) throw notFound('task type', name);
    return type;
  };
  return {
    handlers: {
      'task-types.list': ({ query }) =>
        listPage(types.map(view), query, {
          sort: 'name',
          searched: ({ name, description }) => [name, description],
        }),
      'task-types.get': ({ params }) => view(named(params.name)),
      'task-types.mappings': ({ params, query: { limit, offset, ...wanted } }) => {
        const mappings = matching(named(params.name).mappings, wanted);
        return pageOf(
          mappings.map((mapping) => ({ ...mapping, schema: { ...mapping.schema } })),
          { limit, offset },
        );
      },
      'task-types.validate': validate,
    },
  };
}
