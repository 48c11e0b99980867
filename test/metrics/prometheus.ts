import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { packagePath } from '../../src/platform/package-files.ts';
import { answers, freePort, launch } from '../../src/stack/index.ts';
import { scratchDir, tool } from '../support/stack.ts';

export const monitoringFile = (name: string): string => packagePath('monitoring', name);

interface Sample {
  metric: Record<string, string>;
  value: [time: number, value: string];
}

/** A real Prometheus with the shipped rules. `jobs` has the Heddle URLs of each scrape job. */
export async function startPrometheus(jobs: Record<string, string[]>) {
  const dir = scratchDir();
  const config = {
    global: { scrape_interval: '5s', evaluation_interval: '1s' },
    rule_files: [monitoringFile('rules.yml')],
    scrape_configs: Object.entries(jobs).map(([name, urls]) => ({
      job_name: name,
      static_configs: [{ targets: urls.map((url) => new URL(url).host) }],
    })),
  };
  writeFileSync(join(dir, 'prometheus.yml'), stringify(config));
  const address = `127.0.0.1:${await freePort()}`;

  async function api<T>(path: string, query: Record<string, string> = {}): Promise<T> {
    const response = await fetch(`http://${address}/api/v1/${path}?${new URLSearchParams(query).toString()}`);
    const answer = (await response.json()) as { data: T; error?: string };
    if (answer.error) throw new Error(`${JSON.stringify(query)}: ${answer.error}`);
    return answer.data;
  }
  const query = async (text: string) => (await api<{ result: Sample[] }>('query', { query: text })).result;

  const args = [
    '--config.file=prometheus.yml',
    '--storage.tsdb.path=data',
    `--web.listen-address=${address}`,
  ];
  const ready = () => answers(`http://${address}/-/ready`);
  return launch(
    { name: 'Prometheus', program: await tool('prometheus'), args, dir, ready },
    { api, query },
    {},
  );
}
