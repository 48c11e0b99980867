import type { PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import type { Change } from '../../contract/resource.ts';
import { changesBetween } from '../shared/forms/edits.ts';
import { readFields } from '../shared/forms/json-field.tsx';
import { isFields } from '../shared/json-schema.ts';

const isText = (value: unknown): boolean => typeof value === 'string';

function isRule(rule: unknown): boolean {
  if (!isFields(rule)) return false;
  const { source = '', pattern = '', target = '', exclude = [] } = rule;
  return Array.isArray(exclude) && [source, pattern, target, ...(exclude as unknown[])].every(isText);
}

/** Checks what the steps go by. The server checks the rest. */
export function readSpec(value: unknown): PipelineSpec {
  const spec = readFields(value);
  const { name, source, target, tables } = spec;
  if (![name, ...[source, target].map((end) => isFields(end) && end.system)].every(isText))
    throw new Error('name, source.system and target.system must be text.');
  if (!Array.isArray(tables) || !tables.every(isRule))
    throw new Error('tables must be a list, each with a source or a pattern as text.');
  return spec as PipelineSpec;
}

/** Tables are compared by name, so that adding one to 200 is one change. */
export function specChanges(from: PipelineSpec, to: PipelineSpec): Change[] {
  const keyed = ({ tables, ...rest }: PipelineSpec): object => ({
    ...rest,
    tables: Object.fromEntries(tables.map(({ source, pattern, ...rule }) => [source ?? pattern ?? '', rule])),
  });
  return changesBetween(keyed(from), keyed(to));
}
