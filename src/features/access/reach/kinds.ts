import type { AlertRuleSpec } from '../../../contract/alerts/rule.ts';
import type { TaskSpec } from '../../../contract/batch/task.ts';
import { engineKind, type EngineSpec } from '../../../contract/engines.ts';
import type { JobSpec } from '../../../contract/jobs/job.ts';
import type { EntitySpec } from '../../../contract/landing/entity.ts';
import type { TriggerSpec } from '../../../contract/landing/trigger.ts';
import { zoneKind, type ZoneSpec } from '../../../contract/landing/zone.ts';
import type { PipelineSpec } from '../../../contract/pipelines/pipeline.ts';
import type { CommonSpec, ResourceKind } from '../../../contract/resource.ts';
import { DEFAULT_NAME } from '../../../contract/systems.ts';
import { systemOf } from '../../engines/index.ts';
import type { Lookup, WriteContext } from '../../resources/index.ts';
import type { AccessParts } from '../parts.ts';
import { ruleUses } from './alert-rules.ts';
import { endUses, taskUses } from './batch.ts';
import { jobUses } from './jobs.ts';
import { anything, reading, readingAndWriting, writing, type Use } from './use.ts';

type Context = WriteContext<CommonSpec, unknown>;

async function zoneFiles({ shown }: Lookup, zone: string): Promise<Use> {
  const { system } = (await shown<ZoneSpec>(zoneKind, zone))!;
  return reading('/landingZone', { type: 'system', name: system });
}

/** Its topics are its own, unless it chooses their names. */
export function pipelineUses({ source, target }: PipelineSpec): Use[] {
  return [
    reading('/source/system', { type: 'system', name: source.system }),
    writing('/target/system', { type: 'system', name: target.system }),
  ];
}

async function chosenTopics(
  { topicPrefix, engine = DEFAULT_NAME }: PipelineSpec,
  { shown }: Lookup,
): Promise<Use[]> {
  if (topicPrefix === undefined) return [];
  const system = systemOf((await shown<EngineSpec>(engineKind, engine))!);
  return readingAndWriting('/topicPrefix', { type: 'topics-from', system, name: `${topicPrefix}.` });
}

/** The data that a spec would touch. Whatever it `needs` exists. A kind that is not listed here may touch anything. */
export async function usesOf(
  parts: AccessParts,
  kind: ResourceKind,
  spec: CommonSpec,
  context: Context,
): Promise<Use[]> {
  switch (kind.kind) {
    case 'Job':
      return jobUses(parts, spec as JobSpec, context as WriteContext<JobSpec, unknown>);
    case 'Task':
      return taskUses(spec as TaskSpec, context);
    case 'Pipeline':
      return [...pipelineUses(spec as PipelineSpec), ...(await chosenTopics(spec as PipelineSpec, context))];
    case 'LandingZone':
      return readingAndWriting('/system', { type: 'system', name: (spec as ZoneSpec).system });
    case 'Entity': {
      const { landingZone, target } = spec as EntitySpec;
      return [
        await zoneFiles(context, landingZone),
        ...(await endUses(context, '/target', target, [writing])),
      ];
    }
    case 'Trigger':
      return [await zoneFiles(context, (spec as TriggerSpec).landingZone)];
    case 'AlertRule':
      return ruleUses(spec as AlertRuleSpec, await parts.systems.names());
    case 'Grant':
    case 'Schedule':
    case 'TaskGroup':
    case 'TaskType':
      return [];
    default:
      return anything('', `a ${kind.noun}`);
  }
}
