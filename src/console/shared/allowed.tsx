import { createContext, use, type ReactNode } from 'react';
import type { OwnAccess } from '../../contract/access.ts';
import { allows, allowsSomewhere, type Granted } from '../../contract/rights.ts';
import { useApi } from './api.ts';

const REFRESH_MS = 30_000;

/** That of the thing that the page is about. Undefined on a page about many. */
export const NamespaceContext = createContext<string | null | undefined>(undefined);

export function useAccess(): ReturnType<typeof useApi<'access.own'>> {
  return useApi('access.own', {}, { refresh: REFRESH_MS });
}

/** `admin` is what declaring systems and the like takes; `grant` is an admin's right in any one namespace. */
export type Need = Granted | 'grant';

function meets({ rights, readOnly }: OwnAccess, need: Need, namespace: string | null | undefined): boolean {
  if (readOnly && need !== 'view' && need !== 'records') return false;
  if (need === 'admin') return allows(rights, need, null);
  if (need === 'grant') return allowsSomewhere(rights, 'admin');
  return namespace === undefined ? allowsSomewhere(rights, need) : allows(rights, need, namespace);
}

/** Tells whether to offer an action. The server decides, so until the rights are known, everything is offered. */
export function useMay(): (need: Need, namespace?: string | null) => boolean {
  const [{ data }, ofPage] = [useAccess(), use(NamespaceContext)];
  return (need, namespace = ofPage) => data === undefined || meets(data, need, namespace);
}

export function Allowed({ to, children }: { to: Need; children: ReactNode }): ReactNode {
  return useMay()(to) && children;
}
