export { Records, type Decoder } from './records.ts';
