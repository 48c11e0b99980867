import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MASK } from '../../src/contract/fields.ts';
import type { Lookup } from '../../src/features/resources/index.ts';
import { systemLookUp } from '../../src/features/templates/look-ups.ts';
import { Renderer } from '../../src/features/templates/renderer.ts';
import type { TemplateBody } from '../../src/contract/templates.ts';

const shop = { name: 'shop', type: 'postgres', config: { host: 'db', port: 5432, password: MASK } };

function render(
  spec: TemplateBody,
  values: Record<string, unknown> = {},
  others: Record<string, TemplateBody> = {},
) {
  const known = new Map<string, unknown>([...Object.entries(others), ['shop', shop]]);
  const find = async (_: unknown, name: string) => known.get(name);
  const lookup = { find, shown: find } as Lookup;
  return new Renderer([systemLookUp]).show(
    { name: 'top', spec, masked: spec },
    { values, at: ['parameters'] },
    lookup,
  );
}
const result = async (...input: Parameters<typeof render>) => (await render(...input)).result;
const runs = { seed: 8, numRuns: 200 };

describe('rounds', () => {
  it('takes each value from the first round that has it, and says which', async () => {
    const inner = {
      body: ['##a##', '##b##', '##c##', '##d##'],
      defaultValue: { a: 3, b: 3, c: 3, d: '##system/shop/port##' },
    };
    const body = { list: { $template: 'inner', $parameters: { a: 1 } } };
    const { result: value, resolved } = await render({ body }, { a: 2, b: 2 }, { inner });
    expect(value).toEqual({ list: [1, 2, 3, 5432] });
    expect(resolved.map((one) => [one.path, one.placeholder, one.round, one.source, one.from])).toEqual([
      ['/list/0', 'a', 1, 'use', 'top'],
      ['/list/1', 'b', 2, 'instance', undefined],
      ['/list/2', 'c', 3, 'default', 'inner'],
      ['/list/3', 'd', 3, 'default', 'inner'],
      ['/list/3', 'system/shop/port', 4, 'global', 'system/shop'],
    ]);
  });

  it('gives each inclusion its own parameters, which mean what they mean where they are written', async () => {
    const pair = { body: { a: '##a##', b: '##b##' }, defaultValue: { b: 'inner', c: 'inner' } };
    const body = [
      { $template: 'pair', $parameters: { a: '##b##', b: '##a##' } },
      { $template: 'pair', $parameters: { a: '##c##' }, b: 'beside' },
    ];
    expect(await result({ body, defaultValue: { c: 'outer' } }, { a: 'A', b: 'B' }, { pair })).toEqual([
      { a: 'B', b: 'A' },
      { a: 'outer', b: 'beside' },
    ]);
  });

  it('lets a value build on a later round, and a default on a parameter', async () => {
    const spec = { body: '##path####file##', defaultValue: { path: 'landing', file: '##table##.csv' } };
    expect(await result(spec, { path: '##path##/in/', table: 'orders' })).toBe('landing/in/orders.csv');
  });

  it('reaches into parameters, lists and look-ups, and falls back field by field', async () => {
    const spec = {
      body: { '##db/user##.key': ['##db/ports/1##', '##db/schema##', '##site/host##'] },
      defaultValue: { db: { schema: 'public' } },
    };
    const values = { db: { user: 'etl', ports: [1, 2] }, site: '##system/shop/config##' };
    expect(await result(spec, values)).toEqual({ 'etl.key': [2, 'public', 'db'] });
  });

  it('leaves other text alone', async () => {
    const body = ['@dataset().folderPath', '## A heading ##', '########', '{yyyy}/${file:a:b}', 'a ## b'];
    expect(await result({ body })).toEqual(body);
  });
});

