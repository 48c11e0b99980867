import type { SchemaField } from '../../../contract/schemas/schema.ts';
import { avroType, parseAvro } from './avro-types.ts';
import { showAvro, takeAvro } from './avro-values.ts';
import type { SchemaFormat } from './format.ts';
import { wireFormat } from './wire.ts';

/** The parts of a schema's JSON that an outline shows. */
type Node = string | Node[] | Definition;
interface Definition {
  type: Node;
  name?: string;
  namespace?: string;
  fields?: { name: string; type: Node; default?: unknown; doc?: unknown }[];
  items?: Node;
  values?: Node;
  symbols?: string[];
  size?: number;
  logicalType?: string;
  precision?: number;
  scale?: number;
}

function typeName(node: Node): string {
  if (typeof node === 'string') return node;
  if (Array.isArray(node)) return node.map(typeName).join(' | ');
  const { type, name, items, values, symbols, size, logicalType, precision, scale = 0 } = node;
  if (items ?? values) return `${typeName(type)}<${typeName((items ?? values)!)}>`;
  if (symbols) return `enum ${name} (${symbols.join(', ')})`;
  const base = size === undefined ? (name ?? typeName(type)) : `fixed(${size})`;
  if (logicalType === 'decimal') return `decimal(${precision}, ${scale}) as ${base}`;
  return logicalType ? `${logicalType} as ${base}` : base;
}

/** A named type's fields are listed once, where it is defined. */
function fieldsOf(node: Node, prefix: string): SchemaField[] {
  if (typeof node === 'string') return [];
  if (Array.isArray(node)) {
    const several = node.filter((branch) => branch !== 'null').length > 1;
    return node.flatMap((branch) => fieldsOf(branch, several ? `${prefix}${typeName(branch)}.` : prefix));
  }
  if (!node.fields) return fieldsOf(node.items ?? node.values ?? node.type, prefix);
  return node.fields.flatMap(({ name, type, default: fallback, doc }) => [
    {
      path: prefix + name,
      type: typeName(type),
      default: JSON.stringify(fallback) ?? null,
      doc: typeof doc === 'string' ? doc : null,
    },
    ...fieldsOf(type, `${prefix}${name}.`),
  ]);
}

export const avro: SchemaFormat = {
  outline(schema) {
    const node = parseAvro(schema) as Node;
    const { name, namespace } = node as Partial<Definition>;
    const fullName = namespace && name && !name.includes('.') ? `${namespace}.${name}` : name;
    return {
      recordNames: fullName ? [fullName] : [],
      namespace: fullName?.split('.').slice(0, -1).join('.') || null,
      fields: fieldsOf(node, ''),
    };
  },

  codec(schemaId, text) {
    const { type, decimals } = avroType(text);
    const wire = wireFormat<unknown>(schemaId, 'AVRO', type);
    return {
      format: 'avro',
      decode: async (bytes) => ({
        value: showAvro(type, await wire.decode(bytes), decimals),
        messageType: type.name ?? null,
        exactJson: null,
      }),
      encode: async (value) => wire.encode(takeAvro(type, value, decimals, '')),
    };
  },
};
