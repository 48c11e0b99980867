export { FlinkEngine } from './flink-engine.ts';
export { flinkOffsets } from './offset-keeper.ts';
export { testFlink, transformsFeature } from './transforms.ts';
export { placeholdersIn } from './sql-text.ts';
