import { accessFeatures, type AccessParts } from '../features/access/index.ts';
import { SilenceStore } from '../features/alerts/index.ts';
import { Manifests } from '../features/connect/index.ts';
import { HistoryStore } from '../features/history/index.ts';
import { AssetStore } from '../features/landing/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';
import { packagePath } from '../platform/package-files.ts';
import type { WiredTasks } from './wire-tasks.ts';

type Given = Pick<AccessParts, 'resources' | 'systems' | 'catalog' | 'jobs'> & { batch: WiredTasks };

export function wireAccess<G extends Given>(platform: Platform, { batch, ...given }: G): { features: Feature[] } {
  const { db, validator } = platform;
  const features = accessFeatures(platform, {
    ...given,
    manifests: new Manifests(packagePath('connectors'), validator),
    history: new HistoryStore(db),
    instances: batch.instances,
    assets: new AssetStore(db),
    silences: new SilenceStore(db),
  });
  return { features };
}
