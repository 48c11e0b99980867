import { Button, MultiSelect, NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { jobStatuses, type JobStatus } from '../../contract/jobs/job.ts';
import { useApi } from '../shared/api.ts';
import { formatCount, sentenceCase } from '../shared/format.ts';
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
    <Button
      variant={active ? 'light' : 'default'}
      aria-pressed={active}
      bd="1px solid var(--mantine-color-default-border)"
      onClick={() => change({ status })}
      rightSection={
        total !== undefined && (
          <b
            className="numeric"
            style={{
              color: total > 0 && status.includes('FAILED') ? 'var(--mantine-color-red-text)' : undefined,
            }}
          >
            {formatCount(total)}
          </b>
        )
      }
    >
      {title}
    </Button>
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
      data={jobStatuses.map((value) => ({ value, label: sentenceCase(value) }))}
      value={props.value ?? []}
      onChange={props.onChange}
    />
  );
}

export function JobFilters({ engines }: { engines: string[] }): ReactNode {
  const [, change] = useUrlState();
  const { engine } = useJobFilter();
  return (
    <>
      <UrlInput name="label" label="Labels" placeholder="Labels: team=data" width={170} />
      {engines.length > 1 && (
        <NativeSelect
          size="xs"
          aria-label="Engine"
          data={[{ value: '', label: 'Any engine' }, ...engines]}
          value={engine ?? ''}
          onChange={(event) => change({ engine: event.target.value })}
        />
      )}
      <Button.Group ml="auto" aria-label="Status">
        {Object.entries(views).map(([title, status]) => (
          <View key={title} title={title} status={status} />
        ))}
      </Button.Group>
    </>
  );
}
