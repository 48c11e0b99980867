import { Alert, Text } from '@mantine/core';
import { IconBellRinging } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Subject } from '../../contract/alerts/alert.ts';
import { useApi } from '../shared/api.ts';
import { plural } from '../shared/format.ts';
import { TextLink } from '../shared/values.tsx';
import { severityTones } from './alert-values.tsx';

const SHOWN = 3;

/** The alerts that are firing about a job, a task, a topic or a group, for its page. */
export function OpenAlerts({ about }: { about: Subject }): ReactNode {
  const query = { ...about, state: ['FIRING' as const], sort: 'severity', limit: SHOWN };
  const { items = [], total = 0 } = useApi('alerts.list', { query }, { refresh: 10_000 }).data ?? {};
  if (!items[0]) return null;
  return (
    <Alert
      color={severityTones[items[0].severity]}
      py={6}
      role="note"
      aria-label="Firing alerts"
      icon={<IconBellRinging size={16} />}
    >
      {items.map(({ id, summary, rule, silenced }) => (
        <Text key={id}>
          {summary} <TextLink to={`/alerts?alert=${encodeURIComponent(id)}`}>{rule}</TextLink>
          {silenced && ' (silenced)'}
        </Text>
      ))}
      {total > SHOWN && (
        <Text>
          <TextLink to="/alerts">and {plural(total - SHOWN, 'more alert')}</TextLink>
        </Text>
      )}
    </Alert>
  );
}
