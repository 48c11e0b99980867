import type { TableMapping } from '../../contract/pipelines/mappings.ts';
import type { Feature } from '../../platform/feature.ts';
import { Reply } from '../../platform/http/handlers.ts';
import { listPage, type ListRules } from '../../platform/listing.ts';
import type { SystemDriver } from '../loads/index.ts';
import type { Pipelines } from '../pipelines/index.ts';
import { heddleDriver } from './driver.ts';
import { mappingFile } from './files.ts';
import { mappingsOf } from './rows.ts';

const rules: ListRules<TableMapping> = {
  sort: 'Pipeline_Task_Name',
  searched: (row) => [
    row.Pipeline_Task_Name,
    `${row.Source_Schema ?? row.Source_Database}.${row.Source_Table_Name}`,
    `${row.Target_Schema ?? row.Target_Database}.${row.Target_Table_Name}`,
    row.Source_System,
    row.Target_System,
  ],
};

export function tableMappingsFeature(pipelines: Pipelines): Feature {
  return {
    handlers: {
      async 'tableMappings.list'({ query, sees }) {
        const { format = 'json' } = query;
        const layouts = await pipelines.layouts();
        const visible = layouts.filter(({ pipeline }) => sees(pipeline.common.namespace));
        const rows = mappingsOf(visible, query);
        if (format === 'json') return new Reply(listPage(rows, query, rules), {});
        return mappingFile(listPage(rows, { ...query, offset: 0, limit: Infinity }, rules).items, format);
      },
    },
  };
}

export function tableMappingsDriver(pipelines: Pipelines): SystemDriver<'heddle'> {
  return heddleDriver(async () => mappingsOf(await pipelines.layouts()));
}
