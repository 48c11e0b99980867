import { engineKind, type AnyEngineSpec, type EngineSpec } from '../../contract/engines.ts';
import type { PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import { DEFAULT_NAME, systemKind, type SystemSpec } from '../../contract/systems.ts';
import { invalidField } from '../../platform/errors.ts';
import { isDatabase, type DatabaseSystem } from '../databases/index.ts';
import { systemOf, unknownCluster } from '../engines/index.ts';
import type { Lookup } from '../resources/index.ts';
import type { PipelineResource } from './layout.ts';

/** What a pipeline names, with secrets in clear. */
export interface Surroundings {
  source: DatabaseSystem;
  target: DatabaseSystem;
  engine: EngineSpec;
  kafka: SystemSpec<'kafka'>;
}

export interface Setting extends Surroundings {
  pipeline: PipelineResource;
}

/** Throws `invalid` if one is missing or of the wrong type. */
export async function surroundingsOf(
  spec: Omit<PipelineSpec, 'name'>,
  { find }: Pick<Lookup, 'find'>,
): Promise<Surroundings> {
  const database = async (side: 'source' | 'target'): Promise<DatabaseSystem> => {
    const system = await find<SystemSpec>(systemKind, spec[side].system);
    if (system && isDatabase(system)) return system;
    throw invalidField(`/${side}/system`, `"${spec[side].system}" is not a system of type postgres or mysql`);
  };
  const [source, target] = [await database('source'), await database('target')];
  const { engine: name = DEFAULT_NAME } = spec;
  const engine = await find<AnyEngineSpec>(engineKind, name);
  if (engine?.type !== 'connect') {
    const hint = 'Set HEDDLE_CONNECT_URL, or create one at /engines.';
    throw invalidField('/engine', `"${name}" is not a Connect engine`, hint);
  }
  const kafka = await find<SystemSpec>(systemKind, systemOf(engine));
  if (kafka?.type !== 'kafka') throw unknownCluster(name);
  return { source, target, engine, kafka };
}
