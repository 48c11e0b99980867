import { Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AuditEntry } from '../../contract/audit.ts';
import { useApi } from '../shared/api.ts';
import { DiffView } from '../shared/diff-view.tsx';
import { formatCount, formatTime, formatValue, sentenceCase } from '../shared/format.ts';
import { Facts } from '../shared/page.tsx';
import { SideDrawer } from '../shared/side-drawer.tsx';
import { Loaded } from '../shared/states.tsx';
import { StatusBadge } from '../shared/values.tsx';

const tones = { SUCCEEDED: 'blue', FAILED: 'red', REFUSED: 'orange', UNKNOWN: 'gray' } as const;
const ways = {
  none: null,
  'admin-token': 'The admin token',
  session: 'Single sign-on',
  token: 'An API token',
};

export function OutcomeBadge({ entry: { outcome, count } }: { entry: AuditEntry }): ReactNode {
  return (
    <StatusBadge tone={tones[outcome]}>
      {sentenceCase(outcome)}
      {count > 1 && ` ${formatCount(count)} times`}
    </StatusBadge>
  );
}

function Details({ entry }: { entry: AuditEntry }): ReactNode {
  const parameters = Object.entries(entry.parameters).map(
    ([field, value]) => [field, formatValue(value)] as const,
  );
  return (
    <Stack>
      <Facts
        items={{
          When: formatTime(entry.date),
          Who: entry.by,
          'Signed in with': entry.via && ways[entry.via],
          'Token id': entry.tokenId,
          Address: entry.address,
          Action: entry.action,
          Request: entry.request && <span className="code">{entry.request}</span>,
          [entry.kind ?? 'Name']: entry.name && `${entry.name}${entry.effect ? `, ${entry.effect}d` : ''}`,
          Outcome: <OutcomeBadge entry={entry} />,
          'Error code': entry.code,
          Reason: entry.reason,
        }}
      />
      {parameters.length > 0 && (
        <>
          <Title order={3}>Parameters</Title>
          <Facts items={Object.fromEntries(parameters)} />
        </>
      )}
      {entry.effect && (
        <>
          <Title order={3}>Changes</Title>
          <DiffView changes={entry.changes} />
        </>
      )}
    </Stack>
  );
}

export function EntryDrawer({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useApi('audit.get', { params: { id } }, { refresh: false });
  return (
    <SideDrawer title="Audit entry" onClose={onClose}>
      <Loaded query={query}>{(entry) => <Details entry={entry} />}</Loaded>
    </SideDrawer>
  );
}
