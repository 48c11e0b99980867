import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { Mapping } from '../../contract/batch/task-type.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import { plainSchema } from '../shared/forms/plain-schema.ts';
import type { Snapshot } from '../shared/forms/use-draft.ts';
import { useMapping } from '../task-types/use-mapping.ts';
import { combinationOf, settled, type Catalog } from './choices.ts';

const hasUserType = ({ type }: TaskSpec, { types }: Catalog): boolean =>
  types.some(({ name, builtIn }) => name === type && !builtIn);

/** The task's mapping, with a schema of the task's own fields. That of a user's type describes only its document. */
export function useWorkMapping(spec: TaskSpec, catalog: Catalog): UseQueryResult<Mapping | null> {
  const query = useMapping(spec.type, combinationOf(spec, catalog));
  const [found, isUsers] = [query.data, hasUserType(spec, catalog)];
  const data = useMemo(() => {
    if (!found || !isUsers) return found;
    const document = { ...plainSchema(found.schema), title: 'Document' };
    return { ...found, schema: { required: ['document'], properties: { document } } };
  }, [found, isUsers]);
  return { ...query, data } as UseQueryResult<Mapping | null>;
}

/** The steps go by formats, which a task of a user's type leaves to its mapping. */
export function withImplied(snapshot: Snapshot<TaskSpec>, catalog: Catalog): Snapshot<TaskSpec> {
  return hasUserType(snapshot.spec, catalog)
    ? { ...snapshot, spec: settled(snapshot.spec, catalog) }
    : snapshot;
}
