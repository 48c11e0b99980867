import { createHash, randomBytes } from 'node:crypto';
import type { Subject } from '../../contract/alerts/alert.ts';
import { ruleDefaults, type AlertRuleSpec } from '../../contract/alerts/rule.ts';
import type { Verdict } from './conditions/index.ts';
import type { AlertRecord, StoredNotification } from './record.ts';

const MAX_SUMMARY = 1000;

export interface Moment {
  rule: AlertRuleSpec;
  now: Date;
  silenced(alert: AlertRecord): boolean;
}

/** An edit of a rule keeps its alerts, unless it changes the type of condition. */
export function keyOf({ name, condition }: AlertRuleSpec, subject: Subject): string {
  const fields = Object.entries(subject).toSorted(([a], [b]) => (a < b ? -1 : 1));
  return createHash('sha256')
    .update(JSON.stringify([name, condition.type, fields]))
    .digest('base64url');
}

function waiting(channel: string, event: StoredNotification['event']): StoredNotification {
  return { channel, event, status: 'WAITING', attempts: 0, sentDate: null, error: null };
}

function fromRule({
  severity = ruleDefaults.severity,
  labels = {},
}: AlertRuleSpec): Pick<AlertRecord, 'severity' | 'labels'> {
  return { severity, labels: Object.entries(labels) };
}

const hasLasted = (since: Date, seconds: number, now: Date): boolean =>
  now.getTime() - since.getTime() >= seconds * 1000;

/** A new alert, or null if the verdict starts none. */
export function start(subject: Subject, verdict: Verdict, moment: Moment): AlertRecord | null {
  if (verdict.is !== 'holds') return null;
  const { rule, now } = moment;
  const pending: AlertRecord = {
    id: randomBytes(12).toString('hex'),
    key: keyOf(rule, subject),
    version: 0,
    rule: rule.name,
    type: rule.condition.type,
    ...fromRule(rule),
    subject,
    summary: '',
    description: null,
    value: null,
    state: 'PENDING',
    startDate: now,
    fireDate: null,
    endDate: null,
    resolution: null,
    unknownSince: null,
    clearSince: null,
    notifications: [],
  };
  return advance(pending, verdict, moment);
}

/** Null for an alert that never fired, which leaves no trace. Whoever hears of the firing hears of the end, silenced or not. */
export function end(alert: AlertRecord, resolution: 'cleared' | 'withdrawn', now: Date): AlertRecord | null {
  if (alert.state === 'PENDING') return null;
  const told = alert.notifications.filter(({ status }) => status !== 'FAILED');
  const notifications = [...alert.notifications, ...told.map(({ channel }) => waiting(channel, 'resolved'))];
  return {
    ...alert,
    state: 'RESOLVED',
    resolution,
    endDate: now,
    unknownSince: null,
    clearSince: null,
    notifications,
  };
}

/** Owes the firing to each channel that has not had it: at once, after a silence, or when the rule gains a channel. */
function announce(alert: AlertRecord, moment: Moment): AlertRecord {
  const untold = (moment.rule.channels ?? []).filter(
    (name) => !alert.notifications.some(({ channel }) => channel === name),
  );
  if (untold.length === 0 || moment.silenced(alert)) return alert;
  return {
    ...alert,
    notifications: [...alert.notifications, ...untold.map((name) => waiting(name, 'fired'))],
  };
}

/** What an open alert becomes on one reading. Null removes it. */
export function advance(alert: AlertRecord, verdict: Verdict, moment: Moment): AlertRecord | null {
  const { rule, now } = moment;
  const { forSeconds = ruleDefaults.forSeconds, clearAfterSeconds = ruleDefaults.clearAfterSeconds } = rule;
  if (verdict.is === 'unknown')
    return { ...alert, unknownSince: alert.unknownSince ?? now, clearSince: null };
  if (verdict.is === 'clear') {
    const clearSince = alert.clearSince ?? now;
    const over = alert.state === 'PENDING' || hasLasted(clearSince, clearAfterSeconds, now);
    return over ? end(alert, 'cleared', now) : { ...alert, unknownSince: null, clearSince };
  }
  const held: AlertRecord = {
    ...alert,
    summary: verdict.summary.slice(0, MAX_SUMMARY).toWellFormed(),
    value: verdict.value ?? null,
    description: rule.description ?? null,
    unknownSince: null,
    clearSince: null,
  };
  if (held.state === 'FIRING') return announce(held, moment);
  if (!hasLasted(held.startDate, forSeconds, now)) return { ...held, ...fromRule(rule) };
  return announce({ ...held, ...fromRule(rule), state: 'FIRING', fireDate: now }, moment);
}
