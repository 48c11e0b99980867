import { pointerKeys } from '../../contract/problem.ts';
import type { Column } from '../../contract/transforms.ts';
import { isObject } from '../schemas/index.ts';

const MAX_DEPTH = 30;
const MAX_TYPE_LENGTH = 100_000;

const AVRO_TYPES = new Map(
  Object.entries({
    boolean: 'BOOLEAN',
    int: 'INT',
    long: 'BIGINT',
    float: 'FLOAT',
    double: 'DOUBLE',
    string: 'STRING',
    enum: 'STRING',
    bytes: 'BYTES',
    fixed: 'BYTES',
    date: 'DATE',
    'time-millis': 'TIME(3)',
    'timestamp-millis': 'TIMESTAMP_LTZ(3)',
    'timestamp-micros': 'TIMESTAMP_LTZ(6)',
    'timestamp-nanos': 'TIMESTAMP_LTZ(9)',
    'local-timestamp-millis': 'TIMESTAMP(3)',
    'local-timestamp-micros': 'TIMESTAMP(6)',
    'local-timestamp-nanos': 'TIMESTAMP(9)',
  }),
);
const JSON_TYPES = new Map(
  Object.entries({ boolean: 'BOOLEAN', integer: 'BIGINT', number: 'DOUBLE', string: 'STRING' }),
);
const JSON_FORMATS = new Map(Object.entries({ date: 'DATE', 'date-time': 'TIMESTAMP_LTZ(9)' }));

/** The keyword with which the JSON Schema of a transform's output keeps a column's exact type. */
export const SQL_TYPE = 'x-sql-type';

/** A schema that has no columns. The message says why. */
export class NoColumns extends Error {}

/** A type's text, or the fields of a row. */
type SqlType = string | Column[];
type Node = Record<string, unknown>;

function textOf(type: SqlType): string {
  if (typeof type === 'string') return type;
  const text = `ROW<${type.map((field) => `\`${field.name.replaceAll('`', '``')}\` ${field.type}`).join(', ')}>`;
  if (text.length > MAX_TYPE_LENGTH) throw new NoColumns('it is too large');
  return text;
}

function refuse(path: string[], problem: string): never {
  throw new NoColumns(`${path.length > 0 ? `its field ${path.slice(0, 4).join('.')}` : 'it'} ${problem}`);
}

function columnsOf(type: SqlType): Column[] {
  return typeof type === 'string' ? refuse([], 'does not describe a record') : type;
}

function onlyBranch(branches: unknown[], path: string[]): unknown {
  const present = branches.filter(
    (branch) => branch !== 'null' && !(isObject(branch) && branch.type === 'null'),
  );
  return present.length === 1 ? present[0] : refuse(path, 'does not have one type');
}

/** `schemas` ends with the topic's own, after those that it refers to. */
export function avroColumns(schemas: unknown[]): Column[] {
  const named = new Map<string, { node: Node; namespace: string }>();
  const fullName = (name: string, namespace: string): string =>
    name.includes('.') || !namespace ? name : `${namespace}.${name}`;
  const spaceOf = ({ name, namespace }: Node, outer: string): string =>
    typeof name !== 'string'
      ? outer
      : (/^(.*)\./.exec(name)?.[1] ?? (namespace as string | undefined) ?? outer);

  function collect(node: unknown, outer: string): void {
    if (Array.isArray(node)) node.forEach((branch) => collect(branch, outer));
    if (!isObject(node)) return;
    const namespace = spaceOf(node, outer);
    if (typeof node.name === 'string') named.set(fullName(node.name, namespace), { node, namespace });
    const fields = ((node.fields ?? []) as Node[]).map(({ type }) => type);
    for (const part of [node.type, node.items, node.values, ...fields]) collect(part, namespace);
  }

  function typeOf(node: unknown, outer: string, path: string[]): SqlType {
    if (path.length > MAX_DEPTH) refuse(path, 'contains itself');
    if (Array.isArray(node)) return typeOf(onlyBranch(node, path), outer, path);
    if (!isObject(node)) {
      const found = named.get(fullName(String(node), outer)) ?? named.get(String(node));
      if (found) return typeOf(found.node, found.namespace, path);
      return AVRO_TYPES.get(String(node)) ?? refuse(path, 'has no SQL type');
    }
    const inner = (part: unknown, name: string): string =>
      textOf(typeOf(part, spaceOf(node, outer), [...path, name]));
    if (node.logicalType === 'decimal') {
      const [precision, scale] = [Number(node.precision), Number(node.scale ?? 0)];
      return precision <= 38 ? `DECIMAL(${precision}, ${scale})` : refuse(path, 'has more than 38 digits');
    }
    if (node.type === 'array') return `ARRAY<${inner(node.items, 'item')}>`;
    if (node.type === 'map') return `MAP<STRING, ${inner(node.values, 'value')}>`;
    if (node.type !== 'record')
      return AVRO_TYPES.get(String(node.logicalType)) ?? typeOf(node.type, outer, path);
    return (node.fields as { name: string; type: unknown }[]).map(({ name, type }) => ({
      name,
      type: inner(type, name),
    }));
  }

  for (const schema of schemas) collect(schema, '');
  return columnsOf(typeOf(schemas.at(-1), '', []));
}

