export { matching, offeredEnds, type TaskType } from './mappings.ts';
export { TaskTypes, type UserType } from './task-types.ts';
