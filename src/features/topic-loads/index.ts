export { topicDriver } from './driver.ts';
