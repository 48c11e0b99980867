import { Group, NativeSelect, TagsInput, TextInput } from '@mantine/core';
import { IconFilter } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { PLAIN_FORMATS } from '../../../contract/schemas/payload.ts';
import type { RecordQuery } from '../../../contract/schemas/records.ts';
import { UrlSelect, useUrlChoice } from '../../shared/filters.tsx';
import { UrlInput } from '../../shared/list.tsx';
import { localInputValue } from '../../shared/local-time.ts';
import { useUrlState } from '../../shared/url-state.ts';
import { formatLabels } from '../../shared/payload.ts';

const starts = {
  newest: 'Newest first',
  oldest: 'Oldest first',
  offset: 'From an offset',
  time: 'From a time',
};
type Start = keyof typeof starts;

export type RecordFilter = Pick<RecordQuery, 'partition' | 'q' | 'where' | 'keyFormat' | 'valueFormat'>;
export type RecordStart = Pick<RecordQuery, 'from' | 'offset' | 'time'>;

export function useRecordFilter(): RecordFilter {
  const [search] = useUrlState();
  const partition = search.get('partition');
  return {
    partition: partition ? Number(partition) : undefined,
    q: search.get('q') ?? undefined,
    where: search.getAll('where'),
    keyFormat: useUrlChoice('keyFormat', PLAIN_FORMATS),
    valueFormat: useUrlChoice('valueFormat', PLAIN_FORMATS),
  };
}

function useStart(): Start {
  const [search] = useUrlState();
  const chosen = useUrlChoice('from', Object.keys(starts) as Start[]);
  return chosen ?? (['offset', 'time'] as const).find((key) => search.has(key)) ?? 'newest';
}

/** Until an offset or a time is typed, reading starts at the oldest record. The server judges what is typed. */
export function useRecordStart(): RecordStart {
  const [search] = useUrlState();
  const start = useStart();
  const typed = search.get(start);
  if (start === 'offset' && typed) return { offset: Number(typed.replaceAll(',', '')) };
  if (start === 'time' && typed) return { time: typed };
  return { from: start === 'newest' ? 'newest' : 'oldest' };
}

function StartFields(): ReactNode {
  const [search, change] = useUrlState();
  const start = useStart();
  const choose = (from: string): void => {
    const time =
      from === 'time' ? new Date(Math.floor(Date.now() / 60_000 - 60) * 60_000).toISOString() : null;
    change({ from: from === 'newest' ? null : from, offset: null, time });
  };
  return (
    <>
      <NativeSelect
        size="xs"
        aria-label="Where to start"
        data={Object.entries(starts).map(([value, label]) => ({ value, label }))}
        value={start}
        onChange={(event) => choose(event.target.value)}
      />
      {start === 'offset' && <UrlInput name="offset" label="Offset" width={130} />}
      {start === 'time' && (
        <TextInput
          type="datetime-local"
          size="xs"
          aria-label="Time"
          defaultValue={localInputValue(search.get('time') ?? undefined)}
          onChange={({ target: { value } }) => change({ from: 'time', time: new Date(value).toJSON() })}
        />
      )}
    </>
  );
}

function FormatSelect({ part }: { part: 'Key' | 'Value' }): ReactNode {
  return (
    <UrlSelect
      name={`${part.toLowerCase()}Format`}
      label={`${part} format`}
      unset={`${part}: automatic`}
      options={PLAIN_FORMATS.map((value) => ({ value, label: `${part}: ${formatLabels[value]}` }))}
    />
  );
}

interface RecordFiltersProps {
  partitions: number;
  /** A live view always starts at the end. */
  live: boolean;
  actions: ReactNode;
}

export function RecordFilters({ partitions, live, actions }: RecordFiltersProps): ReactNode {
  const [search, change] = useUrlState();
  const conditions = search.getAll('where');
  const options = Array.from({ length: partitions }, (_, index) => ({
    value: String(index),
    label: `Partition ${index}`,
  }));
  return (
    <div>
      <Group gap="xs">
        {!live && <StartFields />}
        <UrlSelect name="partition" label="Partition" unset="All partitions" options={options} />
        <Group gap="xs" ml="auto">
          {actions}
        </Group>
      </Group>
      <Group gap="xs" mt="xs" align="flex-start">
        <UrlInput name="q" label="Search records" placeholder="Search keys, values and headers" />
        <TagsInput
          size="xs"
          flex="1 1 18rem"
          aria-label="Conditions"
          placeholder={conditions.length > 0 ? 'And…' : 'A condition such as value.amount>100, then Enter'}
          leftSection={<IconFilter size={14} />}
          splitChars={[]}
          value={conditions}
          onChange={(where) => change({ where })}
        />
        <FormatSelect part="Key" />
        <FormatSelect part="Value" />
      </Group>
    </div>
  );
}
