import { pointerKeys } from '../../../contract/problem.ts';
import { isFields, type Fields, type JsonSchema } from '../json-schema.ts';

const ONE = ['items', 'additionalProperties', 'if', 'then', 'else'];
const MANY = ['allOf', 'oneOf'];

/**
 * A schema of any draft in the one spelling that forms know: `const` is an `enum`, a boolean schema is an empty one, and
 * a `$ref` into the document is replaced by its target. A reference to itself or to elsewhere allows anything.
 */
export function plainSchema(root: JsonSchema): JsonSchema {
  const targets = new Map<string, JsonSchema>();
  const follow = (reference: string): JsonSchema => {
    if (!targets.has(reference)) {
      targets.set(reference, {});
      const keys = reference.startsWith('#/') ? pointerKeys(decodeURIComponent(reference)) : undefined;
      const target = keys?.reduce<unknown>((node, key) => (node as Fields | undefined)?.[key], root);
      targets.set(reference, plain(target));
    }
    return targets.get(reference)!;
  };
  const plain = (node: unknown): JsonSchema => {
    if (!isFields(node)) return {};
    const { $ref, ...schema } = node;
    if ('const' in schema) schema.enum = [schema.const];
    for (const key of ONE) if (typeof schema[key] === 'object') schema[key] = plain(schema[key]);
    for (const key of MANY) if (Array.isArray(schema[key])) schema[key] = schema[key].map(plain);
    if (isFields(schema.properties)) {
      const entries = Object.entries(schema.properties).map(([key, field]) => [key, plain(field)]);
      schema.properties = Object.fromEntries(entries);
    }
    return typeof $ref === 'string' ? { ...follow($ref), ...schema } : schema;
  };
  return plain(root);
}
