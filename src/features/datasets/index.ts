export { standardNamespace } from './naming.ts';
export { Datasets, type TopicUsers, type Usage } from './store.ts';