describe('refusals', () => {
  it.each<[TemplateBody, string]>([
    [{ body: { a: [{ b: 'x##gone##' }] } }, '##gone## has no value, at /a/0/b'],
    [
      { body: { a: '##x##' }, defaultValue: { x: '##y##', y: '-##x##' } },
      '##x## is part of a cycle: ##x## → ##y## → ##x##, at /a',
    ],
    [{ body: '##x/z##', defaultValue: { x: '##y##', y: '##x##' } }, '##x/z## has no value'],
    [
      { body: { a: 'x##list##' }, defaultValue: { list: [] } },
      '##list## is null, a list or an object, which cannot be part of a text, at /a',
    ],
    [{ body: { a: 1, '##k##': 2 }, defaultValue: { k: 'a' } }, 'the key "a" comes out twice'],
    [{ body: '##system/shop/password##' }, '##system/shop/password## holds a secret'],
    [{ body: '##system/none/host##' }, 'there is no system "none"'],
    [{ body: { $template: 'top' } }, 'cycle: top → top'],
    [{ body: { $template: 5 } }, 'there is no template 5'],
    [{ body: '##constructor##' }, '##constructor## has no value'],
    [{ body: '##a/__proto__##', defaultValue: { a: {} } }, '##a/__proto__## has no value'],
  ])('refuses %j', async (spec, message) => {
    await expect(render(spec)).rejects.toThrow(message);
  });

  const chain = (length: number, link: (next: string) => unknown, last: unknown): TemplateBody => ({
    body: '##v0##',
    defaultValue: Object.fromEntries(
      Array.from({ length: length + 1 }, (_, n) => [`v${n}`, n < length ? link(`##v${n + 1}##`) : last]),
    ),
  });

  it('stops what multiplies, even if it is empty, and what goes too deep', async () => {
    await expect(render(chain(12, (next) => next.repeat(10), ''))).rejects.toThrow('limit of 2,000,000');
    await expect(render(chain(12, (next) => Array(10).fill(next), 'x'))).rejects.toThrow(
      'limit of 2,000,000',
    );
    await expect(render(chain(20, (next) => next, ''))).rejects.toThrow('deeper than 16 levels');
    await expect(render(chain(11, (next) => [[[next]]], ''))).rejects.toThrow('nested deeper than 30');
  });
});

describe('properties', () => {
  const hashes = fc.string({ unit: fc.constantFrom('#', '##', '!', 'a', '/', ' ', '"', '\\', '$&') });
  const escaped = (text: string) => text.replaceAll('##', '##!');
  const key = fc.constantFrom('a', 'b', '__proto__', 'constructor', 'x/y', '~');
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.string({ unit: fc.constantFrom('a', '"', '\\', '$&', '}', 'é', '\n') }),
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
      fc.array(tie('json'), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie('json')), { maxLength: 3 }).map((fields) => Object.fromEntries(fields)),
    ),
  }));

  it('gives any text back once its hashes are escaped, in a body or in a value', () =>
    fc.assert(
      fc.asyncProperty(hashes, async (text) => {
        expect(await result({ body: [escaped(text), '<##v##>'] }, { v: escaped(text) })).toEqual([
          text,
          `<${text}>`,
        ]);
      }),
      runs,
    ));

  it('passes any JSON through a placeholder and an inclusion as it is, prototype keys too', () =>
    fc.assert(
      fc.asyncProperty(json, async (value) => {
        const body = [value, '##v##', { $template: 'inner', $parameters: { w: '##v##' } }];
        const made = await result({ body }, { v: value }, { inner: { body: '##w##' } });
        expect(JSON.stringify(made)).toBe(JSON.stringify([value, value, value]));
      }),
      runs,
    ));

  it('takes a value from the earliest of any rounds that have one', () =>
    fc.assert(
      fc.asyncProperty(fc.subarray([1, 2, 3], { minLength: 1 }), async (having) => {
        const [use, instance, defaultValue] = [1, 2, 3].map((round) =>
          having.includes(round) ? { v: round } : {},
        );
        const made = await render({ body: { $template: 'inner', $parameters: use } }, instance, {
          inner: { body: '##v##', defaultValue },
        });
        expect([made.result, made.resolved[0]!.round]).toEqual([having[0], having[0]]);
      }),
      runs,
    ));

  it('ends any web of values in a result or a refusal, and neither shows the secret', () => {
    const text = fc.string({
      unit: fc.constantFrom('##a##', '##b##', '##a/b##', '##pin##', '-'),
      maxLength: 3,
    });
    const value = fc.oneof(text, fc.array(text, { maxLength: 2 }), fc.dictionary(text, text, { maxKeys: 2 }));
    const values = fc.record({ a: value, b: value }, { requiredKeys: [] });
    return fc.assert(
      fc.asyncProperty(value, values, values, hashes, async (body, given, defaultValue, tail) => {
        const spec = { body, defaultValue, secretParameters: ['pin'] };
        const outcome = await render(spec, { ...given, pin: `##plum##${tail}` }).catch((error: Error) => {
          expect(error).toMatchObject({ code: 'invalid' });
          return error.message;
        });
        expect(JSON.stringify(outcome)).not.toContain('plum');
      }),
      runs,
    );
  });
});
