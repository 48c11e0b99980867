import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  familiesOf,
  listedOf,
  mergedTarget,
  withChosen,
  type Ends,
} from '../../src/console/pipeline-editor/rules.ts';
import type { DatabaseTable } from '../../src/contract/pipelines/databases.ts';
import { parseTable, printTable } from '../../src/features/databases/index.ts';

const tableOf = (schema: string, name: string, type = 'integer'): DatabaseTable => ({
  table: printTable({ schema, name }),
  schema,
  name,
  estimatedRows: null,
  primaryKey: ['id'],
  columns: [{ name: 'id', type, nullable: false }],
});
const all = (catalog: DatabaseTable[]) => new Set(catalog.map(({ table }) => table));
const shop = { name: 'shop', type: 'postgres' } as const;
const toPostgres: Ends = { source: shop, target: { name: 'dw', type: 'postgres' } };
const toMysql: Ends = { source: shop, target: { name: 'dw', type: 'mysql' } };

test('suggested targets never send two tables into one, or a table into itself', () => {
  const names = fc.tuple(
    fc.constantFrom('public', 'a', 'a b', 'a_b'),
    fc.constantFrom('b', 'a b', 'a_b', 'b_copy', 'a_a_b', '=b'),
  );
  const ends = fc.constantFrom(toPostgres, toMysql, { source: shop, target: shop });
  const property = fc.property(fc.uniqueArray(names, { selector: String }), ends, (tables, between) => {
    const catalog = tables.map(([schema, name]) => tableOf(schema, name));
    const targets = listedOf(withChosen([], all(catalog), catalog, between), catalog).map(({ rule }) => {
      const { schema, name } = parseTable(rule.target!)!;
      return printTable({ schema: schema?.text ?? 'dw', name: name.text });
    });
    expect(new Set(targets).size).toBe(catalog.length);
    if (between.target === shop) expect(targets.filter((target) => all(catalog).has(target))).toEqual([]);
  });
  fc.assert(property, { seed: 9 });
});

test('choosing tables keeps patterns, targets, and tables that the catalog lacks', () => {
  const catalog = [tableOf('public', 'orders'), tableOf('old', 'orders'), tableOf('public', 'items')];
  const kept = [{ pattern: 'x*' }, { source: 'Orders', target: 'sales' }, { source: 'other.gone' }];
  const chosen = new Set(['public.orders', 'old.orders']);
  expect(withChosen([...kept, { source: 'items' }], chosen, catalog, toMysql)).toEqual([
    ...kept,
    { source: 'old.orders', target: 'old_orders' },
  ]);
});

test('tables that are named alike and have equal columns are offered one target', () => {
  const catalog = ['log_2025_12', 'log_2026_01', 'logins', 'order_items', 'order_lines'].map((name) =>
    tableOf('sales', name, name === 'order_lines' ? 'bigint' : 'integer'),
  );
  const families = familiesOf(listedOf(withChosen([], all(catalog), catalog, toPostgres), catalog));
  expect(families.map((family) => [mergedTarget(family), family.members.length])).toEqual([['sales.log', 2]]);
});
