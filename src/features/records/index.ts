export { chooseSchema } from './choose-schema.ts';
export { withoutConnectSecrets } from './connect-secrets.ts';
export { decodePayload, textOf } from './decode.ts';
export { Records, type Decoder } from './records.ts';
