export { copyLoad, duckDbOf, moldOf } from './copy-load.ts';
export { excelSheet } from './write/excel.ts';

// What dataflows read and write with.
export { badRowsOf } from './bad-rows.ts';
export { checksRows, type Copying } from './copying.ts';
export { deliver, prepare } from './deliver.ts';
export { convert, misfit } from './fit/convert.ts';
export { declaredColumn, fit, goodRows, isDated, plainPattern, PLAIN_SPELLING } from './fit/index.ts';
export { Ledger } from './ledger.ts';
export { readFiles } from './read/files.ts';
export { parquetScan } from './read/parquet.ts';
export { readRows } from './read/rows.ts';
export { describe, relationOf } from './read/values.ts';
export { cell, selectTyped, typed, type Relation } from './relation.ts';
export { counted, listed } from './words.ts';
export { stageBytes } from './write/index.ts';
