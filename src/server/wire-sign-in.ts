import { signInFeature } from '../features/sign-in/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

export function wireSignIn(platform: Platform, _parts: object): { features: Feature[] } {
  return { features: [signInFeature(platform)] };
}
