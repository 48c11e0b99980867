import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cached, cachePath } from '../../src/stack/cache.ts';
import { run } from '../../src/stack/index.ts';

/** Unpacks a Debian package, without its dependencies, and returns its folder. It needs no root and starts no service. */
export function fetchDebianPackage(name: string): Promise<string> {
  return cached(cachePath(`debian-${name}`), async (staging) => {
    // Lists of its own, since the system's may be absent or stale and only root can update them.
    const apt = join(staging, 'apt');
    await mkdir(join(apt, 'lists/partial'), { recursive: true });
    const own = ['-qq', '-o', `Dir::State::Lists=${apt}/lists`, '-o', `Dir::Cache=${apt}`];
    await run('apt-get', [...own, 'update']);
    await run('apt-get', [...own, 'download', name], { cwd: apt });
    const archive = (await readdir(apt)).find((file) => file.endsWith('.deb'))!;
    await run('dpkg-deb', ['--extract', join(apt, archive), staging]);
    await rm(apt, { recursive: true });
  });
}

/** Debian's build reads its templates from a fixed folder, so a copy is made that reads them from beside itself. */
export async function fetchAlertmanager(): Promise<string> {
  const unpacked = await fetchDebianPackage('prometheus-alertmanager');
  const relocated = await cached(cachePath('alertmanager'), async (staging) => {
    const fixed = '/usr/share/prometheus/alertmanager';
    const program = await readFile(join(unpacked, 'usr/bin/prometheus-alertmanager'), 'latin1');
    // The path must keep its length, and the launcher opens the folder as descriptor 9.
    const moved = program.replaceAll(fixed, '/proc/self/fd/9'.padEnd(fixed.length, '/'));
    await mkdir(staging);
    await writeFile(join(staging, 'program'), moved, { encoding: 'latin1', mode: 0o755 });
    const launcher = `#!/bin/sh\nexec "$(dirname "$0")/program" "$@" 9<"${join(unpacked, fixed)}"\n`;
    await writeFile(join(staging, 'alertmanager'), launcher, { mode: 0o755 });
  });
  return join(relocated, 'alertmanager');
}
