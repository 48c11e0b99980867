import { resourceKinds, type Collection } from '../../contract/kinds.ts';
import { grantViews } from './access.ts';
import { alertChannelViews, alertRuleViews } from './alerts.ts';
import { runtimeViews, scheduleViews, taskGroupViews, taskTypeViews, taskViews } from './batch.ts';
import { engineViews, systemViews } from './connections.ts';
import { jobViews } from './jobs.ts';
import { entityViews, triggerViews, zoneViews } from './landing.ts';
import type { AnyListing } from './listing.ts';
import { pipelineViews } from './pipelines.ts';
import { templateViews } from './templates.ts';

const views: Record<Collection, { columns: object }> = {
  templates: templateViews,
  systems: systemViews,
  engines: engineViews,
  jobs: jobViews,
  pipelines: pipelineViews,
  'task-types': taskTypeViews,
  runtimes: runtimeViews,
  schedules: scheduleViews,
  'task-groups': taskGroupViews,
  tasks: taskViews,
  'landing-zones': zoneViews,
  entities: entityViews,
  triggers: triggerViews,
  'alert-rules': alertRuleViews,
  'alert-channels': alertChannelViews,
  grants: grantViews,
};

/** One listing for each kind of resource in the contract. */
export const resourceListings = resourceKinds.map(({ kind, collection, noun }): AnyListing => ({
  singular: noun.replaceAll(' ', '-'),
  plural: collection,
  kind,
  list: `${collection}.list`,
  get: `${collection}.get`,
  key: 'name',
  ...(views[collection] as Pick<AnyListing, 'columns'>),
}));
