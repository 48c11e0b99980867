export { copyLoad } from './copy-load.ts';
