import { selector } from '../patterns.ts';
import { CLEAR, count, type ConditionOf, type Reading } from './reading.ts';

export interface Quarantine {
  zone: string;
  files: number;
}

export function readZones(quarantines: Quarantine[], condition: ConditionOf<'files-quarantined'>): Reading[] {
  const named = selector(condition.zones);
  return quarantines
    .filter(({ zone }) => named(zone))
    .map(({ zone, files }) => {
      const summary = `Landing zone ${zone} has ${count(files)} file${files === 1 ? '' : 's'} in quarantine.`;
      return { subject: { zone }, verdict: files > 0 ? { is: 'holds', value: files, summary } : CLEAR };
    });
}
