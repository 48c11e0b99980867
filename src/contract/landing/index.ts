import { resourceOperations } from '../resource.ts';
import { assetOperations } from './asset.ts';
import { entityKind } from './entity.ts';
import { triggerKind } from './trigger.ts';
import { zoneKind } from './zone.ts';

export const landingKinds = [zoneKind, entityKind, triggerKind] as const;

export const landingOperations = {
  ...resourceOperations(zoneKind),
  ...resourceOperations(entityKind),
  ...resourceOperations(triggerKind),
  ...assetOperations,
};
