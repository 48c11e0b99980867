import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ConnectorManifest } from '../../contract/connector-manifest.ts';
import type { ConnectorConfig } from '../../contract/jobs/job.ts';
import { summarize } from '../../platform/errors.ts';
import type { Validator } from '../../platform/validation.ts';

export interface KnownConnector extends ConnectorManifest {
  example: ConnectorConfig;
}

/** Connect also takes a class by its simple name, with or without `Connector`. */
export function isNameOf(name: string, fullClass: string): boolean {
  const simple = fullClass.slice(fullClass.lastIndexOf('.') + 1);
  return name === fullClass || name === simple || `${name}Connector` === simple;
}

/** The folders of connectors/. */
export class Manifests {
  readonly #known: KnownConnector[];

  constructor(dir: string, validator: Validator) {
    const folders = readdirSync(dir, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    this.#known = folders.map(({ name }) => {
      const read = (file: string): unknown => parse(readFileSync(join(dir, name, file), 'utf8'));
      const manifest = read('manifest.json') as ConnectorManifest;
      const errors = validator.errors(ConnectorManifest, manifest);
      if (errors.length > 0) throw new Error(`In connectors/${name}/manifest.json, ${summarize(errors)}`);
      return {
        ...manifest,
        example: (read('example.yaml') as { connectorConfig: ConnectorConfig }).connectorConfig,
      };
    });
  }

  find(connectorClass: unknown): KnownConnector | undefined {
    const name = typeof connectorClass === 'string' ? connectorClass.trim() : '';
    return this.#known.find(({ classes }) => classes.some((fullClass) => isNameOf(name, fullClass)));
  }
}
