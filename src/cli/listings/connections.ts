import type { System, SystemSpec } from '../../contract/systems.ts';
import { shortened } from '../output/values.ts';
import type { Listing } from './listing.ts';

function addressOf(system: System): string {
  const { type, config } = system as SystemSpec;
  switch (type) {
    case 'kafka':
      return config.brokers.join();
    case 'postgres':
    case 'mysql':
      return `${config.host}${config.port ? `:${config.port}` : ''}/${config.database}`;
    case 'files':
      return config.root;
    case 's3':
      return [config.bucket, config.root].filter(Boolean).join('/');
    case 'azure-blob':
      return [config.account, config.container, config.root].filter(Boolean).join('/');
    case 'rest':
      return config.url;
    case 'heddle':
      return 'this Heddle';
  }
}

export const systemViews: Pick<Listing<'systems.list'>, 'columns'> = {
  columns: {
    NAME: (system) => system.name,
    TYPE: (system) => system.type,
    ADDRESS: (system) => shortened(addressOf(system)),
    DESCRIPTION: (system) => shortened(system.description),
  },
};

export const engineViews: Pick<Listing<'engines.list'>, 'columns'> = {
  columns: {
    NAME: (engine) => engine.name,
    TYPE: (engine) => engine.type,
    ADDRESS: (engine) => shortened(engine.config.url ?? null),
    ACCESS: (engine) => engine.access,
    DESCRIPTION: (engine) => shortened(engine.description),
  },
};
