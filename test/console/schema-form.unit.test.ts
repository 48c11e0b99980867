import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainSchema } from '../../src/console/shared/forms/plain-schema.ts';
import { blankOf, fittedTo, shapeOf, withField } from '../../src/console/shared/forms/shapes.ts';
import type { JsonSchema } from '../../src/console/shared/json-schema.ts';
import { Incremental, WindowIncremental } from '../../src/contract/batch/incremental.ts';
import { systemConfigs, systemKind } from '../../src/contract/systems.ts';

const plain = (schema: object) => plainSchema(schema as JsonSchema);

test('a new object has its defaults and its hidden choices, but no default that its enum refuses', () => {
  const properties = {
    Type: { enum: ['Table', 'SQL'], options: { hidden: true } },
    IncrementalType: { enum: ['Full', 'Watermark'], default: 'Table' },
    ChunkSize: { type: 'integer', default: 0 },
  };
  expect(blankOf(plain({ properties, required: ['Type', 'IncrementalType'] }))).toEqual({
    Type: 'Table',
    ChunkSize: 0,
  });
});

test('references, constants and variants without a discriminator are understood, and a cycle ends', () => {
  const variant = (kind: string, own: object) => ({ properties: { kind: { const: kind }, ...own } });
  const schema = plain({
    $ref: '#/$defs/node',
    $defs: {
      node: {
        oneOf: [variant('leaf', { text: true }), variant('branch', { next: { $ref: '#/$defs/node' } })],
      },
    },
  });
  expect(shapeOf(schema, {}).properties).toEqual({ kind: { enum: ['leaf', 'branch'] } });
  expect(Object.keys(shapeOf(schema, { kind: 'branch' }).properties)).toEqual(['kind', 'next']);
});

test('an edit keeps keys that the schema lacks, unless it chooses another variant', () => {
  const before = { by: 'window', column: 'day', stepType: 'WIL', unknown: 1 };
  expect(withField(plain(Incremental), before, 'column', 'at')).toEqual({ ...before, column: 'at' });
  expect(withField(plain(Incremental), before, 'by', 'watermark')).toEqual({
    by: 'watermark',
    column: 'day',
  });
});

test('an optional section goes if the new schema does not offer what it chose', () => {
  const schema = plain({ properties: { incremental: WindowIncremental } });
  expect(fittedTo(schema, { incremental: { by: 'watermark', column: 'id' } })).toEqual({});
});

test('after any change of a system’s type, its config has only what both types take', () => {
  const type = fc.constantFrom(...(Object.keys(systemConfigs) as (keyof typeof systemConfigs)[]));
  const keysOf = (of: keyof typeof systemConfigs) => Object.keys(systemConfigs[of].properties);
  const property = fc.property(type, type, (from, to) => {
    const config = Object.fromEntries(keysOf(from).map((key) => [key, 'typed']));
    const moved = withField(plain(systemKind.spec), { name: 'a', type: from, config }, 'type', to);
    const shared = keysOf(from).filter((key) => keysOf(to).includes(key));
    expect(moved).toEqual({
      name: 'a',
      type: to,
      config: Object.fromEntries(shared.map((key) => [key, 'typed'])),
    });
  });
  fc.assert(property, { seed: 7 });
});
