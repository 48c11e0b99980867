import type { UseQueryResult } from '@tanstack/react-query';
import { defaultRuntime, embeddedEngine, withBuiltIn } from '../shared/built-in.ts';
import { useAll } from '../shared/use-all.ts';
import type { Catalog } from './choices.ts';

export function useCatalog(): UseQueryResult<Catalog> {
  const queries = [useAll('task-types'), useAll('systems'), useAll('engines'), useAll('runtimes')] as const;
  const [{ data: types }, { data: systems }, { data: engines }, { data: runtimes }] = queries;
  const data: Catalog | undefined = types &&
    systems &&
    engines &&
    runtimes && {
      types: types.items,
      systems: systems.items,
      engines: withBuiltIn<Catalog['engines'][number]>(engines.items, embeddedEngine),
      runtimes: withBuiltIn<Catalog['runtimes'][number]>(runtimes.items, {
        ...defaultRuntime,
        builtIn: true,
      }),
    };
  return { ...(queries.find(({ error }) => error) ?? queries[0]), data } as UseQueryResult<Catalog>;
}
