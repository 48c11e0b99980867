import { Box, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { alertRuleKind, ruleDefaults, type AlertRule } from '../../contract/alerts/rule.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatCount, sentenceCase } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { DeleteResourceDialog } from '../shared/resource-dialog.tsx';
import { Empty } from '../shared/states.tsx';
import { Explained, Muted, StatusBadge, TextLink } from '../shared/values.tsx';
import { severityTones } from './alert-values.tsx';
import { actionsColumn, nameColumn, type RowAction } from '../shared/resource-columns.tsx';
import { NewRuleButton, RuleDialog } from './rule-dialog.tsx';
import { ruleInWords, scopeInWords } from './rule-text.ts';

function Status({ name, disabled, firing, pending, severity }: AlertRule): ReactNode {
  if (disabled) return <StatusBadge tone="gray">Off</StatusBadge>;
  if (firing + pending === 0) return <StatusBadge tone="green">Quiet</StatusBadge>;
  return (
    <TextLink to={`/alerts?rule=${encodeURIComponent(name)}`}>
      <StatusBadge tone={firing > 0 ? severityTones[severity ?? ruleDefaults.severity] : 'gray'}>
        {firing > 0 ? `${formatCount(firing)} firing` : `${formatCount(pending)} pending`}
      </StatusBadge>
    </TextLink>
  );
}

const columns: Column<AlertRule>[] = [
  nameColumn,
  { header: 'Status', sort: 'firing', cell: (rule) => <Status {...rule} /> },
  {
    header: 'Fires when',
    width: '32%',
    cell: (rule) => (
      <>
        {ruleInWords(rule)}
        <Text size="xs" c="dimmed" lineClamp={2}>
          {scopeInWords(rule.condition)}
        </Text>
      </>
    ),
  },
  { header: 'Severity', cell: (rule) => sentenceCase(rule.severity ?? ruleDefaults.severity) },
  {
    header: 'Channels',
    cell: ({ channels }) =>
      channels?.join(', ') || (
        <Muted>
          <Explained reason="Its alerts are listed here, and nobody is told.">none</Explained>
        </Muted>
      ),
  },
];

export function RulesTab(): ReactNode {
  const state = useListQuery('name');
  const query = useApi('alert-rules.list', { query: state });
  const [action, setAction] = useState<RowAction<'Edit' | 'Delete'>>();
  const close = (): void => setAction(undefined);
  return (
    <>
      <List
        label="Rules"
        {...{ state, query }}
        columns={[...columns, actionsColumn(['Edit', 'Delete'], setAction)]}
        rowKey={({ name }) => name}
        toolbar={
          <Box ml="auto">
            <NewRuleButton />
          </Box>
        }
        empty={<Empty title="No rules yet">A rule says what to watch for, and which channels to tell.</Empty>}
      />
      {action?.verb === 'Edit' && <RuleDialog name={action.name} onClose={close} />}
      {action?.verb === 'Delete' && (
        <DeleteResourceDialog kind={alertRuleKind} name={action.name} onClose={close}>
          Its open alerts end. To keep the rule, disable it instead.
        </DeleteResourceDialog>
      )}
    </>
  );
}
