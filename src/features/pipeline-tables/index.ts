export { PipelineTables } from './pipeline-tables.ts';
