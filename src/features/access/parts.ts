import type { SilenceStore } from '../alerts/index.ts';
import type { Catalog } from '../catalog/index.ts';
import type { HistoryStore } from '../history/index.ts';
import type { Instances } from '../instances/index.ts';
import type { Jobs } from '../jobs/index.ts';
import type { AssetStore } from '../landing/index.ts';
import type { Resources } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import type { ConnectorManifest } from '../../contract/connector-manifest.ts';

/** What is read to tell where something lies, and what it reaches. */
export interface AccessParts {
  resources: Resources;
  systems: Systems;
  catalog: Catalog;
  jobs: Jobs;
  manifests: { find(connectorClass: unknown): ConnectorManifest | undefined };
  history: HistoryStore;
  instances: Instances;
  assets: AssetStore;
  silences: SilenceStore;
}
