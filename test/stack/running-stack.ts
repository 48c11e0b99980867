import { chmod, mkdir, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestStack } from '../support/stack.ts';

export interface RunningStack {
  addresses: TestStack;
  stop(): Promise<void>;
}

export const JMX_EXPORTER = {
  name: 'jmx-exporter',
  artifacts: ['io.prometheus.jmx:jmx_prometheus_javaagent:1.0.1'],
};

/** Holds the exporters' rules and their launcher. */
export const EXPORTERS = join(import.meta.dirname, 'exporters');

export async function stackFolders() {
  const dir = await mkdtemp(join(tmpdir(), 'heddle-stack-'));
  // Under root, PostgreSQL runs as another user, who must be able to pass through.
  await chmod(dir, 0o711);
  const filesDir = join(dir, 'files');
  await mkdir(filesDir);
  return { dir, filesDir };
}
