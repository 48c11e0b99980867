import type { DatabaseTable } from '../../contract/pipelines/databases.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Feature } from '../../platform/feature.ts';
import { listPage } from '../../platform/listing.ts';
import type { Systems } from '../systems/index.ts';
import type { CatalogTable } from './dialect.ts';
import { printTable } from './names.ts';
import { RECEIPTS } from './receipts.ts';
import { isDatabase, visit, type DatabaseSystem } from './visit.ts';

/** The tables of `schemas`, or else of the system's database, but for Heddle's own. */
export async function listTables(
  system: DatabaseSystem,
  { schemas, signal }: { schemas?: string[]; signal?: AbortSignal } = {},
): Promise<CatalogTable[]> {
  const tables = await visit(system, { signal }, (session, dialect) => dialect.catalog(session, schemas));
  return tables.filter(({ name }) => name !== RECEIPTS);
}

function viewOf(table: CatalogTable): DatabaseTable {
  const { schema, name, estimate, primaryKey } = table;
  const columns = table.columns.map((each) => ({
    name: each.name,
    type: each.declared,
    nullable: each.nullable,
  }));
  return { table: printTable(table), schema, name, estimatedRows: estimate, primaryKey, columns };
}

export function tablesFeature(systems: Systems): Feature {
  return {
    handlers: {
      'systems.tables': async ({ params, query, signal }) => {
        const { spec } = await systems.set.get(params.name);
        if (!isDatabase(spec)) {
          throw new HeddleError(
            'invalid',
            `The system "${spec.name}" is of type ${spec.type}, which has no tables.`,
          );
        }
        const schemas = query.schema === undefined ? undefined : [query.schema];
        const tables = (await listTables(spec, { schemas, signal })).map(viewOf);
        return listPage(tables, query, { sort: 'table', searched: ({ table }) => [table] });
      },
    },
  };
}
