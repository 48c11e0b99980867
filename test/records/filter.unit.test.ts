import { describe, expect, it } from 'vitest';
import { decodeContent } from '../../src/features/records/decode.ts';
import { recordFilter } from '../../src/features/records/filter.ts';

const VALUE = `{"id":9007199254740993,"amount":12.50,"zip":"00501","note":null,"paid":true,"at":"2024-03-10T07:00:00Z",
  "name":"Zoë \\"Z\\" Ng","a.b":1,"lines":[{"sku":"A"},{"sku":"B"}]}`;
const record = await decodeContent(
  {
    key: Buffer.from('42'),
    value: Buffer.from(VALUE),
    headers: [{ key: 'trace.id', value: Buffer.from('abc') }],
  },
  null,
);

describe('a record filter', () => {
  it.each([
    ['key=42', true],
    ['value.id=9007199254740993', true],
    ['value.id=9007199254740992', false],
    ['value.id>9007199254740992', true],
    ['value.amount = 12.500', true],
    ['value.amount>9', true],
    ['value.amount<=1.2e1', false],
    ['value.zip=00501', true],
    ['value.zip=501', false],
    ['value.note=null', true],
    ['value.note>a', false],
    ['value.paid=true', true],
    ['value.at>=2024-03-10', true],
    ['value.name~zoË', true],
    ['value.name>5', false],
    ['value.a.b=1', true],
    ['value.lines.sku=B', true],
    ['value.lines.0.sku="B"', false],
    ['value.lines.sku!=B', false],
    ['value.missing!=1', true],
    ['value.constructor~f', false],
    ['headers.trace.id=abc', true],
  ])('finds that %s is %s', (where, expected) => {
    expect(recordFilter({ where: [where] })(record)).toBe(expected);
  });

  it.each([
    ['"z" ng', true],
    ['"paid":true', true],
    ['ABC', true],
    ['.*', false],
  ])('searches for %s as plain text', (q, expected) => {
    expect(recordFilter({ q })(record)).toBe(expected);
  });

  it('needs every condition to hold', () => {
    expect(recordFilter({ q: 'abc', where: ['key=42', 'value.paid=false'] })(record)).toBe(false);
  });

  it.each(['amount>1', 'value.amount', 'values=1', ''])('refuses "%s"', (where) => {
    expect(() => recordFilter({ where: [where] })).toThrow('is not a condition');
  });
});
