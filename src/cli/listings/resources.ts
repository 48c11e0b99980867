import { resourceKinds } from '../../contract/kinds.ts';
import type { CommonView } from '../../contract/resource.ts';
import type { Columns } from '../output/table.ts';
import { shortened } from '../output/values.ts';
import { alertChannelViews, alertRuleViews } from './alerts.ts';
import { jobViews } from './jobs.ts';
import type { AnyListing } from './listing.ts';

/** Kinds that show more than the columns that every kind has. */
const ownViews: Record<string, object> = {
  jobs: jobViews,
  'alert-rules': alertRuleViews,
  'alert-channels': alertChannelViews,
};

/** One listing for each kind of resource in the contract. */
export const resourceListings = resourceKinds.map(({ kind, collection, noun, view }): AnyListing => {
  const columns: Columns<CommonView & { type?: string }> = {
    NAME: (resource) => resource.name,
    ...('type' in view.properties && { TYPE: (resource) => resource.type }),
    REVISION: (resource) => resource.revision,
    UPDATED: (resource) => resource.updateDate,
    DESCRIPTION: (resource) => shortened(resource.description),
  };
  return {
    singular: noun.replaceAll(' ', '-'),
    plural: collection,
    kind,
    list: `${collection}.list`,
    get: `${collection}.get`,
    key: 'name',
    columns: columns as Columns<object>,
    ...ownViews[collection],
  };
});
