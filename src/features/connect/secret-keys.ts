import type { KeyDefinition } from '../../adapters/connect/index.ts';
import type { ConnectorManifest } from '../../contract/connector-manifest.ts';
import type { TextConfig } from '../jobs/index.ts';
import { hostsOf } from '../resources/index.ts';

/** Plugins often declare a secret as plain text, and converters' and clients' keys are not declared at all. */
const SOUNDS_SECRET =
  /password|passwd|passphrase|pwd|secret|token|credential|jaas|authorization|user\.info|keyfile$|\bpass$|(?:api|access|account|private|keystore|license|auth|sas|ssl|tls)[._-]?key(?!store|manager)/i;
const ONLY_DESCRIBES =
  /[._-](?:url|uri|endpoint|type|source|class|provider|path|location|enabled?|id|name|ms|seconds|fields?|size)$/i;
const NAMES_A_HOST = /(?:host|hostname|server|url|uri|endpoint|port|broker|address|addresse|point)s?$/i;

export function isSecretKey(
  key: string,
  manifest: ConnectorManifest | undefined,
  definitions: KeyDefinition[],
): boolean {
  return (
    (SOUNDS_SECRET.test(key) && !ONLY_DESCRIBES.test(key)) ||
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
  const hostKeys = Object.keys(config)
    .filter((name) => NAMES_A_HOST.test(name))
    .sort();
  const related = hostKeys.filter((name) => family(name) === family(key));
  const hosts = (related.length > 0 ? related : hostKeys).map((name) => [name, hostsOf(config[name] ?? '')]);
  return [config['connector.class']?.replace(/^.*\.|Connector$/g, ''), hosts];
}
