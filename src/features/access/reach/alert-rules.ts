import type { AlertRuleSpec } from '../../../contract/alerts/rule.ts';
import { taskKind } from '../../../contract/batch/task.ts';
import { jobKind } from '../../../contract/jobs/job.ts';
import { zoneKind } from '../../../contract/landing/zone.ts';
import { pipelineKind } from '../../../contract/pipelines/pipeline.ts';
import type { ResourceKind } from '../../../contract/resource.ts';
import { selector } from '../../alerts/index.ts';
import type { Target, Use } from './use.ts';

const WATCHED = ['jobs', 'tasks', 'pipelines', 'zones', 'topics'] as const;
const UNBOUNDED: Target = {
  type: 'unknown',
  what: 'a rule that does not name the resources that it watches, or the start of its topics',
};

const named =
  (kind: ResourceKind) =>
  (name: string): Target[] => [name.includes('*') ? UNBOUNDED : { type: 'resource', kind, name }];

/** A rule tells its channels about whatever it watches. `kafkaSystems` are all that there are. */
export function ruleUses({ condition }: AlertRuleSpec, kafkaSystems: string[]): Use[] {
  const fields = condition as Partial<Record<(typeof WATCHED)[number] | 'systems', string[]>>;
  const topics = (pattern: string): Target[] => {
    const [name = '', ...rest] = pattern.split('*');
    const type = rest.length > 0 ? 'topics-from' : 'topic';
    return kafkaSystems.filter(selector(fields.systems)).map((system) => ({ type, system, name }));
  };
  const finders = {
    jobs: named(jobKind),
    tasks: named(taskKind),
    pipelines: named(pipelineKind),
    zones: named(zoneKind),
    topics,
  };
  const uses = WATCHED.flatMap((field) =>
    (fields[field] ?? [])
      .filter((pattern) => !pattern.startsWith('!'))
      .flatMap((pattern) => finders[field](pattern))
      .map((target): Use => ({ ...target, permission: 'view', path: `/condition/${field}` })),
  );
  return uses.length > 0 ? uses : [{ ...UNBOUNDED, permission: 'view', path: '/condition' }];
}
