import { Badge, Group } from '@mantine/core';
import { IconUser, IconUsersGroup } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Holder, Role } from '../../contract/access.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { sentenceCase } from '../shared/format.ts';
import { Panel } from '../shared/page.tsx';
import { Muted, TextLink } from '../shared/values.tsx';

export const standingColumns: Column<{ role: Role; records?: boolean }>[] = [
  { header: 'Role', sort: 'role', cell: ({ role }) => sentenceCase(role) },
  {
    header: 'Records',
    cell: ({ role, records }) => (records || role === 'admin' ? 'May read' : <Muted>hidden</Muted>),
  },
];

export function Holders({ users = [], groups = [] }: { users?: string[]; groups?: string[] }): ReactNode {
  const badges = (names: string[], type: string, Icon: typeof IconUser): ReactNode =>
    names.map((name) => (
      <Badge key={name} color="gray" tt="none" leftSection={<Icon size={12} role="img" aria-label={type} />}>
        {name}
      </Badge>
    ));
  return (
    <Group gap={4}>
      {badges(groups, 'Group', IconUsersGroup)}
      {badges(users, 'User', IconUser)}
    </Group>
  );
}

const holderColumns: Column<Holder>[] = [
  { header: 'Who', width: '34%', cell: ({ type, name }) => <Holders {...{ [`${type}s`]: [name] }} /> },
  ...standingColumns,
];

/** Who may do what with a topic. */
export function PermissionsPanel({ holders }: { holders: Holder[] }): ReactNode {
  if (holders.length === 0) return null;
  return (
    <Panel title="Permissions" flush actions={<TextLink to="/access">Grants</TextLink>}>
      <DataTable
        label="Permissions"
        columns={holderColumns}
        rows={holders}
        rowKey={({ type, name }) => `${type}/${name}`}
      />
    </Panel>
  );
}
