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
function namesOf(fullClass: string): string[] {
  const simple = fullClass.slice(fullClass.lastIndexOf('.') + 1);
  return [fullClass, simple, simple.replace(/Connector$/, '')];
}

export function isNameOf(name: string, fullClass: string): boolean {
  return namesOf(fullClass).includes(name);
}

/** The folders of connectors/. */
export class Manifests {
  readonly #byName = new Map<string, KnownConnector>();

  constructor(dir: string, validator: Validator) {
    const folders = readdirSync(dir, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    const known = folders.map(({ name }) => {
      const read = (file: string): unknown => parse(readFileSync(join(dir, name, file), 'utf8'));
      const manifest = read('manifest.json') as ConnectorManifest;
      const errors = validator.errors(ConnectorManifest, manifest);
      if (errors.length > 0) throw new Error(`In connectors/${name}/manifest.json, ${summarize(errors)}`);
      return {
        ...manifest,
        example: (read('example.yaml') as { connectorConfig: ConnectorConfig }).connectorConfig,
      };
    });
    for (const connector of known.toReversed())
      for (const name of connector.classes.flatMap(namesOf)) this.#byName.set(name, connector);
  }

  find(connectorClass: unknown): KnownConnector | undefined {
    const name = typeof connectorClass === 'string' ? connectorClass.trim() : '';
    return this.#byName.get(name);
  }
}
