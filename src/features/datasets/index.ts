export { Datasets, type TopicUsers, type Usage } from './store.ts';
