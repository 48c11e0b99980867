import { Alert, Box, Title } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import {
  EVERYTHING,
  grantKind,
  type Grant,
  type OwnAccess,
  type Right,
  type Role,
} from '../../contract/access.ts';
import { useAccess } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { List, useListQuery } from '../shared/list.tsx';
import { Facts, Page, Panel } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { actionsColumn, nameColumn, type RowAction } from '../shared/resource-columns.tsx';
import { DeleteResourceDialog, ResourceDialog } from '../shared/resource-dialog.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { Muted } from '../shared/values.tsx';
import { Holders, standingColumns } from './standing.tsx';

const inWords = (namespace: string): string => (namespace === EVERYTHING ? 'Everything' : namespace);

const MEANINGS: Record<Role, string> = {
  viewer: 'See specs, status, history and figures',
  operator: 'See, and pause, restart, run, retry and move offsets',
  editor: 'See, operate, and create, change and delete',
  admin: 'See, operate, edit and grant',
};

const rightColumns: Column<Right>[] = [
  { header: 'Namespace', width: '22%', cell: ({ namespace }) => inWords(namespace) },
  ...standingColumns,
  { header: 'You may', cell: ({ role }) => MEANINGS[role] },
];

const grantColumns: Column<Grant>[] = [
  nameColumn,
  ...standingColumns,
  { header: 'Namespaces', cell: ({ namespaces }) => namespaces.map(inWords).join(', ') },
  { header: 'Who', cell: ({ users, groups }) => <Holders {...{ users, groups }} /> },
];

function OwnRights({ name, groups, rights }: OwnAccess): ReactNode {
  return (
    <Panel title="What you may do" flush>
      <Box px="md" py="xs">
        <Facts
          items={{
            'Signed in as': name,
            Groups: groups.length > 0 ? <Holders groups={groups} /> : <Muted>none</Muted>,
          }}
        />
      </Box>
      <DataTable
        label="Your rights"
        columns={rightColumns}
        rows={rights}
        rowKey={({ namespace }) => namespace}
        empty={<Empty title="No grant names you or one of your groups">Ask an admin for one.</Empty>}
      />
    </Panel>
  );
}

function Grants(): ReactNode {
  const state = useListQuery('name');
  const query = useApi('grants.list', { query: state });
  const [action, setAction] = useState<RowAction<'Edit' | 'Delete'>>();
  const close = (): void => setAction(undefined);
  return (
    <>
      <Title order={2}>Grants</Title>
      <List
        label="Grants"
        {...{ state, query }}
        columns={[...grantColumns, actionsColumn(['Edit', 'Delete'], setAction, undefined, 'grant')]}
        rowKey={({ name }) => name}
        empty={
          <Empty title="No grants yet">
            A grant gives users or groups a role, on everything or in some namespaces. Without one, only the
            admin token gets in.
          </Empty>
        }
      />
      {action?.verb === 'Edit' && <ResourceDialog kind={grantKind} name={action.name} onClose={close} />}
      {action?.verb === 'Delete' && (
        <DeleteResourceDialog kind={grantKind} name={action.name} onClose={close}>
          Its users and groups lose what it gave them at once.
        </DeleteResourceDialog>
      )}
    </>
  );
}

export function AccessPage(): ReactNode {
  return (
    <Page
      title="Access"
      description="Who may do what, and where."
      actions={
        <DialogButton label="New grant" needs="grant">
          {(close) => <ResourceDialog kind={grantKind} initial={{ role: 'viewer' }} onClose={close} />}
        </DialogButton>
      }
    >
      <Loaded query={useAccess()}>
        {(access) => (
          <>
            {access.enforced ? (
              <OwnRights {...access} />
            ) : (
              <Alert color="gray" py="xs" role="note">
                Sign-in is off, so everyone may do everything. Grants hold once it is on.
              </Alert>
            )}
            {access.rights.length > 0 && <Grants />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
