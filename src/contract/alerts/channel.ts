import type { Static } from 'typebox';
import { httpAccessFields } from '../connection.ts';
import { Choice, Dictionary, Nullable, Optional, Secret, Shape, Text, Time, Whole } from '../fields.ts';
import { commonSpecFields, commonViewFields } from '../resource.ts';

const ChannelType = Choice(['webhook', 'slack', 'alertmanager'], 'The format that it takes.');
export type ChannelType = Static<typeof ChannelType>;

const ChannelConfig = Shape(
  {
    url: Secret("The webhook's URL, Slack's incoming webhook URL, or Alertmanager's base URL."),
    ...httpAccessFields,
    headers: Optional(
      Dictionary(Secret('The value of a header.'), 'Further headers to send, such as an API key.', {
        maxProperties: 20,
        propertyNames: { pattern: '^[A-Za-z0-9_-]{1,100}$' },
      }),
    ),
  },
  'How to reach it.',
);
export type ChannelConfig = Static<typeof ChannelConfig>;

const ownFields = { type: ChannelType, config: ChannelConfig };

const AlertChannelSpec = Shape({ ...commonSpecFields, ...ownFields });
export type AlertChannelSpec = Static<typeof AlertChannelSpec>;

const AlertChannel = Shape({
  ...commonViewFields,
  ...ownFields,
  host: Text('The host and port of its URL.'),
  waiting: Whole('How many notifications it has yet to take.'),
  lastSuccess: Nullable(Time('When it last took a notification.')),
  error: Nullable(Text('Why the last attempt failed; null once one has worked.')),
});
export type AlertChannel = Static<typeof AlertChannel>;

export const alertChannelKind = {
  kind: 'AlertChannel',
  collection: 'alert-channels',
  noun: 'alert channel',
  spec: AlertChannelSpec,
  view: AlertChannel,
  filters: {},
  sortable: ['name', 'type', 'waiting', 'updateDate'],
  permission: 'admin',
} as const;
