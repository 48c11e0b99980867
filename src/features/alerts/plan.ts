import { isDeepStrictEqual } from 'node:util';
import type { Findings } from './conditions/index.ts';
import { advance, end, keyOf, start, type Moment } from './lifecycle.ts';
import type { AlertRecord } from './record.ts';

/** Null before is a new alert; null after removes one. */
export interface AlertChange {
  before: AlertRecord | null;
  after: AlertRecord | null;
}

/** The writes that bring one rule's open alerts in line with its findings. Null findings are those that could not be made. */
export function planAlerts(open: AlertRecord[], findings: Findings | null, moment: Moment): AlertChange[] {
  const unmatched = new Map(open.map((alert) => [alert.key, alert]));
  const changes: AlertChange[] = [];
  for (const { subject, verdict } of findings?.readings ?? []) {
    if (verdict.is !== 'holds' && unmatched.size === 0) continue;
    const key = keyOf(moment.rule, subject);
    const before = unmatched.get(key) ?? null;
    unmatched.delete(key);
    changes.push({
      before,
      after: before ? advance(before, verdict, moment) : start(subject, verdict, moment),
    });
  }
  for (const before of unmatched.values()) {
    const unread = !findings || findings.unreadSystems?.some((system) => system === before.subject.system);
    const after =
      unread && before.type === moment.rule.condition.type
        ? advance(before, { is: 'unknown' }, moment)
        : end(before, 'withdrawn', moment.now);
    changes.push({ before, after });
  }
  return changes.filter(({ before, after }) => !isDeepStrictEqual(before, after));
}
