import { Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Alert } from '../../contract/alerts/alert.ts';
import { Allowed } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { formatTime, plural, sentenceCase } from '../shared/format.ts';
import { Facts, Panel } from '../shared/page.tsx';
import { SideDrawer } from '../shared/side-drawer.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { Ago, Muted, StatusBadge, TextLink } from '../shared/values.tsx';
import { AlertStateBadges, SubjectLinks } from './alert-values.tsx';

const tones = { WAITING: 'yellow', SENT: 'green', FAILED: 'red' } as const;

const columns: Column<Alert['notifications'][number]>[] = [
  { header: 'Channel', width: '24%', cell: (row) => row.channel },
  { header: 'Event', cell: (row) => sentenceCase(row.event) },
  {
    header: 'Status',
    cell: ({ status }) => <StatusBadge tone={tones[status]}>{sentenceCase(status)}</StatusBadge>,
  },
  {
    header: 'Detail',
    cell: ({ sentDate, error, attempts }) => (
      <>
        {sentDate ? <Ago time={sentDate} /> : error}{' '}
        {attempts > 1 && <Muted>({plural(attempts, 'attempt')})</Muted>}
      </>
    ),
  },
];

function whyUntold({ state, silenced }: Alert): string {
  if (state === 'PENDING') return 'It has not fired yet.';
  return silenced ? 'A silence covers it.' : 'Its rule had no channel, or a silence covered it.';
}

interface AlertDrawerProps {
  id: string;
  onSilence: (alert: Alert) => void;
  onClose: () => void;
}

export function AlertDrawer({ id, onSilence, onClose }: AlertDrawerProps): ReactNode {
  const query = useApi('alerts.get', { params: { id } });
  return (
    <SideDrawer title="Alert" onClose={onClose}>
      <Loaded query={query}>
        {(alert) => (
          <Stack>
            <Text size="md" fw={550} style={{ overflowWrap: 'anywhere' }}>
              {alert.summary}
            </Text>
            <Facts
              items={{
                State: <AlertStateBadges of={alert} />,
                About: <SubjectLinks subject={alert.subject} />,
                Severity: sentenceCase(alert.severity),
                Rule: (
                  <TextLink to={`/alerts?tab=rules&q=${encodeURIComponent(alert.rule)}`}>
                    {alert.rule}
                  </TextLink>
                ),
                Description: alert.description,
                Began: formatTime(alert.startDate),
                Fired: alert.fireDate && formatTime(alert.fireDate),
                Ended: alert.endDate && formatTime(alert.endDate),
              }}
            />
            <Panel title="Notifications" flush>
              <DataTable
                label="Notifications"
                columns={columns}
                rows={alert.notifications}
                rowKey={({ channel, event }) => `${event} ${channel}`}
                empty={<Empty title="No channel was told">{whyUntold(alert)}</Empty>}
              />
            </Panel>
            {alert.state !== 'RESOLVED' && !alert.silenced && (
              <Allowed to="operate">
                <Group>
                  <Button variant="default" onClick={() => onSilence(alert)}>
                    Silence
                  </Button>
                </Group>
              </Allowed>
            )}
          </Stack>
        )}
      </Loaded>
    </SideDrawer>
  );
}
