import { Anchor, Button, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Alert } from '../../contract/alerts/alert.ts';
import { severities, type Severity } from '../../contract/alerts/rule.ts';
import { Allowed } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { FilterPill, UrlSelect, useUrlChoice, ViewButton } from '../shared/filters.tsx';
import { formatDuration, sentenceCase, wordOptions } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Empty } from '../shared/states.tsx';
import { useOpened, useUrlState } from '../shared/url-state.ts';
import { Ago } from '../shared/values.tsx';
import { AlertDrawer } from './alert-drawer.tsx';
import { AlertStateBadges, SubjectLinks } from './alert-values.tsx';
import { NewRuleButton } from './rule-dialog.tsx';
import { SilenceDialog } from './silence-dialog.tsx';

type AlertState = Alert['state'];
const states: AlertState[] = ['FIRING', 'PENDING', 'RESOLVED'];

function useAlertFilter(): { state?: AlertState[]; severity?: Severity; rule?: string } {
  const [search] = useUrlState();
  const state = useUrlChoice('state', states);
  return {
    state: state && [state],
    severity: useUrlChoice('severity', severities),
    rule: search.get('rule') ?? undefined,
  };
}

function View({ state }: { state?: AlertState }): ReactNode {
  const [, change] = useUrlState();
  const filter = useAlertFilter();
  const query = { ...filter, q: useListQuery().q, state: state && [state], limit: 1 };
  const total = useApi('alerts.list', { query }).data?.total;
  return (
    <ViewButton
      active={filter.state?.[0] === state}
      count={total}
      alarming={state === 'FIRING'}
      onClick={() => change({ state })}
    >
      {sentenceCase(state ?? 'Open')}
    </ViewButton>
  );
}

function NoAlerts(): ReactNode {
  const rules = useApi('alert-rules.list', { query: { limit: 1 } }).data?.total;
  if (rules !== 0)
    return (
      <Empty title="No alert is open">
        Past ones are under Resolved, and what is watched is under Rules.
      </Empty>
    );
  return (
    <Empty title="Nothing is watched yet" action={<NewRuleButton />}>
      A rule watches for a failed job, bad rows, lag, a stalled consumer, a silent topic or a server that
      cannot be reached.
    </Empty>
  );
}

function Summary({ alert: { id, summary, subject, notifications } }: { alert: Alert }): ReactNode {
  const [, open] = useOpened('alert');
  const undelivered = notifications.find(({ status, error }) => status !== 'SENT' && error);
  return (
    <>
      <Anchor
        component="button"
        c="var(--mantine-color-text)"
        fw={550}
        ta="left"
        style={{ overflowWrap: 'anywhere' }}
        onClick={() => open(id)}
      >
        {summary}
      </Anchor>
      <Text component="div" size="xs">
        <SubjectLinks subject={subject} />
      </Text>
      {undelivered && (
        <Text size="xs" c="red">
          Not delivered to {undelivered.channel}
        </Text>
      )}
    </>
  );
}

export function AlertsTab(): ReactNode {
  const filter = useAlertFilter();
  const resolved = filter.state?.[0] === 'RESOLVED';
  const state = useListQuery(resolved ? '-endDate' : 'severity');
  const query = useApi('alerts.list', { query: { ...state, ...filter } });
  const [silencing, setSilencing] = useState<Alert>();
  const [opened, open] = useOpened('alert');
  const lasted: Column<Alert> = {
    header: 'Lasted',
    numeric: true,
    cell: ({ startDate, endDate }) =>
      endDate && formatDuration((Date.parse(endDate) - Date.parse(startDate)) / 1000),
  };
  const silence: Column<Alert> = {
    header: 'Actions',
    hideHeader: true,
    width: 1,
    cell: (alert) =>
      !alert.silenced && (
        <Allowed to="operate">
          <Button
            variant="default"
            size="compact-sm"
            aria-label={`Silence: ${alert.summary}`}
            onClick={() => setSilencing(alert)}
          >
            Silence
          </Button>
        </Allowed>
      ),
  };
  const columns: Column<Alert>[] = [
    { header: 'State', sort: 'state', width: 120, cell: (alert) => <AlertStateBadges of={alert} /> },
    { header: 'Alert', width: '48%', cell: (alert) => <Summary alert={alert} /> },
    { header: 'Severity', sort: 'severity', cell: (alert) => sentenceCase(alert.severity) },
    { header: 'Rule', sort: 'rule', cell: (alert) => alert.rule },
    { header: 'Began', sort: 'startDate', numeric: true, cell: (alert) => <Ago time={alert.startDate} /> },
    resolved ? lasted : silence,
  ];
  const toolbar = (
    <>
      <UrlSelect name="severity" label="Severity" unset="Any severity" options={wordOptions(severities)} />
      <FilterPill name="rule" label="Rule" />
      <Button.Group ml="auto" aria-label="State">
        {[undefined, ...states].map((one) => (
          <View key={one ?? ''} state={one} />
        ))}
      </Button.Group>
    </>
  );
  return (
    <>
      <List
        label="Alerts"
        {...{ state, query, columns, toolbar }}
        rowKey={({ id }) => id}
        filterKeys={['state', 'severity', 'rule']}
        empty={<NoAlerts />}
      />
      {opened && !silencing && (
        <AlertDrawer id={opened} onSilence={setSilencing} onClose={() => open(null)} />
      )}
      {silencing && <SilenceDialog alert={silencing} onClose={() => setSilencing(undefined)} />}
    </>
  );
}
