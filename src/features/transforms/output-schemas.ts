import type { NewSchema } from '../../contract/schemas/schema.ts';
import { invalidField } from '../../platform/errors.ts';
import type { TypeTree } from './runner.ts';
import { SQL_TYPE } from './schema-columns.ts';

/** By Flink's name for a kind of type: Avro's type, and JSON's. */
const SCALARS: Record<string, [avro: string | object, json: string] | undefined> = {
  BOOLEAN: ['boolean', 'boolean'],
  TINYINT: ['int', 'integer'],
  SMALLINT: ['int', 'integer'],
  INTEGER: ['int', 'integer'],
  BIGINT: ['long', 'integer'],
  FLOAT: ['float', 'number'],
  DOUBLE: ['double', 'number'],
  DECIMAL: ['bytes', 'number'],
  CHAR: ['string', 'string'],
  VARCHAR: ['string', 'string'],
  BINARY: ['bytes', 'string'],
  VARBINARY: ['bytes', 'string'],
  DATE: [{ type: 'int', logicalType: 'date' }, 'string'],
  TIME_WITHOUT_TIME_ZONE: [{ type: 'int', logicalType: 'time-millis' }, 'string'],
  TIMESTAMP_WITHOUT_TIME_ZONE: ['long', 'string'],
  TIMESTAMP_WITH_LOCAL_TIME_ZONE: ['long', 'string'],
};

const isText = ({ root }: TypeTree): boolean => root === 'CHAR' || root === 'VARCHAR';

function refuse(path: string[], problem: string): never {
  throw invalidField('/connectorConfig/sql', `the column ${path.join('.')} ${problem}`);
}

function scalar(type: TypeTree, path: string[]): [avro: string | object, json: string] {
  return (
    SCALARS[type.root] ?? refuse(path, `is ${type.sql}, which cannot be written; CAST it to another type`)
  );
}

function mapValue(type: TypeTree, path: string[]): TypeTree {
  return isText(type.children[0]!) ? type.children[1]! : refuse(path, 'is a map whose keys are not text');
}

/** The runner's AvroWriter writes this layout. Everything may be null, so that adding or dropping a column is compatible. */
function avro(type: TypeTree, record: string, path: string[]): unknown {
  const { root, children, names, precision = 0, scale } = type;
  const inner = (part: TypeTree, name = record, at = path): unknown[] => ['null', avro(part, name, at)];
  if (root === 'ARRAY') return { type: 'array', items: inner(children[0]!) };
  if (root === 'MAP') return { type: 'map', values: inner(mapValue(type, path)) };
  if (root === 'DECIMAL') return { type: 'bytes', logicalType: 'decimal', precision, scale };
  if (root.startsWith('TIMESTAMP') && SCALARS[root]) {
    if (precision > 6) refuse(path, 'is finer than the microseconds that Avro is written in; CAST it');
    const kind = root === 'TIMESTAMP_WITHOUT_TIME_ZONE' ? 'local-timestamp' : 'timestamp';
    return { type: 'long', logicalType: `${kind}-${precision > 3 ? 'micros' : 'millis'}` };
  }
  if (!names) return scalar(type, path)[0];
  const fields = names.map((name, index) => {
    if (!/^[a-z_]\w*$/i.test(name))
      refuse([...path, name], 'needs a name of letters, digits and _ for Avro; give it one with AS');
    return { name, type: inner(children[index]!, `${record}.${name}_`, [...path, name]), default: null };
  });
  return { type: 'record', name: record, fields };
}

function json(type: TypeTree, path: string[]): object {
  const { root, children, names, sql } = type;
  const typed = (name: string): object => ({ type: path.length > 0 ? [name, 'null'] : name });
  if (root === 'ARRAY') return { ...typed('array'), items: json(children[0]!, path) };
  if (root === 'MAP') return { ...typed('object'), additionalProperties: json(mapValue(type, path), path) };
  if (!names) return { ...typed(scalar(type, path)[1]), ...(!isText(type) && { [SQL_TYPE]: sql }) };
  const properties = Object.fromEntries(
    names.map((name, index) => [name, json(children[index]!, [...path, name])]),
  );
  return { ...typed('object'), properties, additionalProperties: false };
}

function only(row: TypeTree, names: string[]): TypeTree {
  return { ...row, names, children: names.map((name) => row.children[row.names!.indexOf(name)]!) };
}

/** The schemas of a query's records. Throws `invalid` for a column that the format cannot hold. */
export function outputSchemas(
  row: TypeTree,
  format: 'json' | 'avro',
  key: string[],
): { value: NewSchema; key?: NewSchema } {
  const schemaOf = (type: TypeTree, record: string): NewSchema =>
    format === 'avro'
      ? { type: 'AVRO', schema: JSON.stringify(avro(type, record, [])) }
      : {
          type: 'JSON',
          schema: JSON.stringify({ $schema: 'http://json-schema.org/draft-07/schema#', ...json(type, []) }),
        };
  return { value: schemaOf(row, 'Value'), ...(key.length > 0 && { key: schemaOf(only(row, key), 'Key') }) };
}
