import type { MappingQuery, TableMapping } from '../../contract/pipelines/mappings.ts';
import { compareText } from '../../platform/listing.ts';
import { parseTable, named, type TableName } from '../databases/index.ts';
import type { Layout } from '../pipelines/index.ts';

/** What MySQL calls a schema is its database. */
function placeOf({ type, database }: Layout['source'], { schema }: TableName): [string, string | null] {
  return type === 'mysql' ? [schema, null] : [database, schema];
}

/** A name also matches as it is, since an export's own names are not quoted. */
function tableMatcher(typed: string): (table: TableName) => boolean {
  const parts = parseTable(typed);
  const fits = (part: Parameters<typeof named>[0] | undefined, text: string): boolean =>
    !part || named(part, [text], String).length > 0;
  return ({ schema, name }) =>
    name === typed || (parts !== undefined && fits(parts.name, name) && fits(parts.schema, schema));
}

/** One row for each source table of each pipeline, by pipeline and then by source table. */
export function mappingsOf(
  layouts: Layout[],
  { pipeline: wanted, table }: Pick<MappingQuery, 'pipeline' | 'table'> = {},
): TableMapping[] {
  const matchers = table?.map(tableMatcher);
  const rowsOf = ({ pipeline, source, target, tables }: Layout): TableMapping[] =>
    tables
      .filter((one) => matchers?.some((matches) => matches(one.source) || matches(one.target)) ?? true)
      .toSorted(
        ({ source: a }, { source: b }) => compareText(a.schema, b.schema) || compareText(a.name, b.name),
      )
      .map((one) => {
        const [from, to] = [placeOf(source, one.source), placeOf(target, one.target)];
        return {
          Source_Table_ID: one.id,
          Source_Table_Name: one.source.name,
          Target_Table_ID: one.targetId,
          Target_Table_Name: one.target.name,
          Pipeline_Task_ID: pipeline.id,
          Pipeline_Task_Name: pipeline.name,
          Source_System: source.system,
          Source_Database: from[0],
          Source_Schema: from[1],
          Target_System: target.system,
          Target_Database: to[0],
          Target_Schema: to[1],
        };
      });
  return layouts
    .filter(({ pipeline: { id, name } }) => wanted?.some((one) => one === id || one === name) ?? true)
    .toSorted((a, b) => compareText(a.pipeline.name, b.pipeline.name))
    .flatMap(rowsOf);
}
