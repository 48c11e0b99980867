import type { KeyDefinition } from '../../adapters/connect/index.ts';
import type { ConnectorManifest } from '../../contract/connector-manifest.ts';
import type { TextConfig } from '../jobs/index.ts';
import { hostsOf, namesAHost, soundsSecret } from '../resources/index.ts';

/** Plugins often declare a secret as plain text, and converters' and clients' keys are not declared at all. */
export function isSecretKey(
  key: string,
  manifest: ConnectorManifest | undefined,
  definitions: KeyDefinition[],
): boolean {
  return (
    soundsSecret(key) ||
    manifest?.secretKeys.includes(key) === true ||
    definitions.some(({ name, type }) => name === key && type === 'PASSWORD')
  );
}

/**
 * Where the secret under `key` goes: the plugin, and the hosts named by the keys that start like it, so that
 * `database.password` goes with `database.hostname`. If no such key names a host, every key that does.
 */
export function secretDestinations(config: TextConfig, key: string): unknown {
  const family = (name: string): string | undefined => name.split('.', 1)[0];
  const hostKeys = Object.keys(config).filter(namesAHost).sort();
  const related = hostKeys.filter((name) => family(name) === family(key));
  const hosts = (related.length > 0 ? related : hostKeys).map((name) => [name, hostsOf(config[name] ?? '')]);
  return [config['connector.class']?.replace(/^.*\.|Connector$/g, ''), hosts];
}
