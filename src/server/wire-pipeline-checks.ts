import type { Feature, Platform } from '../platform/feature.ts';

export function wirePipelineChecks(_platform: Platform, _parts: object): { features: Feature[] } {
  return { features: [] };
}
