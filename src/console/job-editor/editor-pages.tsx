import type { ReactNode } from 'react';
import { jobKind, type JobSpec } from '../../contract/jobs/job.ts';
import { useSnapshot } from '../shared/forms/use-draft.ts';
import { Page } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { path, usePathParam, useUrlState } from '../shared/url-state.ts';
import { JobEditor } from './job-editor.tsx';
import { PluginPicker } from './plugin-picker.tsx';

const jobs = { label: 'Jobs', to: '/jobs' };

export function NewJobPage(): ReactNode {
  const [search] = useUrlState();
  const [engine, plugin] = [search.get('engine'), search.get('plugin')];
  if (!engine || !plugin) {
    return (
      <Page
        title="New job"
        parents={[jobs]}
        description="Choose one of the connectors that are installed on the engine."
      >
        <PluginPicker />
      </Page>
    );
  }
  const spec: JobSpec = { name: '', engine, connectorConfig: { 'connector.class': plugin } };
  return (
    <Page
      title="New job"
      parents={[jobs, { label: 'Connectors', to: `/new/job?engine=${encodeURIComponent(engine)}` }]}
    >
      <JobEditor key={`${engine} ${plugin}`} snapshot={{ spec }} />
    </Page>
  );
}

export function EditJobPage(): ReactNode {
  const name = usePathParam('name');
  const query = useSnapshot<JobSpec>(jobKind, name);
  return (
    <Page title={`Edit ${name}`} parents={[jobs, { label: name, to: path('jobs', name) }]}>
      <Loaded query={query}>{(snapshot) => <JobEditor key={name} snapshot={snapshot} />}</Loaded>
    </Page>
  );
}
