import { expect, it } from 'vitest';
import type { Operation } from '../../src/contract/operation.ts';
import { operations } from '../../src/contract/operations.ts';

interface Node {
  description?: string;
  properties?: Record<string, Node>;
  items?: Node;
  additionalProperties?: Node | boolean;
  oneOf?: Node[];
}

function undescribed(node: Node | boolean | undefined, path: string): string[] {
  if (typeof node !== 'object') return [];
  return [
    ...Object.entries(node.properties ?? {}).flatMap(([name, field]) => [
      ...(field.description ? [] : [`${path}.${name}`]),
      ...undescribed(field, `${path}.${name}`),
    ]),
    ...[node.items, node.additionalProperties, ...(node.oneOf ?? [])].flatMap((child) =>
      undescribed(child, path),
    ),
  ];
}

const table = Object.entries<Operation>(operations);

it('describes every field of every operation', () => {
  expect(
    table.flatMap(([id, { query, body, response }]) =>
      [query, body, response].flatMap((schema) => undescribed(schema as Node, id)),
    ),
  ).toEqual([]);
});

it('gives each route to one operation', () => {
  const routes = table.map(([, { method, path }]) => `${method} ${path.replace(/\{\w+\}/g, '*')}`);
  expect(routes.filter((route, index) => routes.indexOf(route) !== index)).toEqual([]);
});
