export { chooseSchema } from './choose-schema.ts';
export { withoutConnectSecrets } from './connect-secrets.ts';
export { decodePayload, textOf, timestampOf } from './decode.ts';
export { Records, type Decoder } from './records.ts';
