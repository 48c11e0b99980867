import type { Subject } from '../../../contract/alerts/alert.ts';
import type { Condition } from '../../../contract/alerts/rule.ts';

export type ConditionOf<T extends Condition['type']> = Extract<Condition, { type: T }>;

/** `lingers` keeps an alert going as `holds` does, but starts none. */
export type Verdict =
  { is: 'holds' | 'lingers'; summary: string; value?: number | null } | { is: 'clear' } | { is: 'unknown' };

export const CLEAR: Verdict = { is: 'clear' };
export const UNKNOWN: Verdict = { is: 'unknown' };

export interface Reading {
  subject: Subject;
  verdict: Verdict;
}

/** What one rule finds. A subject without a reading is no longer watched, unless its system is unread. */
export interface Findings {
  readings: Reading[];
  unreadSystems?: string[];
}

export const count = (value: number): string => value.toLocaleString('en-US');

/** Rounded down to the largest unit that gives at least two. */
export function duration(seconds: number): string {
  const units = [
    ['day', 86_400],
    ['hour', 3600],
    ['minute', 60],
  ] as const;
  const [unit, size] = units.find(([, length]) => seconds >= 2 * length) ?? ['second', 1];
  const amount = Math.floor(seconds / size);
  return `${amount} ${unit}${amount === 1 ? '' : 's'}`;
}
