import type { OpenLoad } from '../loads/index.ts';
import { driverFor } from './driver.ts';
import { SqlTask } from './sql-task.ts';
import { dialects, type DatabaseSystem } from './visit.ts';

export type { CatalogColumn, CatalogTable, DatabaseType, Dialect, TableName } from './dialect.ts';
export { tablesNamed } from './named-tables.ts';
export { named, parseTable, printTable, qualified } from './names.ts';
export { dropSlot, readSlots, type SlotState } from './postgres/slots.ts';
export { listTables, tablesFeature } from './tables.ts';
export { dialects, isDatabase, serverOf, visit, type DatabaseSystem } from './visit.ts';

export const databaseDrivers = {
  postgres: driverFor(dialects.postgres),
  mysql: driverFor(dialects.mysql),
};

export const openSqlTask: OpenLoad = (order, context) => {
  const system = order.systems.get(order.task.target!.system) as DatabaseSystem;
  return new SqlTask(dialects[system.type], system, order, context);
};
