import { relative, resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fillBody, fillUrl, tokenValues } from '../../src/features/rest/tokens.ts';
import { below, nextLink } from '../../src/features/rest/urls.ts';
import { matches } from '../../src/features/storage/matching.ts';
import { checkedKey, splitExtension } from '../../src/features/storage/paths.ts';
import { hasCode } from '../../src/platform/errors.ts';

const madeOf = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 7 });
const RUNS = { seed: 7, numRuns: 3000 };

/** Undefined if it is refused. */
function accepted<T>(check: () => T): T | undefined {
  try {
    return check();
  } catch (error) {
    if (hasCode(error, 'invalid')) return undefined;
    throw error;
  }
}

describe('paths', () => {
  it("never accepts a place outside the root or in Heddle's own folder", () => {
    const text = madeOf('a', 'a', '/', '/', '.', '..', '\\', '\0', '.heddle', '.HEDDLE', ' ', 'é');
    let count = 0;
    const property = fc.property(text, fc.oneof(text, fc.constant('f')), (path, fileName) => {
      const key = accepted(() => checkedKey({ path, fileName }, '/source'));
      if (key === undefined) return;
      count++;
      expect(relative('/root', resolve('/root', path, fileName))).toBe(key);
      expect(key).not.toMatch(/^$|\\|\p{Cc}|(^|\/)(\.\.|\.heddle)(\/|$)/iu);
    });
    fc.assert(property, RUNS);
    expect(count).toBeGreaterThan(200);
  });

  it('accepts every path of ordinary names', () => {
    const name = madeOf('a', '..', ' ', 'é', '😀', '%2e', '[', '{').map((rest) => `x${rest}`);
    const property = fc.property(fc.array(name), name, (folders, fileName) => {
      expect(checkedKey({ path: folders.join('/'), fileName }, '/source')).toBe(
        [...folders, fileName].join('/'),
      );
    });
    fc.assert(property, { ...RUNS, numRuns: 300 });
  });

  it('matches wildcards as a regular expression would', () => {
    const property = fc.property(
      madeOf('a', 'b', '😀', '*', '?'),
      madeOf('a', 'b', '😀', '*'),
      (pattern, name) => {
        const expression = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`, 'u');
        expect(matches(pattern, name)).toBe(expression.test(name));
      },
    );
    fc.assert(property, RUNS);
  });

  it.each([
    ['a/orders.csv', '.csv'],
    ['orders.csv.gz', '.csv.gz'],
    ['orders.2026.gz', '.gz'],
    ['v1.2/orders', ''],
    ['a/.profile', ''],
  ])('finds the extension of %s', (key, extension) => {
    expect(splitExtension(key)[1]).toBe(extension);
  });
});

describe('URLs', () => {
  it("never accepts one outside the system's origin and path", () => {
    const text = madeOf(
      'a',
      '/',
      '/',
      '.',
      '..',
      '%2e',
      '%2E',
      '%2f',
      '\\',
      '\t',
      '?',
      '@',
      ':',
      ' ',
      'http:',
    );
    const property = fc.property(text, (relativeUrl) => {
      const url = accepted(() => below('http://127.0.0.1:1/v1', relativeUrl, '/source/url'));
      if (!url) return;
      expect(url.origin).toBe('http://127.0.0.1:1');
      expect(resolve(decodeURIComponent(url.pathname))).toMatch(/^\/v1($|\/)/);
    });
    fc.assert(property, RUNS);
  });

  it('keeps any watermark one value in a query, JSON and a form', () => {
    const property = fc.property(
      fc.string({ unit: 'grapheme' }),
      madeOf('"', '&', '\\', '$&', '{logicalTime}'),
      (a, b) => {
        const value = a + b;
        const values = tokenValues(
          { type: 'text', from: { value, inclusive: true }, nulls: false },
          new Date(0),
        );
        const url = below('http://127.0.0.1:1', fillUrl('x?since={watermark}&n=1', values), '/source/url');
        expect(Object.fromEntries(url.searchParams)).toEqual({ since: value, n: '1' });
        const json = fillBody('{"a": "> {watermark}", "b": {watermark}}', 'application/json', values);
        expect(JSON.parse(json)).toEqual({ a: `> ${value}`, b: value });
        const form = fillBody('a={watermark}', 'application/x-www-form-urlencoded', values);
        expect([...new URLSearchParams(form)]).toEqual([['a', value]]);
      },
    );
    fc.assert(property, { ...RUNS, numRuns: 300 });
  });

  it.each([
    ['</a?x=1,2>; rel="prev", </b;c>; rel="next"', '/b;c'],
    ['</a>; title="x, </y>; rel=next", </b>; REL=Next', '/b'],
    ['</a>; rel="last next"', '/a'],
    ['</a>; rel="next-archive"', undefined],
  ])('finds the next link of %s', (header, link) => {
    expect(nextLink(header)).toBe(link);
  });
});
