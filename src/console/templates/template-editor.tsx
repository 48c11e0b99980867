import { SimpleGrid, Stack } from '@mantine/core';
import { useMemo, useState, type ReactNode } from 'react';
import { templateKind, type TemplateSpec } from '../../contract/templates.ts';
import { useApi } from '../shared/api.ts';
import { EditPage } from '../shared/forms/edit-page.tsx';
import type { Snapshot } from '../shared/forms/use-draft.ts';
import type { Fields } from '../shared/json-schema.ts';
import { Page, Panel } from '../shared/page.tsx';
import { BodyFields } from './body-fields.tsx';
import { blankParameters, ParametersField } from './parameters-field.tsx';
import { Rendering } from './rendering.tsx';
import { SourceForm } from './source-form.tsx';

const templates = { label: 'Templates', to: '/templates' };
/** A rendering needs a name before the template has one. */
const UNNAMED = 'this template';

function Editor({ snapshot }: { snapshot: Snapshot<TemplateSpec> }): ReactNode {
  const name = snapshot.spec.name || UNNAMED;
  const stored = useApi('templates.get', { params: { name } }, { refresh: false, enabled: !!snapshot.etag });
  const [typed, setTyped] = useState<Fields>();
  const blank = useMemo(() => blankParameters(stored.data?.placeholders), [stored.data]);
  const parameters = typed ?? blank;
  return (
    <SourceForm kind={templateKind} snapshot={snapshot}>
      {(fields) => {
        const { body = {}, defaultValue, secretParameters } = fields.spec;
        return (
          <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
            <Panel title="Template">
              <BodyFields {...fields} />
            </Panel>
            <Panel title="Try it">
              <Stack gap="sm">
                <ParametersField value={parameters} onChange={setTyped} />
                <Rendering {...{ name, parameters }} draft={{ body, defaultValue, secretParameters }} />
              </Stack>
            </Panel>
          </SimpleGrid>
        );
      }}
    </SourceForm>
  );
}

export function NewTemplatePage(): ReactNode {
  return (
    <Page title="New template" parents={[templates]}>
      <Editor snapshot={{ spec: { name: '', body: {} } }} />
    </Page>
  );
}

export function EditTemplatePage(): ReactNode {
  return (
    <EditPage kind={templateKind} parent={templates}>
      {(snapshot: Snapshot<TemplateSpec>) => <Editor snapshot={snapshot} />}
    </EditPage>
  );
}
