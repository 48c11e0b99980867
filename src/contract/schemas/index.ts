import { recordOperations } from './records.ts';
import { subjectOperations } from './subjects.ts';

export const schemaOperations = { ...subjectOperations, ...recordOperations };
