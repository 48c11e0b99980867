import { ConnectionTest } from '../connection.ts';
import { Items, Optional, Shape, Text } from '../fields.ts';
import { listQuery, PageOf } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { resourceOperations } from '../resource.ts';
import { Alert, AlertState, subjectFields } from './alert.ts';
import { alertChannelKind } from './channel.ts';
import { alertRuleKind, Severity } from './rule.ts';
import { NewSilence, Silence, SilenceState } from './silence.ts';

export const alertKinds = [alertChannelKind, alertRuleKind] as const;

export const alertOperations = {
  ...operationGroup('alerts', {
    list: {
      method: 'GET',
      path: '/alerts',
      summary: 'List alerts, newest first',
      description: 'A resolved alert is kept for 30 days.',
      permission: 'view',
      query: Shape({
        ...listQuery(['startDate', 'endDate', 'rule', 'severity', 'state']),
        state: Optional(
          Items(AlertState, 'Keeps alerts in any of these states; FIRING and PENDING unless given.'),
        ),
        severity: Optional(Severity),
        rule: Optional(Text('Keeps the alerts of this rule.')),
        ...subjectFields,
      }),
      response: PageOf(Alert),
    },
    get: {
      method: 'GET',
      path: '/alerts/{id}',
      summary: 'Read one alert',
      permission: 'view',
      response: Alert,
    },
  }),
  ...resourceOperations(alertRuleKind),
  ...resourceOperations(alertChannelKind),
  ...operationGroup('alert-channels', {
    test: {
      method: 'POST',
      path: '/alert-channels/{name}/test',
      summary: 'Send a test notification',
      permission: 'operate',
      response: ConnectionTest,
    },
  }),
  ...operationGroup('silences', {
    list: {
      method: 'GET',
      path: '/silences',
      summary: 'List silences',
      description: 'One that has ended is kept for 30 days.',
      permission: 'view',
      query: Shape({
        ...listQuery(['startDate', 'endDate']),
        state: Optional(
          Items(SilenceState, 'Keeps silences in any of these states; ACTIVE and SCHEDULED unless given.'),
        ),
      }),
      response: PageOf(Silence),
    },
    create: {
      method: 'POST',
      path: '/silences',
      summary: 'Silence alerts for a time',
      description: 'An alert that is still firing when its silence ends is sent then.',
      permission: 'operate',
      body: NewSilence,
      response: Silence,
      status: 201,
    },
    delete: { method: 'DELETE', path: '/silences/{id}', summary: 'End a silence now', permission: 'operate' },
  }),
};
