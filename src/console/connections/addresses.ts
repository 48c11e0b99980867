import { embeddedDefaults, type AnyEngineSpec, type Engine } from '../../contract/engines.ts';
import type { System, SystemSpec } from '../../contract/systems.ts';

const below = (...parts: (string | undefined)[]): string =>
  parts.flatMap((part) => part?.replace(/^\/+|\/+$/g, '') || []).join('/');

/** Where a system or an engine is, one line for each of its servers. */
export function addressesOf(connection: Pick<System | Engine, 'type' | 'config'>): string[] {
  const { type, config } = connection as SystemSpec | AnyEngineSpec;
  switch (type) {
    case 'kafka':
      return [config.brokers.join(', '), ...(config.registry ? [config.registry.url] : [])];
    case 'postgres':
    case 'mysql':
      return [`${config.host}${config.port ? `:${config.port}` : ''}/${config.database}`];
    case 'files':
      return [config.root];
    case 's3':
      return [`s3://${below(config.bucket, config.root)}`, ...(config.endpoint ? [config.endpoint] : [])];
    case 'azure-blob':
      return [
        below(config.endpoint ?? `${config.account}.blob.core.windows.net`, config.container, config.root),
      ];
    case 'heddle':
      return ['this Heddle'];
    case 'embedded':
      return [`on each runner, ${config.memoryMb ?? embeddedDefaults.memoryMb} MB a load`];
    default:
      return [config.url];
  }
}
