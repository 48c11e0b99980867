import { lazy, Suspense, type ReactNode } from 'react';
import { jobKind, type JobSpec } from '../../contract/jobs/job.ts';
import { isTransform, transformTypes } from '../../contract/transforms.ts';
import { EditPage } from '../shared/forms/edit-page.tsx';
import type { Snapshot } from '../shared/forms/use-draft.ts';
import { Page } from '../shared/page.tsx';
import { Loading } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { ConnectorEditor } from './connector-editor.tsx';
import { PluginPicker } from './plugin-picker.tsx';

const jobs = { label: 'Jobs', to: '/jobs' };

const TransformEditor = lazy(() => import('../transform-editor/transform-editor.tsx'));

function JobEditor({ snapshot }: { snapshot: Snapshot<JobSpec> }): ReactNode {
  const Editor = isTransform(snapshot.spec) ? TransformEditor : ConnectorEditor;
  return (
    <Suspense fallback={<Loading />}>
      <Editor snapshot={snapshot} />
    </Suspense>
  );
}

function blankJob(engine: string, plugin: string): JobSpec {
  const job = { name: '', engine };
  if (plugin === transformTypes.jar) return { ...job, connectorType: plugin, connectorConfig: {} };
  if (plugin !== transformTypes.sql) return { ...job, connectorConfig: { 'connector.class': plugin } };
  return { ...job, connectorConfig: { sql: '', output: {} }, jobConfig: { deadLetters: true } };
}

export function NewJobPage(): ReactNode {
  const [search] = useUrlState();
  const [engine, plugin] = [search.get('engine'), search.get('plugin')];
  if (!engine || !plugin) {
    return (
      <Page
        title="New job"
        parents={[jobs]}
        description="Choose one of the connectors that are installed on the engine, or a transform."
      >
        <PluginPicker />
      </Page>
    );
  }
  return (
    <Page
      title="New job"
      parents={[jobs, { label: 'Kinds of job', to: `/new/job?engine=${encodeURIComponent(engine)}` }]}
    >
      <JobEditor key={`${engine} ${plugin}`} snapshot={{ spec: blankJob(engine, plugin) }} />
    </Page>
  );
}

export function EditJobPage(): ReactNode {
  return (
    <EditPage kind={jobKind} parent={jobs}>
      {(snapshot: Snapshot<JobSpec>) => <JobEditor snapshot={snapshot} />}
    </EditPage>
  );
}
