import { ENVIRONMENT_REFERENCE } from '../../contract/apply.ts';
import { AS_TYPED } from '../../contract/fields.ts';
import { CliError } from '../failure.ts';
import { FileError, type Node, type ScalarNode } from './tree.ts';

/** The parts of a JSON Schema that say which type a value has. */
export interface TypeSchema {
  type?: string | string[];
  properties?: Record<string, TypeSchema>;
  additionalProperties?: TypeSchema | boolean;
  items?: TypeSchema;
  pattern?: string;
  oneOf?: TypeSchema[];
  [AS_TYPED]?: boolean;
  allOf?: { then?: TypeSchema }[];
}

export type Environment = Readonly<Record<string, string | undefined>>;

/**
 * The plain value of a node, with references to the environment filled in. The schemas decide what a scalar
 * is: wherever text is allowed, it is the text as typed, so 00501 and 1.10 do not pass through a number.
 * Mistakes are added to `faults`, so that one run names every variable that is missing.
 */
export function valueOf(node: Node, schemas: TypeSchema[], env: Environment, faults: FileError[]): unknown {
  const candidates = schemas.flatMap(
    (schema) => schema.oneOf ?? [schema, ...(schema.allOf ?? []).flatMap(({ then }) => then ?? [])],
  );
  const free = candidates.some((schema) => schema[AS_TYPED]) ? [{ [AS_TYPED]: true }] : undefined;
  if (node.type === 'list') {
    const itemSchemas = free ?? candidates.flatMap((schema) => schema.items ?? []);
    return node.items.map((item) => valueOf(item, itemSchemas, env, faults));
  }
  if (node.type === 'map') {
    return Object.fromEntries(
      [...node.entries].map(([key, child]) => [
        key,
        valueOf(child, free ?? fieldSchemas(candidates, key), env, faults),
      ]),
    );
  }
  const text = typeof node.value === 'string' ? expand(node, env, faults) : node.text;
  const types = candidates.flatMap((schema) => typesFor(text, schema));
  if (typeof node.value === 'string') return fromText(text, types);
  // YAML takes NULL for null too, but as a connector's value it is a marker, such as that of an empty CSV field.
  if (node.value === null) return types.includes('string') && node.text.startsWith('N') ? node.text : null;
  if (types.includes('string')) return node.text;
  if (free && typeof node.value === 'number')
    return String(node.value) === node.text ? node.value : node.text;
  if (typeof node.value === 'number' && !(Math.abs(node.value) <= Number.MAX_SAFE_INTEGER)) {
    faults.push(new FileError(node.place, 'is beyond 2^53, where a number cannot be sent with every digit'));
  }
  return node.value;
}

/** Like `valueOf`, for input that is one value: it throws all its faults. */
export function checkedValueOf(node: Node, schemas: TypeSchema[], env: Environment): unknown {
  const faults: FileError[] = [];
  const value = valueOf(node, schemas, env, faults);
  if (faults.length === 0) return value;
  throw new CliError('invalid', 'The input is not valid.', { details: faults.map(({ message }) => message) });
}

function fieldSchemas(schemas: TypeSchema[], key: string): TypeSchema[] {
  return schemas.flatMap(({ properties = {}, additionalProperties }) => {
    const schema = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
    return typeof schema === 'object' ? [schema] : [];
  });
}

/** Where a number or text of some form is allowed, as 900 or 15m, what lacks that form is not text. */
function typesFor(text: string, { type = [], pattern = '' }: TypeSchema): string[] {
  const types = [type].flat();
  return types.includes('number') && !new RegExp(pattern).test(text) ? ['number'] : types;
}

/** Lets a variable give a number or a switch. */
function fromText(text: string, types: string[]): unknown {
  if (types.includes('string')) return text;
  if (types.includes('boolean') && (text === 'true' || text === 'false')) return text === 'true';
  const isNumeric = types.includes('integer') || types.includes('number');
  return isNumeric && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

function expand({ text, place }: ScalarNode, env: Environment, faults: FileError[]): string {
  return text.replace(ENVIRONMENT_REFERENCE, (reference, escaped: string, name: string, closed: string) => {
    if (escaped) return reference.slice(1);
    if (!name || !closed) {
      faults.push(new FileError(place, 'must refer to a variable as $env{NAME}, or escape it as $$env{'));
      return reference;
    }
    // CI systems pass a secret that does not exist as an empty variable.
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    if (!value)
      faults.push(
        new FileError(place, `${name} is ${value === '' ? 'empty' : 'not set'} in the environment`),
      );
    return value ?? reference;
  });
}
