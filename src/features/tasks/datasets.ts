import type { TaskSpec } from '../../contract/batch/task.ts';
import type { DatasetRef } from '../../contract/history.ts';
import type { SystemSpec } from '../../contract/systems.ts';
import { driverOf, type SystemDrivers } from '../loads/index.ts';
import { endsOf, isTarget } from './paths.ts';
import { withFormats } from './resolve.ts';

export type DatasetsOf = (task: TaskSpec) => { reads: DatasetRef[]; writes: DatasetRef[] };

/** It remembers each spec, since every task is asked about every few seconds. */
export function datasetFinder(systems: SystemSpec[], drivers: SystemDrivers): DatasetsOf {
  const byName = new Map(systems.map((system) => [system.name, system]));
  const known = new WeakMap<TaskSpec, ReturnType<DatasetsOf>>();
  return (task) => {
    if (known.has(task)) return known.get(task)!;
    const found: ReturnType<DatasetsOf> = { reads: [], writes: [] };
    for (const [at, end] of endsOf(withFormats(task))) {
      const system = byName.get(end.system);
      if (system && end.format)
        found[isTarget(at) ? 'writes' : 'reads'].push(driverOf(drivers, system).dataset(system, end));
    }
    known.set(task, found);
    return found;
  };
}
