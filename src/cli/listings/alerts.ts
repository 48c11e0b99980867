import { toned } from '../output/text.ts';
import { inline, shortened, status } from '../output/values.ts';
import { listing, type Listing } from './listing.ts';

export const alertListing = listing({
  singular: 'alert',
  plural: 'alerts',
  list: 'alerts.list',
  get: 'alerts.get',
  key: 'id',
  columns: {
    ID: (alert) => alert.id,
    STATE: (alert) => (alert.silenced ? toned('dim', `${alert.state} (silenced)`) : status(alert.state)),
    SEVERITY: (alert) => alert.severity,
    RULE: (alert) => alert.rule,
    SINCE: (alert) => alert.startDate,
    SUMMARY: (alert) => shortened(alert.summary, 160),
  },
});

export const silenceListing = listing({
  singular: 'silence',
  plural: 'silences',
  list: 'silences.list',
  key: 'id',
  columns: {
    ID: (silence) => silence.id,
    STATE: (silence) => status(silence.state),
    RULE: (silence) => silence.rule,
    SUBJECT: (silence) => inline(silence.subject),
    UNTIL: (silence) => silence.endDate,
    BY: (silence) => silence.createdBy,
    COMMENT: (silence) => shortened(silence.comment),
  },
});

export const alertRuleViews: Pick<Listing<'alert-rules.list'>, 'columns'> = {
  columns: {
    NAME: (rule) => rule.name,
    CONDITION: (rule) => `${rule.condition.type}${rule.disabled ? ' (disabled)' : ''}`,
    FIRING: (rule) => rule.firing,
    PENDING: (rule) => rule.pending,
    CHANNELS: (rule) => inline(rule.channels),
  },
};

export const alertChannelViews: Pick<Listing<'alert-channels.list'>, 'columns'> = {
  columns: {
    NAME: (channel) => channel.name,
    TYPE: (channel) => channel.type,
    HOST: (channel) => channel.host,
    WAITING: (channel) => channel.waiting,
    ERROR: (channel) => shortened(channel.error),
  },
};
