import { Button, MultiSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { jobStatuses, type JobStatus } from '../../contract/jobs/job.ts';
import { useApi } from '../shared/api.ts';
import { UrlSelect, ViewButton } from '../shared/filters.tsx';
import { wordOptions } from '../shared/format.ts';
import { UrlInput } from '../shared/list.tsx';
import { useUrlState } from '../shared/url-state.ts';

export interface JobFilter {
  status?: JobStatus[];
  label?: string;
  engine?: string;
}

export const jobFilterKeys = ['status', 'label', 'engine'];

const views: Record<string, JobStatus[]> = {
  All: [],
  'Need attention': ['FAILED', 'DEGRADED', 'LOST', 'UNKNOWN'],
  Running: ['PENDING', 'RUNNING'],
  Idle: ['PAUSED', 'STOPPED', 'FINISHED'],
};

export function useJobFilter(): JobFilter {
  const [search] = useUrlState();
  const status = jobStatuses.filter((one) => search.getAll('status').includes(one));
  return {
    status: status.length > 0 ? status : undefined,
    label: search.get('label') ?? undefined,
    engine: search.get('engine') ?? undefined,
  };
}

function View({ title, status }: { title: string; status: JobStatus[] }): ReactNode {
  const [search, change] = useUrlState();
  const filter = useJobFilter();
  const total = useApi('jobs.list', {
    query: { ...filter, q: search.get('q') ?? undefined, status, limit: 1 },
  }).data?.total;
  const active = String(filter.status ?? []) === String(status);
  return (
    <ViewButton
      active={active}
      count={total}
      alarming={status.includes('FAILED')}
      onClick={() => change({ status })}
    >
      {title}
    </ViewButton>
  );
}

export function StatusSelect(props: {
  value: JobStatus[] | undefined;
  onChange: (status: JobStatus[]) => void;
}): ReactNode {
  return (
    <MultiSelect<JobStatus>
      label="Status"
      placeholder={props.value ? undefined : 'Any'}
      data={wordOptions(jobStatuses)}
      value={props.value ?? []}
      onChange={props.onChange}
    />
  );
}

export function JobFilters({ engines }: { engines: string[] }): ReactNode {
  return (
    <>
      <UrlInput name="label" label="Labels" placeholder="Labels: team=data" width={170} />
      {engines.length > 1 && <UrlSelect name="engine" label="Engine" unset="Any engine" options={engines} />}
      <Button.Group ml="auto" aria-label="Status">
        {Object.entries(views).map(([title, status]) => (
          <View key={title} title={title} status={status} />
        ))}
      </Button.Group>
    </>
  );
}
