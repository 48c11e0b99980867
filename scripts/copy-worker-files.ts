// Copies Jolokia and the Connect plugins of the local stack into a folder, for the Dockerfile's worker image.
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { CONNECT_PLUGINS, JOLOKIA } from '../src/stack/bundles.ts';
import { fetchBundle } from '../src/stack/maven.ts';

const folder = process.argv[2];
if (!folder) {
  console.error('Usage: tsx scripts/copy-worker-files.ts <folder>');
  process.exit(2);
}

const watcher = { progress: console.error };
await cp(await fetchBundle(JOLOKIA, watcher), join(folder, JOLOKIA.name), { recursive: true });
for (const plugin of CONNECT_PLUGINS) {
  await cp(await fetchBundle(plugin, watcher), join(folder, 'plugins', plugin.name), { recursive: true });
}
