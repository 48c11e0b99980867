import { mkdir, readdir, rm } from 'node:fs/promises';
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
