import { Alert, Badge, Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Subject } from '../../contract/schemas/subjects.ts';
import { Allowed } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import { sentenceCase } from '../shared/format.ts';
import { Page, PageTabs, Panel } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { usePathParam } from '../shared/url-state.ts';
import { Explained } from '../shared/values.tsx';
import { listCrumb, useSystem } from '../topics/system.tsx';
import { CompareTab } from './compare-tab.tsx';
import { NewVersionDialog } from './register-dialog.tsx';
import { CompatibilityDialog, DeleteSubjectDialog } from './subject-dialogs.tsx';
import { compatibilityMeanings, typeLabels } from './subject-values.tsx';
import { UsageTable } from './usage-table.tsx';
import { VersionTab } from './version-tab.tsx';

function UsageTab({ subject, system }: Subject): ReactNode {
  const query = useApi('subjects.usage', { params: { subject }, query: { system } }, { refresh: 15_000 });
  return (
    <Loaded query={query}>
      {({ items }) => (
        <Panel flush>
          <UsageTable usage={items} system={system} />
        </Panel>
      )}
    </Loaded>
  );
}

function Badges({ type, compatibility }: Subject): ReactNode {
  return (
    <>
      {type && <Badge>{typeLabels[type]}</Badge>}
      {compatibility && (
        <Badge color={compatibility === 'NONE' ? 'yellow' : 'gray'}>
          <Explained reason={compatibilityMeanings[compatibility]}>
            Compatibility: {sentenceCase(compatibility).toLowerCase()}
          </Explained>
        </Badge>
      )}
    </>
  );
}

const dialogs = {
  Compatibility: CompatibilityDialog,
  Delete: DeleteSubjectDialog,
  'New version': NewVersionDialog,
};
type Action = keyof typeof dialogs;

function SubjectView({ name, system }: { name: string; system: string }): ReactNode {
  // Each read asks the registry, so this one is slower than the pages that read stored state.
  const query = useApi('subjects.get', { params: { subject: name }, query: { system } }, { refresh: 15_000 });
  const [action, setAction] = useState<Action>();
  const Dialog = action && dialogs[action];
  const buttons = (Object.keys(dialogs) as Action[]).map((label) => (
    <Button
      key={label}
      variant={label === 'New version' ? 'filled' : 'default'}
      c={label === 'Delete' ? 'red' : undefined}
      onClick={() => setAction(label)}
    >
      {label}
    </Button>
  ));
  return (
    <Page
      title={name}
      parents={[listCrumb(system, 'Schemas', '/schemas')]}
      badges={query.data && <Badges {...query.data} />}
      description={query.data?.recordName !== name && query.data?.recordName}
      actions={query.data?.versions && <Allowed to="edit">{buttons}</Allowed>}
    >
      <Loaded query={query}>
        {(subject) => (
          <>
            {subject.error && (
              <Alert color="yellow" py={6} role="note">
                {subject.error}
              </Alert>
            )}
            <PageTabs
              keep={['system']}
              tabs={[
                { id: 'schema', label: 'Schema', content: <VersionTab subject={subject} /> },
                { id: 'compare', label: 'Compare versions', content: <CompareTab subject={subject} /> },
                { id: 'usage', label: 'Used by', content: <UsageTab {...subject} /> },
              ]}
            />
            {Dialog && <Dialog subject={subject} onClose={() => setAction(undefined)} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function SubjectPage(): ReactNode {
  const which = { name: usePathParam('subject'), system: useSystem() };
  return <SubjectView key={JSON.stringify(which)} {...which} />;
}
