import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Cause } from '../../contract/dead-letters/letter.ts';
import { useApi } from '../shared/api.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { formatCount, sentenceCase } from '../shared/format.ts';
import { Panel } from '../shared/page.tsx';
import { useUrlState } from '../shared/url-state.ts';
import type { LetterAction } from './letter-dialogs.tsx';
import { useLetterVerbs } from './letter-verbs.ts';

const CAUSES_SHOWN = 8;

export function Causes({
  name,
  onAction,
}: {
  name: string;
  onAction: (action: LetterAction) => void;
}): ReactNode {
  const [search, change] = useUrlState();
  const verbs = useLetterVerbs();
  const { data } = useApi('deadLetters.causes', { params: { name }, query: { limit: CAUSES_SHOWN } });
  if (!data?.total) return null;
  const columns: Column<Cause>[] = [
    {
      header: 'Open',
      numeric: true,
      width: 1,
      cell: ({ count }) => <b className="numeric">{formatCount(count)}</b>,
    },
    {
      header: 'Cause',
      cell: ({ reason }) => (
        <Text className="code" size="xs" lineClamp={2} title={reason}>
          {reason}
        </Text>
      ),
    },
    { header: 'Failed in', width: 150, cell: ({ stage }) => stage && sentenceCase(stage) },
    {
      header: 'Actions',
      hideHeader: true,
      width: 1,
      cell: ({ id }) => {
        const shown = search.get('cause') === id;
        return (
          <Group gap={4} wrap="nowrap">
            <Button
              size="compact-sm"
              variant={shown ? 'light' : 'subtle'}
              aria-pressed={shown}
              onClick={() => change({ cause: shown ? null : id })}
            >
              Only these
            </Button>
            {verbs.map((verb) => (
              <Button
                key={verb}
                size="compact-sm"
                variant="default"
                onClick={() => onAction({ verb, letters: { all: true, cause: id } })}
              >
                {verb}
              </Button>
            ))}
          </Group>
        );
      },
    },
  ];
  const actions = verbs.map((verb) => (
    <Button key={verb} variant="default" onClick={() => onAction({ verb, letters: { all: true } })}>
      {verb} all
    </Button>
  ));
  const title =
    data.total > CAUSES_SHOWN
      ? `The ${CAUSES_SHOWN} most common of ${formatCount(data.total)} causes`
      : 'By cause';
  return (
    <Panel flush title={title} actions={actions}>
      <DataTable label="Causes" columns={columns} rows={data.items} rowKey={({ id }) => id} />
    </Panel>
  );
}
