export { topicDriver } from './driver.ts';
export { shownRecord } from './shown-record.ts';
