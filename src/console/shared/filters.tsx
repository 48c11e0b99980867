import { Button, NativeSelect, Text, TextInput } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { formatCount } from './format.ts';
import { localInputValue } from './local-time.ts';
import { useUrlState } from './url-state.ts';

/** The value of a key of the query string, if it is one of `values`. */
export function useUrlChoice<T extends string>(name: string, values: readonly T[]): T | undefined {
  const [search] = useUrlState();
  return values.find((value) => value === search.get(name));
}

interface UrlSelectProps {
  /** The key in the query string. */
  name: string;
  label: string;
  /** What leaving the key out is called. */
  unset: string;
  options: readonly (string | { value: string; label: string })[];
}

/** A choice kept in the URL. */
export function UrlSelect({ name, label, unset, options }: UrlSelectProps): ReactNode {
  const [search, change] = useUrlState();
  return (
    <NativeSelect
      size="xs"
      maw={180}
      aria-label={label}
      data={[{ value: '', label: unset }, ...options]}
      value={search.get(name) ?? ''}
      onChange={(event) => change({ [name]: event.target.value })}
    />
  );
}

/** An instant kept in the URL. */
export function TimeFilter({ name, label }: { name: string; label: string }): ReactNode {
  const [search, change] = useUrlState();
  // A half-typed time is not in the URL, and must not be overwritten from it.
  const [draft, setDraft] = useState<string>();
  return (
    <TextInput
      size="xs"
      type="datetime-local"
      aria-label={label}
      leftSection={<Text size="xs">{label}</Text>}
      leftSectionWidth={label.length * 7 + 20}
      value={draft ?? localInputValue(search.get(name) ?? undefined)}
      onChange={({ target: { value } }) => {
        setDraft(value);
        change({ [name]: value && new Date(value).toJSON() });
      }}
      onBlur={() => setDraft(undefined)}
    />
  );
}

/** A filter that a link brought along, shown so that it can be taken off. */
export function FilterPill({ name, label }: { name: string; label: string }): ReactNode {
  const [search, change] = useUrlState();
  const text = `${label}: ${search.get(name)}`;
  if (!search.has(name)) return null;
  return (
    <Button
      variant="light"
      rightSection={<IconX size={14} />}
      aria-label={`${text}. Remove this filter`}
      onClick={() => change({ [name]: null })}
    >
      {text}
    </Button>
  );
}

interface ViewButtonProps {
  active: boolean;
  /** How many items the view has, once that is known. */
  count?: number;
  /** Whether any item in this view is bad news. */
  alarming?: boolean;
  onClick: () => void;
  children: ReactNode;
}

/** One of the views of a list, inside a `Button.Group`. */
export function ViewButton({ active, count, alarming, onClick, children }: ViewButtonProps): ReactNode {
  const color = alarming && count ? 'var(--mantine-color-red-text)' : undefined;
  return (
    <Button
      variant={active ? 'light' : 'default'}
      aria-pressed={active}
      style={{ borderColor: 'var(--mantine-color-default-border)' }}
      onClick={onClick}
      rightSection={
        count !== undefined && (
          <b className="numeric" style={{ color }}>
            {formatCount(count)}
          </b>
        )
      }
    >
      {children}
    </Button>
  );
}
