import type { Combination } from '../../contract/batch/task-type.ts';

export const titles: Record<keyof Combination, string> = {
  sourceType: 'Source',
  sourceFormat: 'Source format',
  targetType: 'Target',
  targetFormat: 'Target format',
  engineType: 'Engine',
};
export const parts = Object.keys(titles) as (keyof Combination)[];
