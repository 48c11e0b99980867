import {
  mappingColumns,
  mappingFileTypes,
  type MappingFileFormat,
  type TableMapping,
} from '../../contract/pipelines/mappings.ts';
import { csvLine } from '../../platform/csv.ts';
import type { Download } from '../../platform/http/handlers.ts';
import { excelSheet } from '../copy/index.ts';
import type { Column } from '../loads/index.ts';

export const columns: Column[] = mappingColumns.map((name) => ({
  name,
  type: 'VARCHAR',
  nullable: name.endsWith('_Schema'),
}));

async function* csvFile(rows: (string | null)[][]): AsyncGenerator<string> {
  yield [mappingColumns, ...rows].map((row) => csvLine(row)).join('');
}

export function mappingFile(mappings: TableMapping[], format: MappingFileFormat): Download {
  const rows = mappings.map((mapping) => mappingColumns.map((column) => mapping[column]));
  return {
    fileName: `table-mappings.${format}`,
    type: mappingFileTypes[format],
    content: format === 'csv' ? csvFile(rows) : excelSheet(columns, rows, 'Table mappings'),
  };
}
