import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeJson, encodeJson, parseExact } from '../../src/features/schemas/formats/exact-json.ts';
import { jsonSchema } from '../../src/features/schemas/formats/json-schema.ts';

const framed = (json: string) => Buffer.concat([Buffer.from('0000000007', 'hex'), Buffer.from(json)]);
const codecOf = (schema: object, imports: Record<string, object> = {}) =>
  jsonSchema.codec(7, {
    schema: JSON.stringify(schema),
    imports: Object.entries(imports).map(([name, one]) => ({ name, schema: JSON.stringify(one) })),
  });

const ORDER = {
  type: 'object',
  required: ['id'],
  additionalProperties: false,
  properties: { id: { type: 'integer', 'connect.index': 0 }, at: { type: 'string', format: 'date-time' } },
};

describe('JSON Schema', () => {
  it.each([
    undefined,
    'http://json-schema.org/draft-04/schema#',
    'http://json-schema.org/draft-06/schema#',
    'http://json-schema.org/draft-07/schema#',
    'https://json-schema.org/draft/2019-09/schema',
    'https://json-schema.org/draft/2020-12/schema',
  ])('checks a value under the draft %s', async ($schema) => {
    const codec = codecOf({ $schema, ...ORDER });
    const json = '{"id":1152921504606846977}';
    expect(await codec.encode(parseExact(json))).toEqual(framed(json));
    await expect(codec.encode({ at: 'noon', extra: 1 })).rejects.toMatchObject({
      errors: [{ path: '/id' }, { path: '/extra' }, { path: '/at' }],
    });
  });

  it('shows a record that breaks its schema', async () => {
    expect((await codecOf(ORDER).decode(framed('{"id":"x"}'))).value).toEqual({ id: 'x' });
  });

  it.each([undefined, 'https://shop.example/schemas/order.json'])(
    'follows a reference from the id %s',
    async ($id) => {
      const codec = codecOf(
        { $id, properties: { zip: { $ref: 'zip.json' } } },
        { 'zip.json': { type: 'string' } },
      );
      expect(await codec.encode({ zip: '00501' })).toEqual(framed('{"zip":"00501"}'));
      await expect(codec.encode({ zip: 501 })).rejects.toThrow('/zip must be string');
    },
  );

  it('gives up on a pattern that never finishes', async () => {
    const codec = codecOf({ type: 'string', pattern: '^(a+)+$' });
    await expect(codec.encode(`${'a'.repeat(60)}!`)).rejects.toThrow('could not be checked');
  });

  it('outlines properties with what is required', () => {
    const { fields } = jsonSchema.outline(JSON.stringify({ properties: { order: ORDER } }));
    expect(fields.map(({ path, type }) => `${path}: ${type}`)).toEqual([
      'order: object, closed',
      'order.id: integer, required',
      'order.at: string, format "date-time"',
    ]);
  });
});

describe('exact JSON', () => {
  it('shows long numbers as strings and keeps the text', () => {
    const text = '{"id": 9007199254740993, "total": 1884518522.1684267241, "n": 1.5, "huge": 1e400}';
    expect(decodeJson(text)).toMatchObject({
      value: { id: '9007199254740993', total: '1884518522.1684267241', n: 1.5, huge: '1e400' },
      exactJson: text,
    });
    expect(decodeJson('{"n": 0.30000000000000004}').exactJson).toBeNull();
  });

  it('writes back every digit that it read', () => {
    const numbers = fc.stringMatching(/^-?[1-9]\d{0,30}(\.\d{0,30}[1-9])?$/);
    fc.assert(
      fc.property(numbers, numbers, (a, b) => {
        expect(encodeJson(parseExact(`{"a": ${a},\n"b":[ ${b}]}`)).toString()).toBe(`{"a":${a},"b":[${b}]}`);
      }),
      { seed: 1 },
    );
  });

  it("does not take a user's object for one of its own numbers", () => {
    const json = '{"isLosslessNumber":true,"value":"1"}';
    expect(encodeJson(parseExact(json)).toString()).toBe(json);
  });
});
