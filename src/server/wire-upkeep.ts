import { upkeepFeature } from '../features/upkeep/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

export function wireUpkeep(platform: Platform, _parts: object): { features: Feature[] } {
  return { features: [upkeepFeature(platform)] };
}
