import type { Alert, Notice } from '../../contract/alerts/alert.ts';

export interface StoredNotification {
  channel: string;
  event: Notice['event'];
  status: Alert['notifications'][number]['status'];
  attempts: number;
  sentDate: Date | null;
  error: string | null;
}

/** An alert with its own outbox, so that one write both changes its state and owes the notifications. */
export interface AlertRecord extends Pick<
  Alert,
  | 'id'
  | 'rule'
  | 'type'
  | 'severity'
  | 'subject'
  | 'summary'
  | 'description'
  | 'value'
  | 'state'
  | 'resolution'
> {
  /** The rule and the subject. No two open alerts share one. */
  key: string;
  /** Counts writes. */
  version: number;
  /** The rule's labels. They and the severity stay as they were at firing, since Alertmanager knows the alert by them. */
  labels: [name: string, value: string][];
  startDate: Date;
  fireDate: Date | null;
  endDate: Date | null;
  unknownSince: Date | null;
  /** Since when the condition of a firing alert has been gone. */
  clearSince: Date | null;
  notifications: StoredNotification[];
}

const iso = (date: Date | null): string | null => date?.toISOString() ?? null;

function sharedFields(record: AlertRecord): Omit<Notice, 'event' | 'labels'> {
  const { id, rule, type, severity, subject, summary, description, value, resolution } = record;
  const dates = {
    startDate: record.startDate.toISOString(),
    fireDate: iso(record.fireDate),
    endDate: iso(record.endDate),
  };
  return { id, rule, type, severity, subject, summary, description, value, ...dates, resolution };
}

export function noticeOf(record: AlertRecord, event: Notice['event']): Notice {
  return { event, ...sharedFields(record), labels: Object.fromEntries(record.labels) };
}

export function viewOf(record: AlertRecord, silenced: boolean): Alert {
  return {
    ...sharedFields(record),
    state: record.state,
    unknownSince: iso(record.unknownSince),
    silenced,
    notifications: record.notifications.map((entry) => ({ ...entry, sentDate: iso(entry.sentDate) })),
  };
}
