import type { Feature, Platform } from '../platform/feature.ts';

export function wirePipelineTables(_platform: Platform, _parts: object): { features: Feature[] } {
  return { features: [] };
}
