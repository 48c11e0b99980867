import { isUtf8 } from 'node:buffer';
import type { AnySchema, ValidateFunction } from 'ajv';
import type { SchemaField } from '../../../contract/schemas/schema.ts';
import { withinTimeLimit } from '../../../platform/time-limit.ts';
import { fieldError, validatorFor } from '../../../platform/user-schemas.ts';
import { decodeJson, encodeJson, isObject, replaceExact } from './exact-json.ts';
import { Mismatch, type SchemaFormat, type SchemaText } from './format.ts';
import { wireFormat } from './wire.ts';

const MAX_ERRORS = 20;

const SUBSCHEMA_LISTS = ['oneOf', 'anyOf', 'allOf'];
const SHOWN_KEYWORDS = ['format', 'enum', 'const', 'pattern', 'minimum', 'maximum', 'minLength', 'maxLength'];

function parseSchema(text: string): Record<string, unknown> {
  const schema: unknown = JSON.parse(text);
  if (typeof schema === 'boolean') return schema ? {} : { not: {} };
  if (!isObject(schema)) throw new Error('a JSON Schema must be an object');
  return schema;
}

function alternatives(node: Record<string, unknown>): unknown[] {
  return SUBSCHEMA_LISTS.flatMap((keyword) => node[keyword] ?? []);
}

function typeName(node: unknown): string {
  if (!isObject(node)) return node === false ? 'never' : 'any';
  const named = [node.$ref ?? node.type].flat().filter((name) => typeof name === 'string');
  const own = (named.length > 0 ? named : alternatives(node).map(typeName)).join(' | ') || 'any';
  const keywords = SHOWN_KEYWORDS.filter((keyword) => keyword in node);
  return [
    isObject(node.items) ? `${own}<${typeName(node.items)}>` : own,
    ...keywords.map((keyword) => `${keyword} ${JSON.stringify(node[keyword])}`),
    ...(node.additionalProperties === false ? ['closed'] : []),
  ].join(', ');
}

function fieldsOf(node: unknown, prefix: string): SchemaField[] {
  if (!isObject(node)) return [];
  const required = new Set([node.required].flat());
  const entries = (keyword: string, mark = ''): [string, unknown][] =>
    Object.entries(isObject(node[keyword]) ? node[keyword] : {}).map(([name, child]) => [mark + name, child]);
  const children = [...entries('properties'), ...entries('definitions', '#'), ...entries('$defs', '#')];
  const own = children.flatMap(([name, child]) => {
    const { default: fallback, description } = isObject(child) ? child : {};
    const field = {
      path: prefix + name,
      type: typeName(child) + (required.has(name) ? ', required' : ''),
      default: JSON.stringify(fallback) ?? null,
      doc: typeof description === 'string' ? description : null,
    };
    return [field, ...fieldsOf(child, `${prefix}${name}.`)];
  });
  return [...own, ...[node.items, ...alternatives(node)].flatMap((child) => fieldsOf(child, prefix))];
}

function compile({ schema, imports }: SchemaText): ValidateFunction {
  const main = parseSchema(schema);
  const ajv = validatorFor(main);
  for (const { name, schema: text } of imports) {
    // A reference's name is the `$ref` as written, which ajv resolves against the `$id`.
    const key =
      typeof main.$id === 'string' && URL.canParse(name, main.$id) ? new URL(name, main.$id).href : name;
    ajv.addSchema(parseSchema(text) as AnySchema, key);
  }
  return ajv.compile({ ...main, $async: false });
}

function check(validate: ValidateFunction, value: unknown): void {
  try {
    if (withinTimeLimit(() => validate(replaceExact(value, Number)))) return;
  } catch (error) {
    throw Mismatch.at('', `could not be checked against the schema: ${(error as Error).message}`);
  }
  throw new Mismatch((validate.errors ?? []).slice(0, MAX_ERRORS).map(fieldError));
}

export const jsonSchema: SchemaFormat = {
  outline(text) {
    const schema = parseSchema(text);
    const recordNames = typeof schema.title === 'string' ? [schema.title] : [];
    return { recordNames, namespace: null, fields: fieldsOf(schema, '') };
  },

  codec(schemaId, text) {
    const validate = compile(text);
    const { title } = parseSchema(text.schema);
    const wire = wireFormat<Buffer>(schemaId, 'JSON', {
      toBuffer: (json) => json,
      fromBuffer: (json) => json,
    });
    return {
      format: 'json-schema',
      // A record that breaks its schema is still shown: that is the one a reader is looking for.
      decode: async (bytes) => {
        const json = await wire.decode(bytes);
        if (!isUtf8(json)) throw new Error('it is not UTF-8');
        return { ...decodeJson(json.toString()), messageType: typeof title === 'string' ? title : null };
      },
      encode: async (value) => {
        check(validate, value);
        return wire.encode(encodeJson(value));
      },
    };
  },
};
