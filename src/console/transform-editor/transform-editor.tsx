import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { JobSpec } from '../../contract/jobs/job.ts';
import { JarConfig, SqlConfig } from '../../contract/transforms.ts';
import { JobForm, useEditing } from '../job-editor/job-form.tsx';
import { JsonField } from '../shared/forms/json-field.tsx';
import { ModeSwitch, useMode } from '../shared/forms/mode-switch.tsx';
import { SchemaFields } from '../shared/forms/schema-form.tsx';
import type { Snapshot } from '../shared/forms/use-draft.ts';
import { isFields, withKey, type Fields, type JsonSchema } from '../shared/json-schema.ts';
import { Panel } from '../shared/page.tsx';
import { JarField } from './jar-field.tsx';
import { SqlPanels } from './sql-panels.tsx';

const { sql: _, output, ...others } = SqlConfig.properties;
const sqlSettings = { required: ['output'], properties: { output, ...others } } as JsonSchema;

function readConfig(json: unknown, isSql: boolean): Fields {
  if (!isFields(json)) throw new Error('The config must be a JSON object.');
  if (isSql && typeof json.sql !== 'string') throw new Error('The config must have sql, as text.');
  return json;
}

/** The default export of a chunk of its own, since the SQL editor is large. */
export default function TransformEditor({ snapshot }: { snapshot: Snapshot<JobSpec> }): ReactNode {
  const editing = useEditing(snapshot);
  const { refusals, edit } = editing;
  const { spec } = editing.draft;
  const config = spec.connectorConfig;
  const isSql = 'sql' in snapshot.spec.connectorConfig;
  const { mode, setMode } = useMode();
  const configure = (connectorConfig: Fields): void => edit({ ...spec, connectorConfig });
  const jar = (
    <JarField
      label={isSql ? 'Jar with the functions' : 'Jar with the program'}
      value={spec.udfUpload}
      error={refusals.find(({ path }) => path === '/udfUpload')?.message}
      onChange={(id) => edit(withKey(spec, 'udfUpload', id))}
    />
  );
  return (
    <JobForm editing={editing}>
      {isSql && <SqlPanels spec={spec} refusals={refusals} onChange={configure} />}
      <Panel title="Settings" actions={<ModeSwitch mode={mode} onChange={setMode} />}>
        <Stack gap="sm">
          {!isSql && jar}
          {mode === 'Form' ? (
            <SchemaFields
              schema={isSql ? sqlSettings : (JarConfig as JsonSchema)}
              path={['connectorConfig']}
              value={config}
              errors={refusals}
              onChange={(next) => configure(next as Fields)}
            />
          ) : (
            <JsonField
              aria-label="Config as JSON"
              minRows={10}
              value={config}
              read={(json) => readConfig(json, isSql)}
              onChange={configure}
            />
          )}
          {isSql && jar}
        </Stack>
      </Panel>
    </JobForm>
  );
}
