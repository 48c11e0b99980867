export { DuckDb, QueryError, type Bytes } from './duckdb.ts';
export * from './sql.ts';
export { SpareProcess } from './process.ts';
