import { accessFeatures, type AccessParts } from '../features/access/index.ts';
import { SilenceStore } from '../features/alerts/index.ts';
import { Manifests } from '../features/connect/index.ts';
import { HistoryStore } from '../features/history/index.ts';
import { AssetStore } from '../features/landing/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';
import { packagePath } from '../platform/package-files.ts';
import type { WiredTasks } from './wire-tasks.ts';

type Given = Pick<AccessParts, 'resources' | 'systems' | 'catalog' | 'jobs'> & { batch: WiredTasks };

export function wireAccess(platform: Platform, { batch, ...given }: Given): Feature[] {
  const { db, validator } = platform;
  return accessFeatures(platform, {
    ...given,
    manifests: new Manifests(packagePath('connectors'), validator),
    history: new HistoryStore(db),
    instances: batch.instances,
    assets: new AssetStore(db),
    silences: new SilenceStore(db),
  });
}
