import type { Static } from 'typebox';
import { Anything, Choice, Dictionary, Flag, Items, Nullable, Shape, Text, Time } from './fields.ts';
import { operationGroup } from './operation.ts';
import { Hold } from './upkeep.ts';

const SourceStatus = Shape({
  source: Choice(
    ['mongodb', 'kafka', 'registry', 'connect', 'counters', 'flink'],
    "What is watched. `counters` are a Connect engine's metrics URLs.",
  ),
  name: Text('The system or engine.'),
  up: Nullable(Flag('Whether the last sweep worked; null when there has been none lately.')),
  lastSuccess: Nullable(Time('When a sweep last worked. What Heddle shows of it is this old.')),
  error: Nullable(Text('What went wrong.')),
});
export type SourceStatus = Static<typeof SourceStatus>;

export const statusOperations = operationGroup('server', {
  info: {
    method: 'GET',
    path: '/info',
    summary: 'Describe this server',
    permission: 'public',
    response: Shape({
      version: Text("Heddle's version."),
      authentication: Choice(['none', 'token'], 'What a caller must present.'),
      singleSignOn: Flag('Whether a browser can sign in with an identity provider instead.'),
      hasSession: Flag('Whether this request carried the cookie of a session, valid or not.'),
    }),
  },
  status: {
    method: 'GET',
    path: '/status',
    summary: 'Say which of the servers that Heddle watches can be reached',
    description: 'It answers while MongoDB is down too.',
    permission: 'view',
    response: Shape({
      healthy: Flag('Whether no source is down.'),
      sources: Items(SourceStatus, 'MongoDB, then each system and engine.'),
      hold: Nullable(Hold),
    }),
  },
  openapi: {
    method: 'GET',
    path: '/openapi.json',
    summary: 'The OpenAPI document',
    permission: 'public',
    response: Dictionary(Anything('A section.'), 'An OpenAPI 3.1 document.'),
  },
});
