import { useMutation, useQuery, type UseMutationResult, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { asWritten } from '../../../contract/as-written.ts';
import type { Collection } from '../../../contract/kinds.ts';
import type { ResourceKind } from '../../../contract/resource.ts';
import { useClient } from '../api.ts';
import type { Fields } from '../json-schema.ts';
import { replayEdits } from './edits.ts';

export type Kind = ResourceKind<Collection>;

/** A spec as it was read, with the ETag that makes a write fail if it has changed since. */
export interface Snapshot<T> {
  spec: T;
  etag?: string;
}

/** Of a resource as it is read, the fields that a spec may have. */
export function writableOf(kind: Kind, view: object): Fields {
  return Object.fromEntries(Object.entries(view).filter(([key]) => key in kind.spec.properties));
}

/** Of those, the ones that users write: not what a template gave. */
export function specOf(kind: Kind, view: object): Fields {
  return writableOf(kind, asWritten(view));
}

export function useRead<T>(kind: Kind): (name: string) => Promise<Snapshot<T>> {
  const client = useClient();
  return async (name) => {
    const { data, etag } = await client.exchange(`${kind.collection}.get`, { params: { name } });
    return { spec: specOf(kind, data) as T, etag };
  };
}

/** Reads a resource once, for an editor. */
export function useSnapshot<T>(kind: Kind, name: string): UseQueryResult<Snapshot<T>> {
  const read = useRead<T>(kind);
  return useQuery({
    queryKey: ['snapshot', kind.kind, name],
    queryFn: () => read(name),
    staleTime: 'static',
    gcTime: 0,
  });
}

export interface Draft<T> {
  base: Snapshot<T>;
  spec: T;
  setSpec: (spec: T | ((spec: T) => T)) => void;
  /** Reads the named resource again and moves the edits onto it. */
  catchUp: UseMutationResult<Snapshot<T>, Error, string>;
}

export function useDraft<T>(kind: Kind, initial: Snapshot<T>): Draft<T> {
  const [base, setBase] = useState(initial);
  const [spec, setSpec] = useState(initial.spec);
  const catchUp = useMutation({
    mutationFn: useRead<T>(kind),
    onSuccess: (latest) => {
      setSpec((mine) => replayEdits(base.spec, mine, latest.spec));
      setBase(latest);
    },
  });
  return { base, spec, setSpec, catchUp };
}
