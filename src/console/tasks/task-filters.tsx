import type { ReactNode } from 'react';
import { FilterPill, UrlSelect } from '../shared/filters.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { useNames } from '../shared/use-all.ts';

export const taskFilterKeys = ['type', 'group', 'schedule', 'system'];

/** The tasks that a page is about, whatever its address says. */
export interface TaskScope {
  group?: string;
  schedule?: string;
}

export function useTaskFilter(scope?: TaskScope): Record<string, string> {
  const [search] = useUrlState();
  return { ...Object.fromEntries([...search].filter(([key]) => taskFilterKeys.includes(key))), ...scope };
}

export function GroupFilter(): ReactNode {
  return <UrlSelect name="group" label="Group" unset="Any group" options={useNames('task-groups')} />;
}

export function TaskFilters(): ReactNode {
  const [types, schedules] = [useNames('task-types'), useNames('schedules')];
  return (
    <>
      <GroupFilter />
      <UrlSelect name="schedule" label="Schedule" unset="Any schedule" options={schedules} />
      <UrlSelect name="type" label="Type" unset="Any type" options={types} />
      <FilterPill name="system" label="System" />
    </>
  );
}
