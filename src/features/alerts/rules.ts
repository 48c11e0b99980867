import { alertChannelKind } from '../../contract/alerts/channel.ts';
import { alertRuleKind, type AlertRule, type AlertRuleSpec } from '../../contract/alerts/rule.ts';
import { invalidField } from '../../platform/errors.ts';
import type { KindRules } from '../resources/index.ts';
import type { AlertStore } from './alert-store.ts';

async function check({ condition }: AlertRuleSpec): Promise<void> {
  if (condition.type === 'consumer-lag' && (condition.aboveRecords ?? condition.aboveSeconds) === undefined)
    throw invalidField('/condition', 'needs aboveRecords, aboveSeconds or both');
  if (condition.type === 'task-late' && (condition.seconds ?? condition.noSuccessSeconds) === undefined)
    throw invalidField('/condition', 'needs seconds, noSuccessSeconds or both');
}

/** What is particular to alert rules as a kind of resource. */
export function alertRules(alerts: AlertStore, changed: () => void): KindRules<AlertRuleSpec, AlertRule> {
  return {
    kind: alertRuleKind,
    destinations: () => null,
    check,
    changed,
    needs: ({ channels = [] }) =>
      channels.map((name, index) => ({ kind: alertChannelKind, name, path: `/channels/${index}` })),
    async present(rules) {
      const counts = await alerts.countOpen();
      const total = (name: string, wanted: string): number =>
        counts.reduce(
          (sum, { rule, state, count }) => (rule === name && state === wanted ? sum + count : sum),
          0,
        );
      return rules.map(({ name, masked, common }) => ({
        ...masked,
        ...common,
        firing: total(name, 'FIRING'),
        pending: total(name, 'PENDING'),
      }));
    },
    list: { searched: ({ condition, channels = [] }) => [condition.type, ...channels] },
  };
}
