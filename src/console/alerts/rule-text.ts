import { ruleDefaults, type AlertRuleSpec, type Condition } from '../../contract/alerts/rule.ts';
import { formatBytes, formatDuration, plural } from '../shared/format.ts';

function conditionInWords(condition: Condition): string {
  switch (condition.type) {
    case 'job-failed':
      return 'A job is failed, degraded or lost';
    case 'bad-rows': {
      const { abovePercent, windowSeconds = ruleDefaults.windowSeconds } = condition;
      return `Over ${abovePercent}% of a job's rows in the last ${formatDuration(windowSeconds)} were bad`;
    }
    case 'task-failed':
      return "A task's last instance has failed";
    case 'task-late': {
      const { seconds, noSuccessSeconds } = condition;
      const limits = [
        seconds && `has not ended ${formatDuration(seconds)} after it was due`,
        noSuccessSeconds && `has no success for ${formatDuration(noSuccessSeconds)}`,
      ];
      return `A task ${limits.filter(Boolean).join(', or ')}`;
    }
    case 'consumer-lag': {
      const { aboveRecords, aboveSeconds } = condition;
      const limits = [
        aboveRecords !== undefined && plural(aboveRecords, 'record'),
        aboveSeconds !== undefined && formatDuration(aboveSeconds),
      ];
      return `A group is over ${limits.filter(Boolean).join(' or ')} behind`;
    }
    case 'consumer-stalled':
      return `Records wait ${formatDuration(condition.seconds)} for a group that does not commit`;
    case 'topic-silent':
      return `A topic has no write for ${formatDuration(condition.seconds)}`;
    case 'slot-retention':
      return `A replication slot holds back over ${formatBytes(condition.aboveBytes)} of log`;
    case 'table-stopped':
      return "A pipeline's table is stopped or failed";
    case 'files-quarantined':
      return 'A landing zone has files in quarantine';
    case 'unreachable':
      return 'An engine or a system cannot be reached';
  }
}

/** When a rule fires, as a sentence without its full stop. */
export function ruleInWords({ condition, forSeconds }: AlertRuleSpec): string {
  return conditionInWords(condition) + (forSeconds ? `, for ${formatDuration(forSeconds)}` : '');
}

/** What a condition is narrowed to, such as "topics: shop.*"; empty if it watches everything. */
export function scopeInWords(condition: Condition): string {
  return Object.entries(condition)
    .filter(([key, value]) => Array.isArray(value) || key === 'label')
    .map(([key, value]) => `${key}: ${[value].flat().join(', ')}`)
    .join(' · ');
}
