import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { avro } from '../../src/features/schemas/formats/avro.ts';
import { parseExact } from '../../src/features/schemas/formats/exact-json.ts';

const record = (...fields: object[]) => ({ type: 'record', name: 'Order', namespace: 'shop', fields });
const codecOf = (schema: unknown, ...imports: unknown[]) =>
  avro.codec(7, {
    schema: JSON.stringify(schema),
    imports: imports.map((one) => ({ name: '', schema: JSON.stringify(one) })),
  });
const framed = (hex: string) => Buffer.from(`0000000007${hex}`, 'hex');
const decimal = (precision: number, scale: number) => ({
  type: 'bytes',
  logicalType: 'decimal',
  precision,
  scale,
});

async function roundTrip(type: unknown, value: unknown) {
  const codec = codecOf(record({ name: 'x', type }));
  return ((await codec.decode(await codec.encode({ x: value }))).value as { x: unknown }).x;
}

describe('Avro', () => {
  it('shows a long of 2^60 with every digit, and a small one as a number', async () => {
    const codec = codecOf(record({ name: 'big', type: 'long' }, { name: 'small', type: ['null', 'long'] }));
    const bytes = framed('808080808080808020' + '0254');
    const value = { big: '1152921504606846976', small: 42 };
    expect(await codec.decode(bytes)).toMatchObject({ value, messageType: 'shop.Order' });
    expect(await codec.encode(value)).toEqual(bytes);
    expect(await codec.encode(parseExact('{"big":1152921504606846976,"small":{"long":42}}'))).toEqual(bytes);
  });

  it('keeps every long', async () => {
    const longs = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
    await fc.assert(
      fc.asyncProperty(longs, async (long) => String(await roundTrip('long', `${long}`)) === `${long}`),
      { seed: 1 },
    );
  });

  it("reads a decimal's two's complement at its scale", async () => {
    const codec = codecOf(decimal(9, 2));
    expect((await codec.decode(framed('04cfc7'))).value).toBe('-123.45');
    expect((await codec.decode(framed('040080'))).value).toBe('1.28');
    expect(await codec.encode(1.28)).toEqual(framed('040080'));
  });

  it('keeps every digit of a decimal, in bytes and in fixed', async () => {
    const fixed = { ...decimal(30, 10), type: 'fixed', name: 'Money', size: 16 };
    const decimals = fc.stringMatching(/^-?[1-9]\d{0,19}\.\d{10}$/);
    await fc.assert(
      fc.asyncProperty(decimals, fc.constantFrom<object>(decimal(30, 10), fixed), async (digits, type) => {
        expect(await roundTrip(['null', type], digits)).toBe(digits);
      }),
      {
        seed: 1,
        examples: [
          ['1884518522.1684267241', fixed],
          ['-0.0000000001', fixed],
        ],
      },
    );
  });

  it('names the branch of a union only where several could be meant', async () => {
    const other = { type: 'record', name: 'Other', fields: [{ name: 'a', type: 'int' }] };
    expect(await roundTrip(['null', other], { a: 1 })).toEqual({ a: 1 });
    expect(await roundTrip(['null', 'int', 'long'], { long: 1 })).toEqual({ long: 1 });
    expect(await roundTrip(['long', 'string'], '00501')).toEqual({ string: '00501' });
    expect(await roundTrip(['string', other], { a: 1 })).toEqual({ 'shop.Other': { a: 1 } });
    expect(await roundTrip(['null', { type: 'map', values: 'int' }], { map: 1 })).toEqual({ map: 1 });
  });

  it('keeps values that JSON has no form for, and any map key', async () => {
    expect(await roundTrip({ type: 'array', items: 'double' }, ['NaN', '-Infinity', 0.1])).toEqual([
      'NaN',
      '-Infinity',
      0.1,
    ]);
    expect(await roundTrip('bytes', 'AP8=')).toBe('AP8=');
    const odd = JSON.parse('{"__proto__":1,"constructor":2}');
    expect(JSON.stringify(await roundTrip({ type: 'map', values: 'int' }, odd))).toBe(JSON.stringify(odd));
  });

  it('fills in defaults, a long beyond 2^53 among them', async () => {
    const schema = `{"type":"record","name":"R","fields":[{"name":"until","type":"long","default":9223372036854775807},
      {"name":"note","type":["string","null"],"default":"none"}]}`;
    const codec = avro.codec(7, { schema, imports: [] });
    expect((await codec.decode(await codec.encode({}))).value).toEqual({
      until: '9223372036854775807',
      note: 'none',
    });
  });

  it('reads with a schema whose default is of the wrong type, as Java does', async () => {
    const codec = codecOf(record({ name: 'note', type: ['null', 'string'], default: 'x' }));
    expect((await codec.decode(framed('020279'))).value).toEqual({ note: 'y' });
  });

  it('resolves a referenced record', async () => {
    const address = { type: 'record', name: 'geo.Address', fields: [{ name: 'zip', type: 'string' }] };
    const codec = codecOf(record({ name: 'to', type: 'geo.Address' }), address, address);
    const value = { to: { zip: '00501' } };
    expect((await codec.decode(await codec.encode(value))).value).toEqual(value);
  });

  it.each([
    ['int', 2 ** 31, '/x must be of type int'],
    ['long', 1.5, '/x must be an integer of at most 64 bits'],
    ['long', '9223372036854775808', '/x must be an integer of at most 64 bits'],
    ['float', 1e39, '/x is too large for a float'],
    ['bytes', 'not base64!', '/x must be bytes in base64'],
    ['string', null, '/x must be of type string'],
    [decimal(5, 2), '1.234', '/x must have at most 2 decimal places'],
    [decimal(5, 2), '1000', '/x must have at most 3 digits before the point'],
    [{ type: 'enum', name: 'E', symbols: ['A', 'B'] }, 'C', '/x must be one of A, B'],
    [{ type: 'array', items: 'int' }, [1, 'two'], '/x/1 must be of type int'],
    [{ type: 'record', name: 'In', fields: [{ name: 'a', type: 'int' }] }, {}, '/x/a is required'],
    [{ type: 'record', name: 'In', fields: [] }, { typo: 1 }, '/x/typo is not a field of shop.In'],
  ])('refuses for %j the value %j', async (type, value, message) => {
    await expect(roundTrip(type, value)).rejects.toThrow(message);
  });

  it('refuses an item count that the bytes cannot hold, instead of filling memory', async () => {
    const billions = framed('feffffff0f');
    await expect(codecOf({ type: 'array', items: record() }).decode(billions)).rejects.toThrow('more items');
    await expect(codecOf({ type: 'map', values: 'null' }).decode(billions)).rejects.toThrow('more items');
  });

  it('refuses a record that is cut short or too long', async () => {
    const codec = codecOf(record({ name: 'name', type: 'string' }));
    await expect(codec.decode(framed('0661'))).rejects.toThrow('truncated');
    await expect(codec.decode(framed('026161'))).rejects.toThrow('trailing');
  });

  it('outlines nested fields with their types and defaults', () => {
    const line = {
      type: 'record',
      name: 'Line',
      fields: [{ name: 'price', type: decimal(9, 2), doc: 'Net' }],
    };
    const schema = record(
      { name: 'lines', type: { type: 'array', items: line } },
      { name: 'note', type: ['null', 'string'], default: null },
    );
    expect(avro.outline(JSON.stringify(schema))).toEqual({
      recordNames: ['shop.Order'],
      namespace: 'shop',
      fields: [
        { path: 'lines', type: 'array<Line>', default: null, doc: null },
        { path: 'lines.price', type: 'decimal(9, 2) as bytes', default: null, doc: 'Net' },
        { path: 'note', type: 'null | string', default: 'null', doc: null },
      ],
    });
  });
});
