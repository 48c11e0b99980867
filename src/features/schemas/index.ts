export type { Codecs } from './codecs.ts';
export type { TopicFacts } from './context.ts';
export {
  compareDecimals,
  parseDecimal,
  showDecimal,
  twosComplement,
  type Decimal,
} from './formats/decimals.ts';
export {
  checkNesting,
  decodeJson,
  encodeJson,
  fromBase64,
  isObject,
  parseExact,
  showInteger,
  signedInteger,
} from './formats/exact-json.ts';
export { Mismatch, type Codec } from './formats/format.ts';
export { schemaIdOf } from './formats/wire.ts';
export type { Registry } from './registries.ts';
export { Schemas } from './schemas.ts';
