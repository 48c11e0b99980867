import { builtInTypeOf, type TaskSpec } from '../../../contract/batch/task.ts';
import { systemKind, type SystemSpec } from '../../../contract/systems.ts';
import type { Lookup } from '../../resources/index.ts';
import { endsOf, isTarget } from '../../tasks/index.ts';
import { reading, writing, type Target, type Use } from './use.ts';

/** A source or a target, which in a sketch may be unfinished. */
export interface End {
  system?: unknown;
  topic?: unknown;
}

/** Nothing for an end that names no system, or no topic on Kafka: no load can open it. */
export async function endUses(
  { shown }: Lookup,
  path: string,
  { system: name, topic }: End,
  ways: (typeof reading)[],
): Promise<Use[]> {
  const system = typeof name === 'string' ? await shown<SystemSpec>(systemKind, name) : undefined;
  if (!system) return [];
  const touching = (field: string, target: Target): Use[] =>
    ways.map((way) => way(`${path}/${field}`, target));
  if (system.type !== 'kafka') return touching('system', { type: 'system', name: system.name });
  return typeof topic === 'string'
    ? touching('topic', { type: 'topic', system: system.name, name: topic })
    : [];
}

/** Statements that run on the target's database can read it too, and quote it in their errors. */
export async function taskUses(task: TaskSpec, lookup: Lookup): Promise<Use[]> {
  const runsStatements = builtInTypeOf(task) === 'sql' && task.inputs === undefined;
  const uses = endsOf(task).map(([at, end]) =>
    endUses(lookup, at, end, isTarget(at) ? (runsStatements ? [writing, reading] : [writing]) : [reading]),
  );
  return (await Promise.all(uses)).flat();
}