/** `imports` are by the names that `$ref` uses. */
export function jsonColumns(schema: unknown, imports: Map<string, unknown>): Column[] {
  function typeOf(node: unknown, root: unknown, path: string[], hops = 0): SqlType {
    if (path.length + hops > MAX_DEPTH) refuse(path, 'contains itself');
    if (!isObject(node)) refuse(path, 'does not have one type');
    if (typeof node.$ref === 'string') {
      const [name, fragment = ''] = node.$ref.split('#');
      const document = name ? imports.get(name) : root;
      const target = pointerKeys(fragment).reduce((at, key) => (at as Node | undefined)?.[key], document);
      return typeOf(target, document, path, hops + 1);
    }
    const branches = node.oneOf ?? node.anyOf;
    if (Array.isArray(branches)) return typeOf(onlyBranch(branches, path), root, path, hops + 1);
    const exact = node[SQL_TYPE];
    if (typeof exact === 'string' && /^[A-Z_]+(\([\d, ]+\))?$/.test(exact)) return exact;

    const inner = (part: unknown, name: string): string => textOf(typeOf(part, root, [...path, name]));
    const type = String(onlyBranch([node.type ?? (node.properties ? 'object' : [])].flat(), path));
    if (type === 'array') return `ARRAY<${inner(node.items, 'item')}>`;
    if (type !== 'object')
      return (
        (type === 'string' && JSON_FORMATS.get(String(node.format))) ||
        (JSON_TYPES.get(type) ?? refuse(path, 'has no SQL type'))
      );
    if (!isObject(node.properties)) return `MAP<STRING, ${inner(node.additionalProperties, 'value')}>`;
    return Object.entries(node.properties).map(([name, part]) => ({ name, type: inner(part, name) }));
  }
  return columnsOf(typeOf(schema, schema, []));
}

/** A guess from JSON values. A field that is always null, or of several kinds, is left out. */
export function guessColumns(records: unknown[]): Column[] {
  function typeOf(all: unknown[], depth: number): SqlType | undefined {
    const values = all.filter((value) => value != null);
    if (values.length === 0 || depth > MAX_DEPTH) return undefined;
    if (values.every((value) => typeof value === 'boolean')) return 'BOOLEAN';
    if (values.every((value) => typeof value === 'number'))
      return values.every(Number.isInteger) ? 'BIGINT' : 'DOUBLE';
    if (values.every((value) => typeof value === 'string')) {
      const isInstant = (text: string): boolean =>
        /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,3})?(Z|[+-]\d\d:\d\d)$/.test(text);
      return values.every(isInstant) ? 'TIMESTAMP_LTZ(3)' : 'STRING';
    }
    if (values.every(Array.isArray)) {
      const item = typeOf(values.flat(), depth + 1);
      return item && `ARRAY<${textOf(item)}>`;
    }
    if (!values.every(isObject)) return undefined;
    const byName = new Map<string, unknown[]>();
    for (const [name, value] of values.flatMap((object) => Object.entries(object))) {
      if (!byName.has(name)) byName.set(name, []);
      byName.get(name)!.push(value);
    }
    return [...byName].flatMap(([name, seen]) => {
      const type = typeOf(seen, depth + 1);
      return type?.length ? { name, type: textOf(type) } : [];
    });
  }
  return (typeOf(records.filter(isObject), 0) as Column[] | undefined) ?? [];
}
