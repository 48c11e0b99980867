import type { PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import type { FieldError } from '../../contract/problem.ts';

export const steps = ['databases', 'tables', 'targets', 'settings', 'checks'] as const;

export interface StepProps {
  spec: PipelineSpec;
  /** The spec as it is stored; undefined for a new pipeline. */
  stored: PipelineSpec | undefined;
  errors: FieldError[];
  onChange: (spec: PipelineSpec) => void;
}

/** The index of the first step that lacks something, or else of the last. */
export function furthestStep({ name, source, target, tables }: PipelineSpec): number {
  if (!name || !source.system || !target.system) return 0;
  return tables.length === 0 || tables.some(({ pattern }) => pattern === '') ? 1 : steps.length - 1;
}
