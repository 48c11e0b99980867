import type { ReactNode } from 'react';
import { pipelineDefaults, pipelineKind, type PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import { EditPage } from '../shared/forms/edit-page.tsx';
import type { Snapshot } from '../shared/forms/use-draft.ts';
import { Page } from '../shared/page.tsx';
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
  return (
    <EditPage kind={pipelineKind} parent={pipelines}>
      {(snapshot: Snapshot<PipelineSpec>) => <PipelineWizard snapshot={snapshot} />}
    </EditPage>
  );
}
