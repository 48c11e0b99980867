import '../task-editor/task-editor.css';
import type { ReactNode } from 'react';
import { pipelineDefaults, pipelineKind, type PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import { StoredEditor } from '../shared/forms/stored-editor.tsx';
import type { Snapshot } from '../shared/forms/use-draft.ts';
import { Page } from '../shared/page.tsx';
import { path, usePathParam } from '../shared/url-state.ts';
import { PipelineWizard } from './pipeline-wizard.tsx';

const pipelines = { label: 'Pipelines', to: '/pipelines' };
const blank: PipelineSpec = {
  name: '',
  source: { system: '' },
  target: { system: '' },
  tables: [],
  ...pipelineDefaults,
};

export function NewPipelinePage(): ReactNode {
  return (
    <Page title="New pipeline" parents={[pipelines]}>
      <PipelineWizard snapshot={{ spec: blank }} />
    </Page>
  );
}

export function EditPipelinePage(): ReactNode {
  const name = usePathParam('name');
  return (
    <Page title={`Edit ${name}`} parents={[pipelines, { label: name, to: path('pipelines', name) }]}>
      <StoredEditor kind={pipelineKind} name={name}>
        {(snapshot: Snapshot<PipelineSpec>) => <PipelineWizard snapshot={snapshot} />}
      </StoredEditor>
    </Page>
  );
}
