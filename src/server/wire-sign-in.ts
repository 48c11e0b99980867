import { Audit } from '../features/audit/index.ts';
import type { Resources } from '../features/resources/index.ts';
import { signInFeature } from '../features/sign-in/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

/** `features` go before those that need to know who is asking, and `recorder` after those that refuse. */
export function wireSignIn(
  platform: Platform,
  { resources }: { resources: Resources },
): { features: Feature[]; recorder: Feature } {
  const audit = new Audit(platform, resources);
  const signIn = signInFeature(platform, (identity, peer) => audit.signedIn(identity, peer));
  return { features: [audit.feature(), signIn], recorder: audit.recorder() };
}
