import type { SourceStatus } from '../../../contract/status.ts';
import { selector } from '../patterns.ts';
import { CLEAR, UNKNOWN, type ConditionOf, type Reading } from './reading.ts';

export function readSources(statuses: SourceStatus[], condition: ConditionOf<'unreachable'>): Reading[] {
  const named = selector(condition.names);
  return statuses.flatMap(({ source, name, up, error }): Reading[] => {
    if (source === 'mongodb' || !named(name) || condition.sources?.includes(source) === false) return [];
    const owner = source === 'kafka' || source === 'registry' ? 'system' : 'engine';
    const subject = { source, [owner]: name };
    if (up !== false) return [{ subject, verdict: up ? CLEAR : UNKNOWN }];
    return [
      {
        subject,
        verdict: { is: 'holds', summary: `The ${owner} ${name} cannot be read (${source}): ${error}` },
      },
    ];
  });
}
