import type { TaskSource } from '../../contract/batch/ends/index.ts';

/** What a source says about the way its files are written. */
export type ReadOptions = Pick<
  TaskSource,
  | 'delimiter'
  | 'encoding'
  | 'header'
  | 'skipLines'
  | 'nullText'
  | 'decimalSeparator'
  | 'dateOrder'
  | 'recordsPath'
  | 'sheet'
>;
