import { Alert, Button, CloseButton, Group, Stack, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { ORIGIN_COLUMN, type TableRule } from '../../contract/pipelines/pipeline.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatCount, plural } from '../shared/format.ts';
import { useListQuery } from '../shared/list.tsx';
import { LocalList } from '../shared/local-list.tsx';
import { Empty } from '../shared/states.tsx';
import {
  familiesOf,
  filledIn,
  listedOf,
  mergedTarget,
  targetKey,
  withTargets,
  type Listed,
} from './rules.ts';
import type { StepProps } from './steps.ts';
import { useTables } from './use-tables.ts';

const FAMILIES_SHOWN = 3;

type Rename = (tables: Listed[], template: string) => void;

function Families({ listed, rename }: { listed: Listed[]; rename: Rename }): ReactNode {
  const families = familiesOf(listed).slice(0, FAMILIES_SHOWN);
  if (families.length === 0) return null;
  return (
    <Alert color="blue" py="xs" role="note">
      <Stack gap={6}>
        {families.map((family) => {
          const [first, second, ...rest] = family.members.map(({ source }) => source);
          return (
            <Group key={first} justify="space-between" gap="xs">
              <Text flex="1 1 20rem" style={{ overflowWrap: 'anywhere' }}>
                {rest.length > 0
                  ? `${first}, ${second} and ${formatCount(rest.length)} more`
                  : `${first} and ${second}`}{' '}
                have the same columns.
              </Text>
              <Button variant="default" onClick={() => rename(family.members, mergedTarget(family))}>
                Send them into {mergedTarget(family)}
              </Button>
            </Group>
          );
        })}
      </Stack>
    </Alert>
  );
}

function Renamer({ tables, rename }: { tables: Listed[]; rename: Rename }): ReactNode {
  const [template, setTemplate] = useState('');
  return (
    <Group gap="xs" ml="auto">
      <TextInput
        size="xs"
        w={220}
        aria-label="New target"
        placeholder="staging.{table}"
        value={template}
        onChange={(event) => setTemplate(event.target.value)}
      />
      <Button
        variant="default"
        disabled={!template.trim() || tables.length === 0}
        onClick={() => rename(tables, template.trim())}
      >
        Set for {plural(tables.length, 'table')}
      </Button>
    </Group>
  );
}

export function TargetsStep({ spec, stored, onChange }: StepProps): ReactNode {
  const catalog = useTables(spec.source.system).data ?? [];
  const listed = listedOf(spec.tables, catalog);
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const q = useListQuery().q?.toLowerCase() ?? '';
  const ticked = listed.filter(({ source }) => selected.has(source));
  const change = (tables: TableRule[]): void => onChange({ ...spec, tables });
  const setTargets = (targets: [TableRule, string][]): void =>
    change(withTargets(spec.tables, new Map(targets)));
  const rename: Rename = (tables, template) => {
    setTargets(tables.map(({ rule, table }) => [rule, filledIn(template, table)]));
    setSelected(new Set());
  };
  const sharing = Map.groupBy(listed, targetKey);
  const columns: Column<Listed>[] = [
    {
      header: 'Source table',
      sort: 'source',
      width: '40%',
      cell: ({ source }) => <Text style={{ overflowWrap: 'anywhere' }}>{source}</Text>,
    },
    {
      header: 'Target table',
      cell: (one) => {
        const others = sharing.get(targetKey(one))!.length - 1;
        return (
          <TextInput
            size="xs"
            aria-label={`Target of ${one.source}`}
            placeholder="The same name"
            description={others > 0 && `Shared with ${plural(others, 'other table')}`}
            inputWrapperOrder={['input', 'description']}
            value={one.rule.target ?? ''}
            onChange={(event) => setTargets([[one.rule, event.target.value]])}
          />
        );
      },
    },
    {
      header: 'Remove',
      hideHeader: true,
      width: 1,
      cell: ({ rule, source }) => (
        <CloseButton
          aria-label={`Remove ${source}`}
          onClick={() => change(spec.tables.filter((one) => one !== rule))}
        />
      ),
    },
  ];
  const isNew = ({ source }: Listed): boolean => !stored?.tables.some((rule) => rule.source === source);
  const found = listed.filter(({ source }) => source.toLowerCase().includes(q));
  return (
    <>
      <Text c="dimmed">
        Tables with one target go into it together, with <code>{ORIGIN_COLUMN}</code> added to its key. To
        name many at once, tick or search for them; <code>{'{schema}'}</code> and <code>{'{table}'}</code>{' '}
        stand for the source&apos;s.
      </Text>
      <Families listed={listed.filter(isNew)} rename={rename} />
      <LocalList
        label="Targets"
        rows={listed}
        rowKey={({ source }) => source}
        searchText={({ source }) => source}
        selection={{ selected, onChange: setSelected }}
        toolbar={<Renamer tables={ticked.length > 0 ? ticked : found} rename={rename} />}
        columns={columns}
        empty={<Empty title="No table is listed">Each pattern names its own targets.</Empty>}
      />
    </>
  );
}
