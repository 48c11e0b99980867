import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readResources } from '../../src/cli/files/index.ts';
import type { ConnectorManifest } from '../../src/contract/connector-manifest.ts';
import type { JobSpec } from '../../src/contract/jobs/job.ts';

const CONNECTORS = join(import.meta.dirname, '../../connectors');

export const connectorFolders = readdirSync(CONNECTORS);

export function manifestOf(folder: string): ConnectorManifest {
  return JSON.parse(readFileSync(join(CONNECTORS, folder, 'manifest.json'), 'utf8'));
}

/** The example as `heddle apply` reads it, with `secret` for each variable that it takes from the environment. */
export async function exampleOf(folder: string, secret = 'secret'): Promise<JobSpec> {
  const file = join(CONNECTORS, folder, 'example.yaml');
  const variables = readFileSync(file, 'utf8').match(/(?<=\$env\{)\w+/g) ?? [];
  const env = Object.fromEntries(variables.map((variable) => [variable, secret]));
  const [resource] = await readResources([file], { env });
  const { apiVersion, kind, ...spec } = resource!.document;
  return spec as JobSpec;
}
