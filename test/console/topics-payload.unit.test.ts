import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hexDump, payloadText } from '../../src/console/shared/payload.ts';
import type { PayloadInfo } from '../../src/contract/schemas/payload.ts';

const info = (fields: Partial<PayloadInfo>): PayloadInfo => ({
  format: 'json',
  size: 1,
  schemaId: null,
  messageType: null,
  problem: null,
  truncated: false,
  exactJson: null,
  ...fields,
});

test('indenting exact JSON changes nothing but the space between its tokens', () => {
  const number = fc
    .tuple(fc.bigInt(), fc.bigInt({ min: 0n }))
    .map(([whole, fraction]) => `${whole}.${fraction}0`);
  const member = fc
    .tuple(fc.constantFrom('a', '1', '__proto__'), number)
    .map(([key, value]) => `"${key}":[${value}]`);
  fc.assert(
    fc.property(fc.array(member, { minLength: 1 }), (members) => {
      const exactJson = `{${members.join()}}`;
      const text = payloadText(null, info({ exactJson }));
      expect(text).toContain('\n');
      expect(text.replace(/\s/g, '')).toBe(exactJson);
    }),
    { seed: 1 },
  );
});

test('a string is quoted where it is JSON, and bare where it is text or a cut start', () => {
  expect(payloadText('42', info({}))).toBe('"42"');
  expect(payloadText('42', info({ format: 'text' }))).toBe('42');
  expect(payloadText('{"a":', info({ format: 'avro', truncated: true }))).toBe('{"a":');
});

test('a hex dump holds every byte, in order', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 100, size: 'max' }), (bytes) => {
      const lines = hexDump(Buffer.from(bytes).toString('base64')).split('\n');
      const hex = lines.map((line) => line.slice(8, 55).replaceAll(' ', '')).join('');
      expect(hex).toBe(Buffer.from(bytes).toString('hex'));
    }),
    { seed: 1 },
  );
});
