import { useState, type ReactNode } from 'react';
import type { ConnectorConfig, JobSpec } from '../../contract/jobs/job.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { fieldErrorsOf } from '../shared/api.ts';
import type { Snapshot } from '../shared/forms/use-draft.ts';
import { errorsByKey, maskSecrets } from './config-keys.ts';
import { ConnectorPanel } from './connector-panel.tsx';
import { JobForm, useEditing } from './job-form.tsx';
import { useValidation } from './use-validation.ts';

export function ConnectorEditor({ snapshot }: { snapshot: Snapshot<JobSpec> }): ReactNode {
  const editing = useEditing(snapshot);
  const { spec } = editing.draft;
  const { name, engine = DEFAULT_NAME } = spec;
  const config = spec.connectorConfig as ConnectorConfig;
  const [typingSecret, setTypingSecret] = useState(false);
  const validation = useValidation({
    engine,
    job: editing.creating ? undefined : name,
    config,
    typingSecret,
  });
  const fields = validation.fields ?? [];
  return (
    <JobForm
      editing={editing}
      conceal={(changes) => maskSecrets(changes, fields)}
      onTypingSecret={setTypingSecret}
    >
      <ConnectorPanel
        engine={engine}
        config={config}
        validation={validation}
        errors={errorsByKey(fields, [...fieldErrorsOf(validation.error), ...editing.refusals])}
        onChange={(connectorConfig) => editing.edit({ ...spec, connectorConfig })}
      />
    </JobForm>
  );
}
