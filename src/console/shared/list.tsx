import { Button, Group, Pagination, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedCallback, useHotkeys } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import { useRef, useState, type ReactNode } from 'react';
import type { Page } from '../../contract/list.ts';
import { DataTable, type DataTableProps } from './data-table.tsx';
import { formatCount } from './format.ts';
import { Empty, Loaded } from './states.tsx';
import { useUrlState } from './url-state.ts';

const PAGE_SIZE = 50;

interface ListState {
  limit: number;
  offset: number;
  q?: string;
  sort?: string;
}

/** The search, order and page that the URL asks for, as the query of a list operation. */
export function useListQuery(defaultSort?: string): ListState {
  const [search] = useUrlState();
  const page = Math.max(1, Number.parseInt(search.get('page') ?? '') || 1);
  const q = search.get('q');
  const sort = search.get('sort') ?? defaultSort;
  return { limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE, ...(q && { q }), ...(sort && { sort }) };
}

interface UrlInputProps {
  /** The key in the query string. */
  name: string;
  label: string;
  placeholder?: string;
  width?: number | string;
}

/** The page alone, for an operation that neither searches nor sorts. */
export function usePageQuery(): Pick<ListState, 'limit' | 'offset'> {
  const { limit, offset } = useListQuery();
  return { limit, offset };
}

/** A text filter kept in the URL. The one named `q` is the page's search, which `/` focuses. */
export function UrlInput({ name, label, placeholder = label, width = 260 }: UrlInputProps): ReactNode {
  const [search, change] = useUrlState();
  const [draft, setDraft] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  const commit = useDebouncedCallback((text: string) => change({ [name]: text.trim() }), 200);
  useHotkeys(name === 'q' ? [['/', () => input.current?.focus(), { usePhysicalKeys: false }]] : []);
  return (
    <TextInput
      ref={input}
      type="search"
      size="xs"
      w={width}
      aria-label={label}
      placeholder={placeholder}
      leftSection={name === 'q' && <IconSearch size={14} />}
      value={draft ?? search.get(name) ?? ''}
      onChange={({ target: { value } }) => {
        setDraft(value);
        commit(value);
      }}
      onBlur={() => {
        commit.flush();
        setDraft(undefined);
      }}
    />
  );
}

function Pager({ state: { limit, offset }, total }: { state: ListState; total: number }): ReactNode {
  const [, change] = useUrlState();
  if (total <= offset) return null;
  return (
    <Group justify="space-between">
      <Text size="xs" c="dimmed" role="status">
        {formatCount(offset + 1)}–{formatCount(Math.min(offset + limit, total))} of {formatCount(total)}
      </Text>
      <Pagination
        size="sm"
        hideWithOnePage
        total={Math.ceil(total / limit)}
        value={offset / limit + 1}
        onChange={(page) => change({ page: page > 1 ? String(page) : null })}
        getControlProps={(control) => ({ 'aria-label': `Go to the ${control} page` })}
        getItemProps={(page) => ({ 'aria-label': `Page ${page}` })}
      />
    </Group>
  );
}

interface ListFrameProps<T> extends Pick<DataTableProps<T>, 'label' | 'empty'> {
  /** From `useListQuery`. */
  state: ListState;
  query: UseQueryResult<Page<T>>;
  /** False for an operation that takes no `q`. */
  searchable?: boolean;
  /** Controls beside the search box. */
  toolbar?: ReactNode;
  /** The URL keys of the toolbar's filters. With one of them set, an empty list offers to clear them. */
  filterKeys?: string[];
}

/** The search, filters, states and pager around items that are drawn in any way. */
export function ListFrame<T>(props: ListFrameProps<T> & { children: (items: T[]) => ReactNode }): ReactNode {
  const { label, state, query, searchable = true, toolbar, filterKeys = [], empty, children } = props;
  const [search, change] = useUrlState();
  const narrowing = ['q', 'page', ...filterKeys].filter((key) => search.has(key));
  const clear = (
    <Button variant="default" onClick={() => change(Object.fromEntries(narrowing.map((key) => [key, null])))}>
      Clear the filters
    </Button>
  );
  const nothing = narrowing.length > 0 ? <Empty title="Nothing matches" action={clear} /> : empty;
  return (
    <Stack gap="sm">
      {(searchable || toolbar) && (
        <Group gap="xs">
          {searchable && <UrlInput name="q" label={`Search ${label.toLowerCase()}`} />}
          {toolbar}
        </Group>
      )}
      <Loaded query={query}>
        {({ items, total }) => (
          <>
            <div className="panel" style={{ overflow: 'hidden' }} aria-busy={query.isPlaceholderData}>
              {(items.length === 0 && nothing) || children(items)}
            </div>
            <Pager state={state} total={total} />
          </>
        )}
      </Loaded>
    </Stack>
  );
}

type ListProps<T> = ListFrameProps<T> & Omit<DataTableProps<T>, 'rows' | 'sorting'>;

/** A list that the server searches, sorts and pages, with its state in the URL. */
export function List<T>({ columns, rowKey, selection, ...frame }: ListProps<T>): ReactNode {
  const [, change] = useUrlState();
  const sorting = { sort: frame.state.sort, onSort: (sort: string) => change({ sort }) };
  return (
    <ListFrame {...frame}>
      {(rows) => <DataTable label={frame.label} {...{ columns, rows, rowKey, selection, sorting }} />}
    </ListFrame>
  );
}
