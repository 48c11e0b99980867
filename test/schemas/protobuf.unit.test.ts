import { describe, expect, it } from 'vitest';
import { parseExact } from '../../src/features/schemas/formats/exact-json.ts';
import { outlineOf } from '../../src/features/schemas/formats/index.ts';
import { protobuf } from '../../src/features/schemas/formats/protobuf.ts';

const framed = (hex: string) => Buffer.from(`0000000007${hex}`, 'hex');
const codecOf = (body: string, imports: Record<string, string> = {}) =>
  protobuf.codec(7, {
    schema: `syntax = "proto3"; package shop; ${body}`,
    imports: Object.entries(imports).map(([name, schema]) => ({ name, schema })),
  });

const TWO_MESSAGES = `
  enum Kind { NONE = 0; GIFT = 1; }
  message Order { int32 id = 1; }
  message Refund { string reason = 1; enum Why { W = 0; } message Line { sint64 cents = 1; } }`;

async function roundTrip(codec: ReturnType<typeof codecOf>, value: unknown) {
  return (await codec.decode(await codec.encode(value))).value;
}

describe('Protobuf', () => {
  it.each([
    ['shop.Order', '00' + '0805', { id: 5 }],
    ['shop.Refund', '0202' + '0a0178', { reason: 'x' }],
    ['shop.Refund.Line', '040200' + '0803', { cents: '-2' }],
    ['shop.Order', '00', { id: 0 }],
  ])('reads and writes %s by its message indexes (%s)', async (messageType, hex, value) => {
    const codec = codecOf(TWO_MESSAGES);
    expect(await codec.decode(framed(hex))).toMatchObject({ value, messageType });
    expect(await codec.encode(value, messageType)).toEqual(framed(hex));
  });

  it.each(['0204', '040000', '01', 'feffffff0f00'])('refuses the message indexes %s', async (hex) => {
    await expect(codecOf(TWO_MESSAGES).decode(framed(hex))).rejects.toThrow();
  });

  it('counts only the messages of the file itself, not those it imports into the package', async () => {
    const codec = codecOf('import "a.proto"; message Order { Address ship_to = 1; }', {
      'a.proto': 'syntax = "proto3"; package shop; import "b.proto"; message Address { geo.Zip zip = 1; }',
      'b.proto': 'syntax = "proto3"; package geo; message Zip { string code = 1; }',
    });
    const value = { ship_to: { zip: { code: '00501' } } };
    expect(await roundTrip(codec, value)).toEqual(value);
    await expect(codec.decode(framed('0202'))).rejects.toThrow('names no message');
  });

  it('shows zero values, and leaves out fields that a reader can tell are absent', async () => {
    const codec = codecOf(`enum Kind { NONE = 0; }
      message M { bool b = 1; string s = 2; uint64 n = 3; bytes raw = 4; Kind kind = 5; repeated M list = 6;
        map<string, M> named = 7; optional int32 maybe = 8; M child = 9; oneof pick { int32 left = 10; } }`);
    const zero = { b: false, s: '', n: '0', raw: '', kind: 'NONE', list: [], named: {} };
    expect(await roundTrip(codec, {})).toEqual(zero);
    expect(await roundTrip(codec, { maybe: 0, named: { a: {} } })).toEqual({
      ...zero,
      maybe: 0,
      named: { a: zero },
    });
  });

  it('keeps 64-bit integers, decimals and timestamps exact', async () => {
    const codec = codecOf(`import "google/protobuf/timestamp.proto"; import "confluent/type/decimal.proto";
      import "google/protobuf/wrappers.proto"; import "google/protobuf/struct.proto"; import "confluent/meta.proto";
      message M { uint64 id = 1; confluent.type.Decimal total = 2 [(confluent.field_meta) = { doc: "x" }];
        google.protobuf.Timestamp at = 3; google.protobuf.Int64Value n = 4; google.protobuf.Struct extra = 5; }`);
    const text = `{"id":18446744073709551615,"total":-1884518522.1684267241,"at":"2024-03-10T07:00:00.000000001Z",
      "n":1152921504606846977,"extra":{"a":[1,"b"]}}`;
    expect(await roundTrip(codec, parseExact(text))).toEqual({
      id: '18446744073709551615',
      total: '-1884518522.1684267241',
      at: '2024-03-10T07:00:00.000000001Z',
      n: '1152921504606846977',
      extra: { a: [1, 'b'] },
    });
  });

  it('accepts a file that declares options of its own', async () => {
    const codec = codecOf(`import "google/protobuf/descriptor.proto";
      extend google.protobuf.FieldOptions { bool pii = 50000; } message M { string name = 1 [(pii) = true]; }`);
    expect(await roundTrip(codec, { name: 'a' })).toEqual({ name: 'a' });
  });

  it('refuses values and messages that the schema does not have', async () => {
    const codec = codecOf(TWO_MESSAGES);
    await expect(codec.encode({ id: 'five' })).rejects.toThrow('shop.Order.id');
    await expect(codec.encode({ typo: 1 })).rejects.toThrow('unknown field');
    await expect(codec.encode({}, 'Invoice')).rejects.toThrow('shop.Order, shop.Refund, shop.Refund.Line');
    expect(() => codecOf('message M { Missing m = 1; }')).toThrow('Missing');
  });

  it('gives up on a message with more fields than can be parsed in time', () => {
    const fields = Array.from({ length: 50_000 }, (_, n) => `bool f${n}=${n + 20_000};`).join('');
    expect(outlineOf({ type: 'PROTOBUF', schema: `syntax = "proto3"; message M { ${fields} }` })).toBeNull();
  });

  it('outlines messages and enums', () => {
    const outline = protobuf.outline(`syntax = "proto3"; package shop; ${TWO_MESSAGES}`);
    expect(outline.recordNames).toEqual(['shop.Order', 'shop.Refund', 'shop.Refund.Line']);
    expect(outline.fields.map(({ path, type }) => `${path}: ${type}`)).toEqual([
      'Kind: enum (NONE = 0, GIFT = 1)',
      'Order.id: int32 = 1',
      'Refund.reason: string = 1',
      'Refund.Why: enum (W = 0)',
      'Refund.Line.cents: sint64 = 1',
    ]);
  });
});
