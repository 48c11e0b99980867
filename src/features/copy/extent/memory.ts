import { literal } from '../../../adapters/duckdb/index.ts';
import type { LoadContext } from '../../loads/index.ts';
import type { Workshop } from '../relation.ts';

export type Remembering = Workshop & { context: Pick<LoadContext, 'remember' | 'recall'> };

/** What a memory covers. */
export interface Coverage {
  /** Says how its rows were identified. Ids that were made another way match nothing. */
  identity: string;
  /** The first position from which it has every loaded row. */
  floor: string | null;
}

/**
 * Fills the table `seen` with the rows that an earlier run remembered: an `id`, which is a hash, and for a good row its
 * `position` as text. Gives what they cover, or null if nothing is remembered.
 */
export async function recall(id: string | null, { db, context }: Remembering): Promise<Coverage | null> {
  await db.query('CREATE OR REPLACE TABLE seen (id UUID, position VARCHAR)');
  if (id === null) return null;
  const path = db.path('parquet');
  await context.recall(id, path);
  const [about] = await db.query<{
    coverage: string;
  }>(`INSERT INTO seen FROM read_parquet(${literal(path)}, hive_partitioning = false);
    SELECT decode(value) AS coverage FROM parquet_kv_metadata(${literal(path)}) WHERE key = 'coverage'`);
  return JSON.parse(about!.coverage) as Coverage;
}

/** Stores the rows of a SELECT like `seen`, and gives their id. */
export async function remember(
  select: string,
  coverage: Coverage,
  { db, context }: Remembering,
): Promise<string> {
  const path = db.path('parquet');
  const about = `KV_METADATA {coverage: ${literal(JSON.stringify(coverage))}}`;
  await db.query(`COPY (${select}) TO ${literal(path)} (FORMAT parquet, COMPRESSION zstd, ${about})`);
  return context.remember(path);
}
