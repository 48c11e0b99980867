import { useState } from 'react';
import { useLocation, useParams, useSearchParams } from 'react-router';

export type UrlChanges = Record<string, string | string[] | null | undefined>;

/** The query string as state. An empty value removes its key, and any change goes back to the first page. */
export function useUrlState(): [URLSearchParams, (changes: UrlChanges) => void] {
  const [search, setSearch] = useSearchParams();
  const change = (changes: UrlChanges): void => {
    // The address is newer than `search` when two changes come before the next render.
    const next = new URLSearchParams(location.search);
    next.delete('page');
    for (const [key, values] of Object.entries(changes)) {
      next.delete(key);
      for (const value of [values].flat()) if (value) next.append(key, value);
    }
    setSearch(next, { replace: true });
  };
  return [search, change];
}

/** What is open beside or over a list, such as a drawer, kept under a key of the query string. The list keeps its page. */
export function useOpened(key: string): [string | null, (value: string | null) => void] {
  const [search, change] = useUrlState();
  return [search.get(key), (value) => change({ [key]: value, page: search.get('page') })];
}

/** State that starts from a key of the query string and is copied there. It changes at once, which the address does not. */
export function useKept(key: string): [string, (value: string, others?: UrlChanges) => void] {
  const [search, change] = useUrlState();
  const [value, setValue] = useState(search.get(key) ?? '');
  const keep = (next: string, others?: UrlChanges): void => {
    setValue(next);
    change({ ...others, [key]: next });
  };
  return [value, keep];
}

export function useKeptFlag(key: string): [boolean, (on: boolean) => void] {
  const [value, keep] = useKept(key);
  return [value !== '', (on) => keep(on ? 'true' : '')];
}

/** A decoded parameter of the matched route. */
export function usePathParam(name: string): string {
  const value = useParams()[name] ?? '';
  // The router turns a "%2F" that is part of the name into a slash, so the name is taken from its own segment.
  const segments = useLocation().pathname.split('/').map(decodeURIComponent);
  return segments.find((segment) => segment.replaceAll('%2F', '/') === value) ?? value;
}

/** A console address from its segments, which may hold any character: `path('jobs', name, 'edit')`. */
export function path(...segments: string[]): string {
  return `/${segments.map(encodeURIComponent).join('/')}`;
}
