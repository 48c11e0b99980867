import { placementFields, type TaskSpec } from '../../contract/batch/task.ts';
import { pointerKeys, type FieldError } from '../../contract/problem.ts';
import { commonSpecFields } from '../../contract/resource.ts';
import { isChosen, offered, type Catalog } from './choices.ts';

export const stepTitles = {
  type: 'Type',
  source: 'Source',
  target: 'Target',
  details: 'Details',
  placement: 'When and where',
};
export type Step = keyof typeof stepTitles;
export const steps = Object.keys(stepTitles) as Step[];

/** Whether a field of the spec is one that the task's mapping describes. */
export function isWork(field: string): boolean {
  return !(field in commonSpecFields || field in placementFields || field === 'type');
}

export function stepOf({ path }: FieldError): Step {
  const [field = '', inner] = pointerKeys(path);
  if (field === 'type') return 'type';
  // Only systems that exist are offered, so what can be wrong with one is that the runtime lacks it.
  return isWork(field) && inner !== 'system' ? 'details' : 'placement';
}

/** Whether the step has nothing to choose, as the source of a task that has none. */
export function isIdle(step: Step, spec: TaskSpec, catalog: Catalog): boolean {
  if (step !== 'source' && step !== 'target') return false;
  const types = offered(`${step}Type`, spec, catalog);
  return types.length === 1 && types[0] === null;
}

/** The index of the last step that the choices so far lead to. */
export function furthestStep(spec: TaskSpec, catalog: Catalog): number {
  const open = [
    catalog.types.some(({ name }) => name === spec.type),
    isChosen('sourceType', spec, catalog),
    isChosen('targetType', spec, catalog),
  ].indexOf(false);
  return open < 0 ? steps.length - 1 : open;
}
