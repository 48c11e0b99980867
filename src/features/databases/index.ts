import type { SystemSpec } from '../../contract/systems.ts';
import type { OpenLoad } from '../loads/index.ts';
import type { DatabaseType } from './dialect.ts';
import { driverFor } from './driver.ts';
import { mysql } from './mysql/dialect.ts';
import { postgres } from './postgres/dialect.ts';
import { SqlTask } from './sql-task.ts';

export const databaseDrivers = {
  postgres: driverFor(postgres),
  mysql: driverFor(mysql),
};

export const openSqlTask: OpenLoad = (order, context) => {
  const system = order.systems.get(order.task.target!.system) as SystemSpec<DatabaseType>;
  return new SqlTask({ postgres, mysql }[system.type], system, order, context);
};
