import type { ReactNode } from 'react';
import { UrlSelect } from '../shared/filters.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { useNames } from '../shared/use-all.ts';

export function ZoneFilter(): ReactNode {
  return <UrlSelect name="zone" label="Landing zone" unset="Any zone" options={useNames('landing-zones')} />;
}

export function useZoneFilter(): string | undefined {
  return useUrlState()[0].get('zone') ?? undefined;
}

/** The zone that a new thing is most likely meant for. */
export function useLikelyZone(): string | undefined {
  const [chosen, names] = [useZoneFilter(), useNames('landing-zones')];
  return chosen ?? (names.length === 1 ? names[0] : undefined);
}
